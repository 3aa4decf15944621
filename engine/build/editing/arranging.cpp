// Renaming, grouping, deleting, copying and pasting.

#include "engine/build/control_flow.h"
#include "engine/build/defs.h"
#include "engine/build/editing/checking.h"
#include "engine/io/models/messages.h"
#include "proto/graph.pb.h"

namespace gs::build {
namespace {

using tensorflow::GraphDef;
using tensorflow::NodeDef;

Names namesOf(const Draft& draft, const std::vector<bool>& chosen)
{
    Names names;
    for (int index = 0; index < draft.size(); ++index) {
        if (chosen[index])
            names.push_back(draft.node(index).name());
    }
    return names;
}

Names namesUnder(const Draft& draft, const std::string& scope)
{
    Names names;
    for (int index = 0; index < draft.size(); ++index) {
        if (draft.node(index).name().starts_with(scope))
            names.push_back(draft.node(index).name());
    }
    return names;
}

/// The innermost scope that holds them all, with its last slash.
std::string sharedScope(const Names& names)
{
    std::string_view shared = names.empty() ? std::string_view() : names.front();
    for (const std::string& name : names)
        shared = {shared.begin(), std::ranges::mismatch(shared, name).in1};
    return std::string(shared.substr(0, shared.rfind('/') + 1));
}

Renames replacePrefix(const Names& names, const std::string& from, const std::string& to)
{
    Renames renames;
    for (const std::string& name : names)
        renames[name] = to + name.substr(from.size());
    return renames;
}

std::string freeScope(const Draft& draft, const std::string& name)
{
    std::string scope = name + '/';
    for (int suffix = 1; !namesUnder(draft, scope).empty(); ++suffix)
        scope = fmt::format("{}_{}/", name, suffix);
    return scope;
}

/// A copy of a whole scope gets a new scope, and other nodes get a suffix each, which their constants follow.
Renames namesForCopies(const Draft& draft, const Body& copied)
{
    Names names;
    for (const Node& node : copied.nodes)
        names.emplace_back(node.name);
    std::ranges::sort(names);
    const std::string scope = sharedScope(names);
    const Names existing = namesUnder(draft, scope);
    if (!scope.empty() && names.size() > 1
        && std::ranges::all_of(existing, [&](const auto& name) { return copied.find(name) >= 0; }))
        return replacePrefix(names, scope, freeScope(draft, scope.substr(0, scope.size() - 1)));
    Draft growing = draft;
    Renames renames;
    for (const std::string& name : names) {
        const size_t slash = std::min(name.rfind('/'), name.size());
        renames[name] = growing.add(renamedIn(name.substr(0, slash), renames) + name.substr(slash), "").name();
    }
    return renames;
}

void pasteFunctions(Draft& draft, const GraphDef& def)
{
    for (const tensorflow::FunctionDef& function : def.library().function()) {
        checkSameFunction(draft.findFunction(function.signature().name()), function);
        draft.setFunction(function);
    }
}

Names paste(Draft& draft, const Graph& copied)
{
    const ModelPtr before = draft.model();
    const Body& body = copied.body();
    const Renames renames = namesForCopies(draft, body);
    const auto resolved = [&](const std::string& text) {
        const std::string node(nodeNamedIn(text));
        return renames.contains(node) || before->graph().body().find(node) >= 0 ? renamedIn(text, renames) : "";
    };
    const auto loop = std::ranges::find(body.nodes, Role::LoopCond, &Node::role);
    Names names;
    for (const Node& node : body.nodes) {
        NodeDef& def = draft.add(renames.at(std::string(node.name)), "");
        names.push_back(def.name());
        copyModernised(node, def);
        def.set_name(names.back());
        def.clear_input();
        for (const std::string& input : node.def->input()) {
            if (!input.starts_with('^') || !resolved(input).empty())
                def.add_input(resolved(input));
        }
        renameColocations(def, resolved);
        if (node.role == Role::Enter && loop != body.nodes.end())
            setAttr(def, "frame_name",
                    renames.at(std::string(loop->name)) + '/' + node.attr<std::string>("frame_name"));
        if (def.attr().contains("shared_name") && !node.attr<std::string>("shared_name").empty())
            setAttr(def, "shared_name", def.name());
    }
    pasteFunctions(draft, copied.def());
    return names;
}

Value loopExample(Builder& builder)
{
    const auto body = [&](const Values& state) { return Values{builder.op("AddV2", {state[0], 2}, {}, "add")}; };
    const auto condition = [&](const Values& state) { return builder.op("Less", {state[0], 10}); };
    const Value start = builder.constant(Tensor::scalar(0.F), "start");
    const Value end =
        whileLoop(builder, Form::Frames, {{start}, condition, body, {}, {}, builder.context().nameScope})[0];
    // Whatever is wired into it later, the next iteration begins only if the condition held.
    Block& inside = *end.op->inputs[0].op->block;
    Operation& next = *inside.graph->byName.at(builder.context().nameScope + "NextIteration");
    next.controls.push_back(inside.pivot);
    builder.rewire(next);
    return end;
}

Value condExample(Builder& builder)
{
    const Value x = builder.constant(Tensor::scalar(3.F), "value");
    return cond(
        builder, Form::Frames, builder.op("Greater", {x, 0}), [&] { return Values{builder.op("Square", {x})}; },
        [&] { return Values{builder.op("Neg", {x})}; }, builder.context().nameScope)[0];
}

} // namespace

Renames renameNodes(Draft& draft, const std::string& from, const std::string& to)
{
    const bool isScope = from.ends_with('/');
    const Renames renames = isScope
        ? replacePrefix(namesUnder(draft, from), from, to.ends_with('/') || to.empty() ? to : to + '/')
        : replacePrefix(namesOf(draft, withOwnConstants(draft, {from})), from, to);
    require(!renames.empty(), "the scope {} is inside a function, where nodes cannot be edited", from);
    draft.rename(renames);
    return renames;
}

Renames groupNodes(Draft& draft, const Names& nodes, const std::string& scope)
{
    checkNodeName(scope);
    const std::string outer = sharedScope(nodes);
    const Renames renames = replacePrefix(namesOf(draft, withOwnConstants(draft, nodes)), outer,
                                          outer + scope + (scope.ends_with('/') ? "" : "/"));
    draft.rename(renames);
    return renames;
}

void deleteNodes(Draft& draft, const Names& nodes)
{
    std::vector<bool> kept = withOwnConstants(draft, nodes);
    kept.flip();
    draft.keepOnly(kept);
    draft.dropUnusedFunctions();
}

std::string copyNodes(const Draft& draft, const Names& nodes)
{
    GraphDef def;
    *def.mutable_versions() = draft.model()->graph().def().versions();
    std::set<std::string> callees;
    const std::vector<bool> chosen = withOwnConstants(draft, nodes);
    for (int index = 0; index < draft.size(); ++index) {
        if (chosen[index])
            collectCallees(*def.add_node() = draft.node(index), callees);
    }
    for (const auto& entry : reachableFunctions(callees, [&](const auto& name) { return draft.findFunction(name); }))
        *def.mutable_library()->add_function() = *entry.second;
    return def.SerializeAsString();
}

Names pasteNodes(Draft& draft, std::string_view copied)
{
    const auto def = newMessage<GraphDef>();
    require(parseBinary(copied, *def) && looksLikeGraph(*def), "the clipboard holds no nodes");
    return paste(draft, Graph(def));
}

std::string addTemplate(Draft& draft, Template kind)
{
    Builder builder;
    builder.openNameScope(freeScope(draft, kind == Template::Loop ? "while" : "cond"));
    builder.op("Identity", {kind == Template::Loop ? loopExample(builder) : condExample(builder)}, {}, "result");
    return paste(draft, builder.snapshot()->model->graph()).back();
}

} // namespace gs::build
