#include "engine/analysis/summary.h"

#include "engine/analysis/endpoints.h"
#include "engine/analysis/purposes.h"
#include "engine/analysis/static_shapes.h"
#include "engine/graph/callers.h"
#include "engine/io/model_file.h"
#include "engine/ops/registry.h"

namespace gs {
namespace {

/// The elements of a variable or a constant that could be a weight; otherwise 0.
int64_t weightSize(NodeRef node, const StaticShapes& shapes)
{
    if (node->outputCount() == 0 || !(isVariableOp(*node) || node->op == "Const"))
        return 0;
    const Body& body = node.site->body;
    const auto isDefault = [&](const Use& use) { return body.nodes[use.node].op == "PlaceholderWithDefault"; };
    if (node->op == "Const" && std::ranges::any_of(body.uses[node.index], isDefault))
        return 0;
    const Fact& output = shapes.fact({node, 0});
    const Fact& fact = output.contents.empty() ? output : output.contents.front();
    const bool isQuantized = isNumeric(fact.dtype) && storageOf(fact.dtype) != fact.dtype;
    if (!(isFloat(fact.dtype) || isComplex(fact.dtype) || isQuantized)
        || (node->op == "Const" && fact.shape.rank() < 1))
        return 0;
    try {
        return std::max<int64_t>(fact.shape.size(), 0);
    } catch (const Error&) {
        return 0;
    }
}

/// A graph with variables has its weights in them, and a frozen one in its constants.
void findWeights(Summary& summary, const Graph& graph, const StaticShapes& shapes,
                 const std::function<bool(int)>& counts)
{
    for (const bool variables : {true, false}) {
        graph.forEachNode([&](NodeRef node) {
            if (isVariableOp(*node) != variables || !counts(outermost(node).index))
                return;
            if (const int64_t size = weightSize(node, shapes); size > 0) {
                summary.weights.push_back(node);
                summary.parameters += size;
            }
        });
        if (!summary.weights.empty())
            return;
    }
}

bool hasEffect(const Node& node)
{
    if (node.op == "NoOp")
        return !node.controls.empty();
    return node.outputCount() == 0 || node.hasCallees()
        || (node.outputArg(0) && node.outputArg(0)->isRef && !isVariableOp(node));
}

/// The ops that nothing else runs. Groups come first, and make the single assignments unnecessary.
std::vector<NodeRef> endsOf(const Graph& graph, const std::vector<Purpose>& purposes, Purpose purpose)
{
    const Body& body = graph.body();
    std::vector<NodeRef> ends;
    for (const int index : body.order) {
        const Node& node = body.nodes[index];
        if (purposes[index] == purpose && body.uses[index].empty() && hasEffect(node))
            ends.push_back(graph.root().node(index));
    }
    if (purpose == Purpose::Initializer && std::ranges::any_of(ends, [](NodeRef node) { return node->op == "NoOp"; }))
        std::erase_if(ends, [](NodeRef node) { return node->op != "NoOp"; });
    return ends;
}

} // namespace

Summary summarise(const ModelFile& file, const StaticShapes& shapes)
{
    const Graph& graph = *file.graph;
    Summary summary;
    summary.purposes = findPurposes(graph, file);
    summary.outputs = findOutputs(file, summary.purposes);
    const std::vector<bool> isUpstream = upstreamOf(graph.body(), summary.outputs);
    summary.inputs = findInputs(file, summary.purposes, isUpstream);
    summary.trainingOps = endsOf(graph, summary.purposes, Purpose::Optimizer);
    if (file.setup.empty())
        summary.initializers = endsOf(graph, summary.purposes, Purpose::Initializer);

    const bool isServed =
        !file.defaultSignature.empty() && !summary.outputs.empty() && !summary.outputs.front().key.empty();
    findWeights(summary, graph, shapes,
                [&](int index) { return isServed ? isUpstream[index] : summary.purposes[index] == Purpose::Model; });

    std::unordered_map<std::string_view, int> counts;
    graph.forEachNode([&](NodeRef node) {
        if (node->role != Role::Argument)
            ++counts[node->op];
        // A graph without a file is a script's, which holds the functions that these ops call.
        const bool callsScript = file.path.empty() && node->op.find("PyFunc") != std::string_view::npos;
        if (!canRun(*node) && !callsScript)
            summary.unsupported[std::string(node->op)].push_back(node);
        if (!node->problem.empty() || !node.calleeProblem().empty())
            summary.flawed.push_back(node);
        if (isRandomOp(*node) && isUpstream[outermost(node).index])
            summary.randomOps.push_back(node);
    });
    summary.opCounts.insert(counts.begin(), counts.end());
    return summary;
}

} // namespace gs
