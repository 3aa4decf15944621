#include "engine/build/editing/draft.h"

#include "engine/build/builder.h"
#include "engine/build/defs.h"
#include "engine/io/models/messages.h"
#include "proto/graph.pb.h"

namespace gs::build {
namespace {

using tensorflow::FunctionDef;
using tensorflow::GraphDef;
using tensorflow::NodeDef;

std::shared_ptr<const GraphDef> restOf(const GraphDef& def)
{
    auto rest = std::make_shared<GraphDef>();
    const auto copyUnknown = [](const auto& from, auto& to) {
        to.GetReflection()->MutableUnknownFields(&to)->MergeFrom(from.GetReflection()->GetUnknownFields(from));
    };
    copyUnknown(def, *rest);
    rest->set_version(def.version());
    if (def.has_versions())
        *rest->mutable_versions() = def.versions();
    if (def.has_debug_info())
        *rest->mutable_debug_info() = def.debug_info();
    if (def.has_library()) {
        copyUnknown(def.library(), *rest->mutable_library());
        *rest->mutable_library()->mutable_gradient() = def.library().gradient();
        *rest->mutable_library()->mutable_registered_gradients() = def.library().registered_gradients();
    }
    return rest;
}

void dropStaleReferences(ModelFile& file)
{
    const auto isGone = [&](std::string_view name) { return file.graph->body().find(nodeNamedIn(name)) < 0; };
    const auto namesGone = [&](const auto& entry) { return isGone(entry.second); };
    std::erase_if(file.signatures, [&](const auto& entry) {
        return std::ranges::any_of(entry.second.inputs, namesGone)
            || std::ranges::any_of(entry.second.outputs, namesGone);
    });
    if (!file.signatures.contains(file.defaultSignature))
        file.defaultSignature = file.signatures.empty() ? "" : file.signatures.begin()->first;
    std::erase_if(file.setup, [&](const SetupStep& step) { return isGone(step.target); });
    for (SetupStep& step : file.setup)
        std::erase_if(step.feeds, [&](const auto& feed) { return isGone(feed.first); });
    std::erase_if(file.trainableVariables, isGone);
}

void renameReferences(ModelFile& file, const Renames& renames)
{
    for (auto& signature : file.signatures) {
        for (auto* ends : {&signature.second.inputs, &signature.second.outputs}) {
            for (auto& end : *ends)
                end.second = renamedIn(end.second, renames);
        }
    }
    for (SetupStep& step : file.setup) {
        step.target = renamedIn(step.target, renames);
        for (auto& [name, value] : std::exchange(step.feeds, {}))
            step.feeds[renamedIn(name, renames)] = value;
    }
    for (std::string& name : file.trainableVariables)
        name = renamedIn(name, renames);
}

bool mentions(const NodeDef& def, const std::function<bool(const std::string&)>& isSuch)
{
    const auto colocations = def.attr().find("_class");
    return std::ranges::any_of(def.input(), [&](const auto& input) { return isSuch(std::string(nodeNamedIn(input))); })
        || (colocations != def.attr().end()
            && std::ranges::any_of(colocations->second.list().s(),
                                   [&](const auto& entry) { return isSuch(entry.substr(entry.find('@') + 1)); }));
}

} // namespace

Draft::Draft()
    : Draft(Builder().snapshot()->model->file())
{
}

Draft::Draft(const ModelFile& file)
    : m_rest(restOf(file.graph->def()))
    , m_file(file)
{
    for (const NodeDef& node : file.graph->def().node())
        m_nodes.emplace_back(file.graph, &node);
    for (const FunctionDef& function : file.graph->def().library().function())
        m_functions.try_emplace(function.signature().name(), file.graph, &function);
    m_file.graph.reset();
}

std::shared_ptr<const GraphDef> Draft::assemble() const
{
    const auto def = newMessage<GraphDef>();
    *def = *m_rest;
    for (const auto& node : m_nodes)
        lend(*def, *node);
    for (const auto& function : m_functions)
        lend(*def, *function.second);
    return {def.get(), [owners = std::tuple(m_nodes, m_functions, def)](const void*) {}};
}

ModelPtr Draft::model() const
{
    if (!m_model) {
        ModelFile file = m_file;
        file.graph = std::make_shared<const Graph>(assemble());
        dropStaleReferences(file);
        m_model = std::make_shared<const Model>(std::move(file));
    }
    return m_model;
}

ModelFile& Draft::file()
{
    forgetModel();
    return m_file;
}

NodeDef& Draft::edit(int index)
{
    forgetModel();
    auto copy = std::make_shared<NodeDef>(*m_nodes[index]);
    m_nodes[index] = copy;
    return *copy;
}

std::string Draft::freeName(const std::string& name) const
{
    if (!m_names) {
        m_names = std::make_shared<std::unordered_set<std::string>>();
        for (const auto& node : m_nodes)
            m_names->insert(node->name());
    }
    std::string candidate = name;
    for (int suffix = 1; m_names->contains(candidate); ++suffix)
        candidate = fmt::format("{}_{}", name, suffix);
    return candidate;
}

NodeDef& Draft::add(const std::string& name, const std::string& op)
{
    forgetModel();
    auto node = std::make_shared<NodeDef>();
    node->set_name(freeName(name));
    node->set_op(op);
    if (m_names.use_count() > 1)
        m_names = std::make_shared<std::unordered_set<std::string>>(*m_names);
    m_names->insert(node->name());
    m_nodes.push_back(node);
    return *node;
}

void Draft::keepOnly(const std::vector<bool>& kept)
{
    std::unordered_set<std::string> gone;
    std::vector<std::shared_ptr<const NodeDef>> nodes;
    for (int index = 0; index < size(); ++index) {
        if (kept[index])
            nodes.push_back(m_nodes[index]);
        else
            gone.insert(node(index).name());
    }
    m_nodes = std::move(nodes);
    m_names.reset();
    forgetModel();
    const auto isGone = [&](const std::string& name) { return gone.contains(name); };
    for (int index = 0; index < size(); ++index) {
        if (!mentions(node(index), isGone))
            continue;
        NodeDef& def = edit(index);
        for (const std::string& input : std::exchange(*def.mutable_input(), {})) {
            if (!isGone(std::string(nodeNamedIn(input))))
                def.add_input(input);
            else if (!input.starts_with('^'))
                def.add_input("");
        }
        renameColocations(def, [&](const std::string& name) { return isGone(name) ? "" : name; });
    }
}

void Draft::rename(const Renames& renames)
{
    std::set<std::string> taken;
    for (const auto& [from, to] : renames) {
        checkNodeName(to);
        require(taken.insert(to).second && (renames.contains(to) || freeName(to) == to),
                "there is already a node called {}", to);
    }
    const auto isRenamed = [&](const std::string& name) { return renames.contains(name); };
    for (int index = 0; index < size(); ++index) {
        if (!isRenamed(node(index).name()) && !mentions(node(index), isRenamed))
            continue;
        NodeDef& def = edit(index);
        def.set_name(renamedIn(def.name(), renames));
        for (std::string& input : *def.mutable_input())
            input = renamedIn(input, renames);
        renameColocations(def, [&](const std::string& name) { return renamedIn(name, renames); });
    }
    renameReferences(m_file, renames);
    m_names.reset();
}

const FunctionDef* Draft::findFunction(const std::string& name) const
{
    const auto found = m_functions.find(name);
    return found == m_functions.end() ? nullptr : found->second.get();
}

std::vector<std::string> Draft::functionNames() const
{
    std::vector<std::string> names;
    for (const auto& function : m_functions)
        names.push_back(function.first);
    return names;
}

void Draft::setFunction(FunctionDef function)
{
    forgetModel();
    const std::string name = function.signature().name();
    m_functions[name] = std::make_shared<const FunctionDef>(std::move(function));
}

void Draft::dropUnusedFunctions()
{
    forgetModel();
    std::set<std::string> callees;
    for (const auto& node : m_nodes)
        collectCallees(*node, callees);
    for (const tensorflow::GradientDef& gradient : m_rest->library().gradient())
        callees.insert({gradient.function_name(), gradient.gradient_func()});
    for (const tensorflow::RegisteredGradient& gradient : m_rest->library().registered_gradients())
        callees.insert(gradient.gradient_func());
    const auto needed =
        reachableFunctions(std::move(callees), [&](const std::string& name) { return findFunction(name); });
    std::erase_if(m_functions, [&](const auto& function) { return !needed.contains(function.first); });
}

std::string_view nodeNamedIn(std::string_view input)
{
    input.remove_prefix(input.starts_with('^') ? 1 : 0);
    return input.substr(0, input.find(':'));
}

std::string renamedIn(std::string_view input, const Renames& renames)
{
    const std::string_view node = nodeNamedIn(input);
    const auto found = renames.find(std::string(node));
    std::string text(input);
    return found == renames.end() ? text : text.replace(node.data() - input.data(), node.size(), found->second);
}

void setDataInputs(NodeDef& def, const std::vector<std::string>& inputs)
{
    const auto before = std::exchange(*def.mutable_input(), {inputs.begin(), inputs.end()});
    for (const std::string& input : before) {
        if (input.starts_with('^'))
            def.add_input(input);
    }
}

std::vector<std::string> dataInputsOf(const NodeDef& def)
{
    std::vector<std::string> inputs;
    std::ranges::copy_if(def.input(), std::back_inserter(inputs),
                         [](const auto& input) { return !input.starts_with('^'); });
    return inputs;
}

std::vector<bool> downstreamOf(const Body& body, std::vector<int> starts)
{
    std::vector<bool> reached(body.nodes.size());
    while (!starts.empty()) {
        const int index = starts.back();
        starts.pop_back();
        if (reached[index])
            continue;
        reached[index] = true;
        for (const Use& use : body.uses[index])
            starts.push_back(use.node);
    }
    return reached;
}

int topLevelIndex(NodeRef node)
{
    if (node.site->caller)
        throw Error("it is inside a function, where nodes cannot be edited",
                    "A cut or a freeze brings a call's nodes to the top level.", node.path());
    return node.index;
}

} // namespace gs::build
