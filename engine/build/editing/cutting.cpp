#include "engine/build/editing/cutting.h"

#include "engine/analysis/purposes.h"
#include "engine/build/defs.h"
#include "engine/graph/names.h"
#include "engine/run/request.h"
#include "proto/graph.pb.h"

namespace gs::build {
namespace {

void checkEnd(TensorRef tensor)
{
    if (hasValuePerIteration(tensor))
        throw Error("the cut goes through a loop, where a tensor has a value in each iteration",
                    "Cut at the loop's inputs or results instead.", tensor.node.path());
    for (NodeRef caller = tensor.node.site->caller; caller; caller = caller.site->caller) {
        if (caller->role != Role::Call)
            throw Error(fmt::format("the cut goes through a branch of {}", caller.path()),
                        "Cut at its inputs or results instead.", tensor.node.path());
    }
}

/// For each node, how many v1 branches its outputs lie in.
std::vector<int> branchDepths(const Body& body)
{
    std::vector<int> depths(body.nodes.size());
    for (const int index : body.order) {
        const Node& node = body.nodes[index];
        for (const Port input : node.inputs)
            depths[index] = std::max(depths[index], input.isValid() ? depths[input.node] : 0);
        for (const int control : node.controls)
            depths[index] = std::max(depths[index], depths[control]);
        if (node.frame < 0)
            depths[index] += node.role == Role::Switch ? 1 : node.role == Role::Merge ? -1 : 0;
    }
    return depths;
}

struct Upstream {
    std::vector<bool> kept;
    std::set<Port> reached;
};

Upstream upstreamOf(const Body& body, std::vector<Port> pending, const std::set<Port>& inputs)
{
    Upstream upstream{std::vector<bool>(body.nodes.size())};
    while (!pending.empty()) {
        const Port port = pending.back();
        pending.pop_back();
        if (inputs.contains(port))
            upstream.reached.insert(port);
        if (!port.isValid() || inputs.contains(port) || upstream.kept[port.node])
            continue;
        upstream.kept[port.node] = true;
        std::ranges::copy(body.nodes[port.node].inputs, std::back_inserter(pending));
        for (const int control : body.nodes[port.node].controls)
            pending.push_back({control, 0});
    }
    return upstream;
}

DType dtypeForInput(TensorRef tensor, const std::vector<bool>& kept)
{
    DType dtype = tensor.dtype();
    for (const Use& use : tensor.node.site->body.uses[tensor.node.index]) {
        const Node& consumer = tensor.node.site->body.nodes[use.node];
        const ArgSignature* arg =
            use.output == tensor.output && kept[use.node] ? consumer.inputArg(use.input) : nullptr;
        if (arg && arg->isRef)
            throw Error(fmt::format("it cannot become an input, since {} needs it to be a variable", consumer.name), "",
                        tensor.path());
        // A custom op does not say what it gives.
        if (arg && dtype == DType::Invalid && arg->typeListAttr.empty())
            dtype = consumer.typesOf(*arg).front();
    }
    if (!isNumeric(dtype) && dtype != DType::String)
        throw Error(fmt::format("a value of type {} cannot be fed", dtype), "Cut at a plain tensor.", tensor.path());
    return dtype;
}

/// It keeps the tensor's name where it can.
void addPlaceholder(Draft& draft, const Model& model, Port port, std::vector<bool>& kept)
{
    const TensorRef tensor = model.graph().root().tensor(port);
    const bool takesItsPlace = port.output == 0 && !kept[port.node];
    const DType dtype = dtypeForInput(tensor, kept);
    kept[port.node] = kept[port.node] || takesItsPlace;
    if (tensor.node->op == "Placeholder")
        return;
    const std::string name(tensor.node->name);
    tensorflow::NodeDef& def =
        takesItsPlace ? draft.edit(port.node) : draft.add(fmt::format("{}_{}", name, port.output), "");
    const std::string chosen = def.name();
    def.Clear();
    def.set_name(chosen);
    def.set_op("Placeholder");
    setAttr(def, "dtype", dtype);
    setAttr(def, "shape", model.shapes().shape(tensor));
    kept.resize(draft.size(), true);
    for (const Use& use : model.graph().body().uses[port.node]) {
        if (!takesItsPlace && use.output == port.output && kept[use.node] && draft.node(use.node).op() != "Placeholder")
            draft.edit(use.node).set_input(use.input, chosen);
    }
}

/// The nodes that fill the kept tables when the model is opened. None needs a variable.
std::vector<int> tableFillers(const Model& model, const std::vector<bool>& kept)
{
    const Body& body = model.graph().body();
    std::vector<int> tables;
    std::vector<int> variables;
    for (const int index : body.order) {
        if (kept[index] && isTable(body.nodes[index]))
            tables.push_back(index);
        if (isVariableOp(body.nodes[index]))
            variables.push_back(index);
    }
    if (tables.empty())
        return {};
    std::vector<Port> setup;
    for (const NodeRef initializer : model.summary().initializers)
        setup.push_back({initializer.index, 0});
    for (const SetupStep& step : model.file().setup)
        setup.push_back({findTarget(model.graph(), step.target).index, 0});
    const std::vector<bool> isSetup = upstreamOf(body, setup, {}).kept;
    const std::vector<bool> usesTable = downstreamOf(body, tables);
    const std::vector<bool> usesVariable = downstreamOf(body, variables);
    std::vector<int> fillers;
    std::ranges::copy_if(body.order, std::back_inserter(fillers), [&](int index) {
        const Node& node = body.nodes[index];
        return isSetup[index] && usesTable[index] && !usesVariable[index] && node.isStateful() && !isTable(node);
    });
    return fillers;
}

/// Gives the model one setup step, which runs them with the file names that the old steps fed.
void addTableSetup(Draft& draft, const Model& before, const std::vector<int>& fillers)
{
    tensorflow::NodeDef& init = draft.add("init_all_tables", "NoOp");
    for (const int filler : fillers)
        init.add_input(fmt::format("^{}", before.graph().body().nodes[filler].name));
    SetupStep step{init.name()};
    for (const SetupStep& old : before.file().setup)
        step.feeds.insert(old.feeds.begin(), old.feeds.end());
    draft.file().setup = {step};
}

void checkInputs(const Graph& graph, const std::set<Port>& inputs, const Upstream& upstream)
{
    const Body& body = graph.body();
    const std::vector<int> depths = branchDepths(body);
    for (const Port input : inputs) {
        const std::string name = graph.root().tensor(input).path();
        if (!upstream.reached.contains(input))
            throw Error("the outputs do not depend on this input", "Leave it out, or choose other outputs.", name);
        const std::vector<bool> after = depths[input.node] > 0 ? downstreamOf(body, {input.node}) : std::vector<bool>{};
        for (size_t index = 0; index < after.size(); ++index) {
            if (after[index] && upstream.kept[index] && body.nodes[index].role == Role::Merge
                && depths[index] < depths[input.node])
                throw Error(fmt::format("the cut goes through a branch that ends at {}", body.nodes[index].name),
                            "Cut at the cond's inputs or results instead.", name);
        }
    }
}

/// A path may name its caller's role, as "f[call]/x", which inlined nodes do not.
std::string inlinedName(TensorRef tensor)
{
    std::string name = fmt::format("{}:{}", tensor.node->name, tensor.output);
    for (NodeRef caller = tensor.node.site->caller; caller; caller = caller.site->caller)
        name = fmt::format("{}/{}", caller->name, name);
    return name;
}

bool isSignatureKey(const ModelFile& file, const std::string& name)
{
    return std::ranges::any_of(file.signatures, [&](const auto& signature) {
        return signature.second.inputs.contains(name) || signature.second.outputs.contains(name);
    });
}

Port portNamed(const Graph& graph, const std::string& name)
{
    const NodeRef node = findTarget(graph, name);
    return {node.index, node->outputCount() == 0 ? 0 : findTensor(graph, name).output};
}

} // namespace

bool isTable(const Node& node)
{
    return node.inputs.empty() && node.op.find("HashTable") != std::string_view::npos;
}

Ends resolveEnds(const Model& model, const Cut& cut)
{
    const RunOptions options{.fetches = cut.outputs, .signature = cut.signature};
    Ends ends;
    const auto note = [&](TensorRef tensor, std::vector<std::string>& names) {
        checkEnd(tensor);
        ends.areInsideCalls = ends.areInsideCalls || tensor.node.site->caller;
        names.push_back(inlinedName(tensor));
    };
    for (const auto* names : {&cut.inputs, &cut.outputs}) {
        for (const std::string& name : *names) {
            if (!isSignatureKey(model.file(), name))
                checkEnd({findTarget(model.graph(), name), 0});
        }
    }
    for (const std::string& name : cut.inputs)
        note(findFed(model, options, name), ends.inputs);
    const Request request = resolveRequest(model, options);
    for (const Fetch& fetch : request.fetches)
        note(fetch.tensor, ends.outputs);
    for (const NodeRef target : request.targets)
        note({target, 0}, ends.outputs);
    return ends;
}

void keepBetween(Draft& draft, const std::vector<std::string>& inputNames, const std::vector<std::string>& outputNames)
{
    const ModelPtr model = draft.model();
    const Graph& graph = model->graph();
    std::set<Port> inputs;
    std::vector<Port> outputs;
    for (const std::string& name : inputNames)
        inputs.insert(portNamed(graph, name));
    for (const std::string& name : outputNames)
        outputs.push_back(portNamed(graph, name));
    Upstream upstream = upstreamOf(graph.body(), outputs, inputs);
    checkInputs(graph, inputs, upstream);
    const std::vector<int> fillers = tableFillers(*model, upstream.kept);
    for (const int filler : fillers)
        outputs.push_back({filler, 0});
    upstream = upstreamOf(graph.body(), outputs, inputs);
    for (const Port input : inputs)
        addPlaceholder(draft, *model, input, upstream.kept);
    draft.keepOnly(upstream.kept);
    draft.dropUnusedFunctions();
    if (!fillers.empty())
        addTableSetup(draft, *model, fillers);
}

void cutInlining(Draft& draft, const Ends& ends)
{
    // Only the calls that the outputs need are inlined. Until they are, an end may not be at the top level.
    std::vector<std::string> roots;
    do {
        roots.clear();
        for (const std::string& name : ends.outputs) {
            NodeRef node = findTarget(draft.model()->graph(), name);
            while (node.site->caller)
                node = node.site->caller;
            roots.emplace_back(node->name);
        }
        keepBetween(draft, {}, roots);
    } while (inlineCalls(draft));
    keepBetween(draft, ends.inputs, ends.outputs);
}

void cut(Draft& draft, const Cut& cut)
{
    const Ends ends = resolveEnds(*draft.model(), cut);
    if (ends.areInsideCalls)
        cutInlining(draft, ends);
    else
        keepBetween(draft, ends.inputs, ends.outputs);
}

} // namespace gs::build
