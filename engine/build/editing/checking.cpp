#include "engine/build/editing/checking.h"

#include "engine/build/defs.h"
#include "engine/build/typing.h"
#include "engine/graph/names.h"
#include "engine/ops/registry.h"

namespace gs::build {
namespace {

std::vector<int> listLengthsOf(const Node& node)
{
    std::vector<int> lengths;
    for (const ArgSignature& arg : node.signature->inputs) {
        if (isList(arg))
            lengths.push_back(static_cast<int>(node.typesOf(arg).size()));
    }
    return lengths;
}

/// The signatures do not say which dtypes an op allows, but those of its indices have telling names.
bool isIndexAttr(std::string_view attr)
{
    static const std::set<std::string_view> names{"Tidx",      "Tindices", "Taxis",       "Tshape", "Tperm",
                                                  "Tpaddings", "Tdim",     "Tmultiples",  "Index",  "index_type",
                                                  "TI",        "Tlen",     "Tnumsegments"};
    return names.contains(attr);
}

Typing typingOf(const Node& node, const std::function<DType(Port)>& dtypeOf)
{
    std::vector<InputType> types;
    for (const Port input : node.inputs) {
        const DType dtype = input.isValid() ? dtypeOf(input) : DType::Invalid;
        types.push_back({dtype, dtype == DType::Invalid});
    }
    return typeInputs(*node.signature, types, {}, listLengthsOf(node));
}

void checkInput(NodeRef node, int input, const Typing::Place& place)
{
    const TensorRef source = node.site->tensor(node->inputs[input]);
    if (!source || source.dtype() == DType::Invalid)
        return;
    const ArgSignature* given = source.node->outputArg(source.output);
    require(!place.arg->isRef || !given || given->isRef, "the input '{}' must be a variable, but {} is not one",
            place.arg->name, source.path());
    require(!isIndexAttr(place.arg->typeAttr) || isInteger(source.dtype()),
            "the input '{}' must be an integer, but is {}", place.arg->name, source.dtype());
    const DType declared = node->typesOf(*place.arg).at(std::max(place.position, 0));
    require(declared == source.dtype(), "the input '{}' is {}, but the node is made for {}", place.arg->name,
            source.dtype(), declared);
}

std::string kernelProblem(const Node& node)
{
    const Op* op = node.role == Role::Plain && node.op != "Const" ? opRegistry().find(node.op) : nullptr;
    try {
        if (op && op->kernel)
            op->kernel(node);
        return {};
    } catch (const Error& error) {
        return error.cause;
    }
}

} // namespace

int indexOf(const Draft& draft, std::string_view node)
{
    return topLevelIndex(findNode(draft.model()->graph(), node));
}

std::string typeProblem(NodeRef node)
{
    if (!node->signature)
        return {};
    try {
        const Typing typing = typingOf(*node, [&](Port port) { return node.site->tensor(port).dtype(); });
        for (int input = 0; input < node->inputCount(); ++input)
            checkInput(node, input, typing.places[input]);
        return {};
    } catch (const Error& error) {
        return error.cause;
    }
}

void inferTypesFrom(Draft& draft, int start)
{
    const ModelPtr model = draft.model();
    const Body& body = model->graph().body();
    const std::vector<bool> affected = downstreamOf(body, {start});
    std::map<Port, DType> changed;
    const auto dtypeOf = [&](Port port) {
        // What comes round a loop takes the type of what enters it.
        if (body.nodes[port.node].role == Role::NextIteration)
            return DType::Invalid;
        return changed.contains(port) ? changed[port] : body.nodes[port.node].outputTypes[port.output];
    };
    for (const int index : body.order) {
        Node node = body.nodes[index];
        if (!affected[index] || !node.signature || node.hasCallees())
            continue;
        try {
            for (const auto& [name, value] : typingOf(node, dtypeOf).attrs) {
                const auto* list = std::get_if<std::vector<DType>>(&value);
                const bool isOpen = list && std::ranges::count(*list, DType::Invalid) > 0;
                if (!isOpen && attrText(node.findAttr(name).value_or(Attr{})) != attrText(value)) {
                    tensorflow::NodeDef& def = draft.edit(index);
                    setAttr(def, name, value);
                    node.def = &def;
                }
            }
            int output = 0;
            for (const ArgSignature& arg : node.signature->outputs) {
                for (const DType dtype : node.typesOf(arg))
                    changed[{index, output++}] = dtype;
            }
        } catch (const Error&) {
            // The node keeps its types, and findProblems() says what is wrong.
        }
    }
}

bool isInferred(const OpSignature& signature, std::string_view attr)
{
    return std::ranges::any_of(signature.inputs, [&](const ArgSignature& arg) {
        return arg.typeAttr == attr || arg.numberAttr == attr || arg.typeListAttr == attr;
    });
}

std::vector<bool> withOwnConstants(const Draft& draft, const Names& nodes)
{
    const ModelPtr model = draft.model();
    const Body& body = model->graph().body();
    std::vector<bool> chosen(body.nodes.size());
    for (const std::string& name : nodes) {
        const int index = indexOf(draft, name);
        chosen[index] = true;
        for (const Port input : body.nodes[index].inputs) {
            const Node* source = input.isValid() ? &body.nodes[input.node] : nullptr;
            if (source && source->op == "Const" && source->name.starts_with(name + '/')
                && body.uses[input.node].size() == 1)
                chosen[input.node] = true;
        }
    }
    return chosen;
}

std::map<int, std::string> findProblems(const Model& model)
{
    std::map<int, std::string> problems;
    const Site& root = model.graph().root();
    for (int index = 0; index < std::ssize(root.body.nodes); ++index) {
        const NodeRef node = root.node(index);
        std::string problem = node->problem.empty() ? typeProblem(node) : node->problem;
        problem = problem.empty() ? model.shapes().conflict(node) : problem;
        problem = problem.empty() ? kernelProblem(*node) : problem;
        if (!problem.empty())
            problems[index] = std::move(problem);
    }
    return problems;
}

Names splitArguments(std::string_view text)
{
    Names parts(1);
    int depth = 0;
    char quote = 0;
    for (const char letter : text) {
        if (letter == '"' || letter == '\'')
            quote = quote == letter ? 0 : quote ? quote : letter;
        depth += quote ? 0 : letter == '[' ? 1 : letter == ']' ? -1 : 0;
        if (quote || depth > 0 || (letter != ',' && letter != ' '))
            parts.back() += letter;
        else
            parts.emplace_back();
    }
    std::erase(parts, "");
    return parts;
}

} // namespace gs::build
