#include "engine/graph/body.h"

#include <map>

namespace gs {
namespace {

void collectUses(Body& body)
{
    body.uses.assign(body.nodes.size(), {});
    for (int index = 0; index < std::ssize(body.nodes); ++index) {
        const Node& node = body.nodes[index];
        for (int input = 0; input < node.inputCount(); ++input) {
            if (const Port port = node.inputs[input]; port.isValid())
                body.uses[port.node].push_back({index, input, port.output});
        }
        for (const int control : node.controls)
            body.uses[control].push_back({index, -1, -1});
    }
}

/// The node at a position among the data inputs followed by the control inputs.
int sourceAt(const Node& node, int position)
{
    return position < node.inputCount() ? node.inputs[position].node : node.controls[position - node.inputCount()];
}

int sourceCount(const Node& node)
{
    return node.inputCount() + static_cast<int>(node.controls.size());
}

bool isPassive(const Node& node)
{
    return node.op == "Const" || node.role == Role::Argument;
}

void sortNodes(Body& body)
{
    enum Mark : uint8_t { Unseen, Open, Done };
    std::vector<Mark> marks(body.nodes.size(), Unseen);
    std::vector<std::pair<int, int>> path;
    const auto visit = [&](int root) {
        marks[root] = Open;
        path.emplace_back(root, 0);
        while (!path.empty()) {
            const auto [index, position] = path.back();
            Node& node = body.nodes[index];
            if (position == sourceCount(node)) {
                marks[index] = Done;
                body.order.push_back(index);
                path.pop_back();
                continue;
            }
            ++path.back().second;
            const int source = sourceAt(node, position);
            if (source < 0 || (body.nodes[source].role == Role::NextIteration && node.role == Role::Merge))
                continue;
            if (marks[source] == Open) {
                node.problem = fmt::format("it is in a cycle with {} that is not a loop", body.nodes[source].name);
            } else if (marks[source] == Unseen) {
                marks[source] = Open;
                path.emplace_back(source, 0);
            }
        }
    };
    for (const bool passive : {false, true}) {
        for (int index = 0; index < std::ssize(body.nodes); ++index) {
            if (marks[index] == Unseen && isPassive(body.nodes[index]) == passive)
                visit(index);
        }
    }
}

std::string frameNameOf(const Node& enter)
{
    const std::optional<Attr> name = enter.findAttr("frame_name");
    return name && std::holds_alternative<std::string>(*name) ? std::get<std::string>(*name) : "";
}

std::string scopeOf(std::string_view name)
{
    return std::string(name.substr(0, name.rfind('/')));
}

void assignFrames(Body& body)
{
    std::map<std::pair<int, std::string>, int> frameByName;
    std::vector<int> outputFrames(body.nodes.size(), -1);
    for (const int index : body.order) {
        Node& node = body.nodes[index];
        for (int position = 0; position < sourceCount(node); ++position) {
            if (const int source = sourceAt(node, position); source >= 0)
                node.frame = std::max(node.frame, outputFrames[source]);
        }
        outputFrames[index] = node.frame;
        if (node.role == Role::Enter) {
            const auto [entry, isNew] = frameByName.try_emplace({node.frame, frameNameOf(node)}, body.frames.size());
            if (isNew)
                body.frames.push_back({.name = scopeOf(node.name), .parent = node.frame});
            outputFrames[index] = entry->second;
        } else if (node.frame < 0) {
            if ((node.role == Role::Exit || node.role == Role::NextIteration) && node.problem.empty())
                node.problem = fmt::format("this {} is in no loop", node.op);
        } else if (node.role == Role::Exit) {
            outputFrames[index] = body.frames[node.frame].parent;
        } else if (node.role == Role::LoopCond) {
            body.frames[node.frame].condition = index;
            body.frames[node.frame].name = scopeOf(node.name);
        }
    }
}

} // namespace

void analyseStructure(Body& body)
{
    collectUses(body);
    sortNodes(body);
    assignFrames(body);
}

} // namespace gs
