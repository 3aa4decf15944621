#include "engine/debug/comparison.h"

#include "engine/analysis/purposes.h"
#include "engine/debug/closeness.h"
#include "engine/debug/pairing.h"
#include "engine/tensor/strings.h"

namespace gs {
namespace {

struct Listing {
    std::vector<NodeRef> nodes;
    std::vector<std::string> paths;

    void add(NodeRef node)
    {
        nodes.push_back(node);
        paths.push_back(node.path());
    }
};

/// What a side computed, and the plan that did it.
struct Side {
    std::map<TensorRef, Tensor> values;
    std::vector<TensorRef> inOrder;
    std::vector<NodeRef> nodes; ///< All that the run needs, inside loops too.
};

Listing listAll(const Graph& graph)
{
    Listing listing;
    graph.forEachNode([&](NodeRef node) { listing.add(node); });
    return listing;
}

Side runSide(const Model& model, Request request, const RunOptions& options, const std::atomic<bool>* interrupt)
{
    // Results come back by name, so each is named by its place in the list.
    const std::vector<Fetch> fetches = request.fetches;
    for (size_t index = 0; index < fetches.size(); ++index)
        request.fetches[index] = {std::to_string(index), fetches[index].tensor, true};
    const Environment environment = environmentFor(model, options, {});
    Session session(model.graph(), std::move(request), environment,
                    openedResources(model, options.inits, environment, interrupt));
    Side side;
    for (auto& [index, value] : session.run({.interrupt = interrupt})) {
        const TensorRef tensor = fetches[std::stoul(index)].tensor;
        if (value.dtype() != DType::Variant && side.values.try_emplace(tensor, std::move(value)).second)
            side.inOrder.push_back(tensor);
    }
    const Plan& plan = session.plan();
    std::ranges::sort(side.inOrder, {},
                      [&](TensorRef tensor) { return std::pair(plan.stepOf(tensor.node), tensor.output); });
    for (const Step& step : plan.steps) {
        if (step.isCounted && step.action != Action::Iterate)
            side.nodes.push_back(step.node);
    }
    return side;
}

/// The node's input, if it merely hands that on.
NodeRef passedFrom(NodeRef node)
{
    if (node->role == Role::Argument)
        return node.site->caller->role == Role::While ? NodeRef{} : node.site->argumentSource(node.index).node;
    const bool passes = node->problem.empty() && (node->op == "Identity" || node->op == "ReadVariableOp");
    return passes ? node.site->tensor(node->inputs.front()).node : NodeRef{};
}

NodeRef sourceOf(NodeRef node)
{
    while (const NodeRef earlier = passedFrom(node))
        node = earlier;
    return node;
}

bool isWeight(NodeRef node)
{
    const NodeRef source = sourceOf(node);
    return source->op == "Const" || isVariableOp(*source);
}

class Comparer {
public:
    explicit Comparer(const ComparisonOptions& options)
        : m_options(options)
    {
    }

    void compare(TensorRef tensor, const Tensor& ours, const std::string& otherName, const Tensor& theirs)
    {
        ++result.compared;
        std::optional<Difference> difference = differenceOf(ours, theirs, m_options.rtol, m_options.atol);
        if (!difference)
            return;
        difference->tensor = tensor;
        difference->name = tensor.path();
        difference->otherName = otherName;
        if (!isWeight(tensor.node))
            result.differences.push_back(std::move(*difference));
        else if (m_changedWeights.insert(sourceOf(tensor.node)).second)
            result.weights.push_back(std::move(*difference));
    }

    void noteRandomOps(const Side& side)
    {
        for (const NodeRef node : side.nodes) {
            if (isRandomOp(*node))
                result.randomOps.push_back({node, node.path(), std::string(node->op)});
        }
    }

    Comparison result;

private:
    const ComparisonOptions& m_options;
    std::set<NodeRef> m_changedWeights;
};

Comparison compareWithArrays(const Model& model, const RunOptions& run, const NamedTensors& expected,
                             const ComparisonOptions& options, const std::atomic<bool>* interrupt)
{
    const Listing ours = listAll(model.graph());
    std::vector<std::string> names;
    std::vector<int> outputs;
    const auto signature =
        model.file().signatures.find(run.signature.empty() ? model.file().defaultSignature : run.signature);
    for (auto [name, value] : expected) {
        if (signature != model.file().signatures.end() && signature->second.outputs.contains(name))
            name = signature->second.outputs.at(name);
        const std::optional<int> output =
            name.find(':') == std::string::npos ? std::nullopt : parseNumber<int>(name.substr(name.rfind(':') + 1));
        names.push_back(output ? name.substr(0, name.rfind(':')) : name);
        outputs.push_back(output.value_or(0));
    }
    const std::set<std::string> distinct(names.begin(), names.end());
    const std::vector<std::string> theirs(distinct.begin(), distinct.end());
    const std::vector<int> partners = pairNames(ours.paths, theirs, options.pairs);
    std::map<std::string, NodeRef> nodeByName;
    for (size_t index = 0; index < partners.size(); ++index) {
        if (partners[index] >= 0)
            nodeByName[theirs[partners[index]]] = ours.nodes[index];
    }

    Comparer comparer(options);
    Request request{.feeds = resolveRequest(model, run).feeds};
    std::map<TensorRef, size_t> entries;
    for (size_t entry = 0; entry < expected.size(); ++entry) {
        const TensorRef tensor{nodeByName.contains(names[entry]) ? nodeByName.at(names[entry]) : NodeRef{},
                               outputs[entry]};
        if (!tensor || tensor.output < 0 || tensor.output >= tensor.node->outputCount()
            || hasValuePerIteration(tensor)) {
            comparer.result.unpaired.push_back(
                {tensor.node, expected[entry].first, tensor ? "it has no single value here" : "only in the file"});
            continue;
        }
        // A dump of TensorFlow's values usually holds the inputs that it was made with.
        if (isInputOp(*tensor.node) && !request.feeds.contains(tensor))
            request.feeds[tensor] = fitFeed(expected[entry].second, feedTargetOf(model, tensor));
        request.fetches.push_back({.tensor = tensor});
        entries[tensor] = entry;
    }
    const Side side = runSide(model, std::move(request), run, interrupt);
    for (const TensorRef tensor : side.inOrder)
        comparer.compare(tensor, side.values.at(tensor), expected[entries.at(tensor)].first,
                         expected[entries.at(tensor)].second);
    comparer.noteRandomOps(side);
    return std::move(comparer.result);
}

using Partners = std::unordered_map<NodeRef, NodeRef>;

std::string attrOrAbsence(const Node& node, std::string_view name)
{
    const std::optional<Attr> attr = node.findAttr(name);
    return attr ? attrText(*attr) : "absent";
}

/// An attribute's text shows only a part of a large tensor.
bool haveOtherTensors(const Node& ours, const Node& theirs, std::string_view name)
{
    const auto tensorOf = [&](const Node& node) {
        const Attr attr = node.findAttr(name).value_or(Attr());
        return std::holds_alternative<Tensor>(attr) ? std::get<Tensor>(attr) : Tensor();
    };
    return !tensorOf(ours).isIdenticalTo(tensorOf(theirs));
}

void noteChanges(NodeRef ours, NodeRef theirs, const Partners& partners, Comparison& comparison)
{
    const auto note = [&](std::string detail) { comparison.changes.push_back({ours, ours.path(), std::move(detail)}); };
    if (ours->op != theirs->op) {
        if (!isWeight(ours) || !isWeight(theirs))
            note(fmt::format("op {} against {}", ours->op, theirs->op));
        return;
    }
    std::set<std::string_view> attrs;
    for (const NodeRef node : {ours, theirs})
        std::ranges::copy(node->attrNames(), std::inserter(attrs, attrs.end()));
    for (const std::string_view attr : attrs) {
        // Callers differ in their functions' generated names, and constants outside loops are compared as values.
        if (attr.starts_with('_') || ours->hasCallees() || ours->role == Role::Argument
            || (attr == "value" && !ours.isInLoop()))
            continue;
        if (attrOrAbsence(*ours, attr) != attrOrAbsence(*theirs, attr))
            note(fmt::format("{} is {} against {}", attr, attrOrAbsence(*ours, attr), attrOrAbsence(*theirs, attr)));
        else if (haveOtherTensors(*ours, *theirs, attr))
            note(fmt::format("{} has other elements", attr));
    }
    if (ours->inputCount() != theirs->inputCount())
        return note(fmt::format("{} inputs against {}", ours->inputCount(), theirs->inputCount()));
    for (int input = 0; input < ours->inputCount(); ++input) {
        const TensorRef our = ours.site->tensor(ours->inputs[input]);
        const TensorRef their = theirs.site->tensor(theirs->inputs[input]);
        if (our && their && partners.contains(our.node) && TensorRef{partners.at(our.node), our.output} != their
            && !(isWeight(our.node) && isWeight(their.node)))
            note(fmt::format("input {} is {} against {}", input, our.path(), their.path()));
    }
}

/// By name where they pair, and otherwise to the other's remaining inputs in order.
std::map<TensorRef, Tensor> feedsFor(const Model& other, const std::map<TensorRef, Tensor>& feeds,
                                     const Partners& partners)
{
    std::map<TensorRef, Tensor> result;
    std::vector<std::pair<TensorRef, Tensor>> single;
    for (const auto& [tensor, value] : feeds) {
        const auto partner = partners.find(tensor.node);
        if (partner != partners.end() && tensor.output < partner->second->outputCount())
            result[{partner->second, tensor.output}] = value;
        else
            single.emplace_back(tensor, value);
    }
    for (const auto& [tensor, value] : single) {
        const auto input = std::ranges::find_if(other.summary().inputs, [&, &value = value](const Endpoint& candidate) {
            return candidate.isMain && !result.contains(candidate.tensor) && candidate.tensor.dtype() == value.dtype()
                && other.shapes().shape(candidate.tensor).isCompatibleWith(value.shape());
        });
        if (input != other.summary().inputs.end())
            result[input->tensor] = value;
    }
    return result;
}

Comparison compareWithModel(const Model& model, RunOptions run, const Model& other, const ComparisonOptions& options,
                            const std::atomic<bool>* interrupt)
{
    run.fetchAll = true;
    const Request request = resolveRequest(model, run);
    const Side ours = runSide(model, request, run, interrupt);

    const Listing ourNodes = listAll(model.graph());
    const Listing theirNodes = listAll(other.graph());
    const std::vector<int> indices = pairNames(ourNodes.paths, theirNodes.paths, options.pairs);
    Partners partners;
    for (size_t index = 0; index < indices.size(); ++index) {
        if (indices[index] >= 0)
            partners[ourNodes.nodes[index]] = theirNodes.nodes[indices[index]];
    }

    Request theirRequest{.feeds = feedsFor(other, request.feeds, partners)};
    std::map<TensorRef, TensorRef> counterparts;
    for (const TensorRef tensor : ours.inOrder) {
        const TensorRef their{partners.contains(tensor.node) ? partners.at(tensor.node) : NodeRef{}, tensor.output};
        if (their && their.output < their.node->outputCount() && !hasValuePerIteration(their))
            theirRequest.fetches.push_back({.tensor = counterparts[tensor] = their});
    }
    // Whatever their names, the two models' only outputs are meant to agree.
    const auto mainOutputs = [](const Model& side) {
        return std::ranges::count_if(side.summary().outputs, &Endpoint::isMain);
    };
    if (mainOutputs(model) == 1 && mainOutputs(other) == 1
        && ours.values.contains(model.summary().outputs.front().tensor)) {
        if (const auto [entry, isNew] = counterparts.try_emplace(model.summary().outputs.front().tensor,
                                                                 other.summary().outputs.front().tensor);
            isNew)
            theirRequest.fetches.push_back({.tensor = entry->second});
    }
    std::erase_if(run.inits, [&](const std::string& init) {
        return other.graph().body().find(init.substr(0, init.rfind(':'))) < 0;
    });
    const Side theirs = runSide(other, std::move(theirRequest), run, interrupt);

    Comparer comparer(options);
    for (const TensorRef tensor : ours.inOrder) {
        if (const auto their = counterparts.find(tensor);
            their != counterparts.end() && theirs.values.contains(their->second))
            comparer.compare(tensor, ours.values.at(tensor), their->second.path(), theirs.values.at(their->second));
    }
    comparer.noteRandomOps(ours);
    Comparison comparison = std::move(comparer.result);
    std::set<NodeRef> paired;
    for (const NodeRef node : ours.nodes) {
        if (!partners.contains(node)) {
            comparison.unpaired.push_back({node, node.path(), "only in this model"});
            continue;
        }
        paired.insert(partners.at(node));
        noteChanges(node, partners.at(node), partners, comparison);
    }
    for (const NodeRef node : theirs.nodes) {
        if (!paired.contains(node))
            comparison.unpaired.push_back({{}, node.path(), "only in the other model"});
    }
    return comparison;
}

} // namespace

Comparison compareWith(const Model& model, const RunOptions& run, const std::filesystem::path& other,
                       const ComparisonOptions& options, const std::atomic<bool>* interrupt)
{
    Comparison comparison = lowerCase(other.extension().string()) == ".npz"
        ? compareWithArrays(model, run, readNpz(other), options, interrupt)
        : compareWithModel(model, run, *openModel(other), options, interrupt);
    if (comparison.compared == 0)
        throw Error(fmt::format("no tensor of {} pairs with one of this model", other.string()),
                    "Pair them by hand with --pair OURS=THEIRS.");
    return comparison;
}

} // namespace gs
