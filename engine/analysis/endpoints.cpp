#include "engine/analysis/endpoints.h"

#include "engine/analysis/predictions.h"
#include "engine/analysis/purposes.h"
#include "engine/graph/names.h"
#include "engine/io/model_file.h"
#include "engine/tensor/strings.h"

namespace gs {
namespace {

constexpr size_t mostMainOutputs = 8;

/// Best first.
enum class Standing { Prediction, Result, Lesser, Leftover, Machinery };

struct Candidate {
    TensorRef tensor;
    Standing standing;
    int depth;
};

std::vector<Endpoint> signatureEndpoints(const ModelFile& file,
                                         std::map<std::string, std::string> ModelSignature::*side)
{
    std::vector<Endpoint> endpoints;
    const auto signature = file.signatures.find(file.defaultSignature);
    if (signature == file.signatures.end())
        return endpoints;
    for (const auto& [key, name] : signature->second.*side) {
        try {
            const TensorRef tensor = findTensor(*file.graph, name);
            endpoints.push_back({tensor, key, true, tensor.node->op == "PlaceholderWithDefault"});
        } catch (const Error&) {
            // A signature may name an op without outputs, or something that was stripped from the graph.
        }
    }
    return endpoints;
}

bool soundsLikeMetric(std::string_view name)
{
    const std::string lower = lowerCase(name);
    const auto holds = [&](const char* word) { return lower.find(word) != std::string::npos; };
    return holds("loss") || holds("accuracy") || holds("metric") || holds("cost");
}

/// A loop's counter, a cond's pivot and the like: made by TensorFlow, and used by nobody.
bool isLeftover(const Body& body, const Node& node)
{
    if (node.role == Role::Exit || node.role == Role::Switch || node.inputs.empty() || isInputOp(node)
        || !node.problem.empty())
        return true;
    const Node& source = body.nodes[node.inputs.front().node];
    if (node.op == "Identity" || node.op == "ReadVariableOp") {
        const bool belongsToSource =
            node.name.starts_with(source.name) && node.name.substr(source.name.size()).starts_with('/');
        return source.role == Role::Switch || belongsToSource || isVariableOp(source)
            || node.name.ends_with("/pred_id");
    }
    return node.op.starts_with("Assign") || node.op.starts_with("Scatter") || node.op.starts_with("Queue");
}

/// Where nothing is trained, an end that the author made from gradients is a result, such as a saliency map.
std::set<int> gradientResults(const Body& body, const std::vector<Purpose>& purposes)
{
    std::set<int> results;
    const bool isTrained = std::ranges::count(purposes, Purpose::Optimizer) > 0;
    for (int index = 0; !isTrained && index < std::ssize(body.nodes); ++index) {
        const Node& node = body.nodes[index];
        if (purposes[index] == Purpose::Gradient && body.uses[index].empty() && node.outputCount() > 0 && node.frame < 0
            && !isInGradientScope(node.name) && !isLeftover(body, node))
            results.insert(index);
    }
    return results;
}

/// Some computation waits for it, as an inlined function's results wait for all of its stateful ops.
bool isAwaited(const Body& body, const std::vector<Purpose>& purposes, int index)
{
    return std::ranges::any_of(body.uses[index], [&](const Use& use) {
        return purposes[use.node] == Purpose::Model
            && (body.nodes[use.node].op != "NoOp" || !body.uses[use.node].empty());
    });
}

/// Most ops' further outputs are by-products.
int resultCount(const Node& node)
{
    return node.op == "IdentityN" || node.role == Role::Call || node.op.starts_with("TopK") ? node.outputCount() : 1;
}

std::vector<Candidate> findCandidates(const Graph& graph, const std::vector<Purpose>& purposes)
{
    const Body& body = graph.body();
    const std::set<int> predictions = findPredictions(body, purposes);
    const std::set<int> gradients = gradientResults(body, purposes);
    std::vector<int> depths(body.nodes.size());
    std::vector<Candidate> candidates;
    for (const int index : body.order) {
        const Node& node = body.nodes[index];
        for (const Port port : node.inputs)
            depths[index] = std::max(depths[index], port.isValid() && !isInputOp(node) ? depths[port.node] + 1 : 0);
        if (node.op == "_Retval" && node.problem.empty())
            candidates.push_back({graph.root().tensor(node.inputs.front()), Standing::Result, depths[index]});
        const bool leavesLoops =
            node.frame < 0 ? node.role != Role::Enter : node.role == Role::Exit && body.frames[node.frame].parent < 0;
        if (node.outputCount() == 0 || !leavesLoops)
            continue;
        const auto add = [&](Standing standing) {
            for (int output = 0; output < (body.uses[index].empty() ? resultCount(node) : 1); ++output) {
                if (node.outputTypes[output] != DType::Resource && node.outputTypes[output] != DType::Variant)
                    candidates.push_back({{graph.root().node(index), output}, standing, depths[index]});
            }
        };
        const auto continues = [&](const Use& use) { return use.input >= 0 && purposes[use.node] == Purpose::Model; };
        if (gradients.contains(index)) {
            add(Standing::Result);
        } else if (purposes[index] != Purpose::Model) {
            if (body.uses[index].empty() && purposes[index] != Purpose::Gradient && !isLeftover(body, node))
                add(Standing::Machinery);
        } else if (predictions.contains(index)) {
            add(Standing::Prediction);
        } else if (std::ranges::none_of(body.uses[index], continues)) {
            const bool isLesser = soundsLikeMetric(node.name) || isAwaited(body, purposes, index)
                || (!gradients.empty() && !body.uses[index].empty());
            add(isLeftover(body, node) ? Standing::Leftover : isLesser ? Standing::Lesser : Standing::Result);
        }
    }
    std::ranges::stable_sort(
        candidates, {}, [](const Candidate& candidate) { return std::pair(candidate.standing, -candidate.depth); });
    return candidates;
}

bool lists(const std::vector<Endpoint>& endpoints, size_t count, TensorRef tensor)
{
    return std::ranges::count(std::span(endpoints).first(count), tensor, &Endpoint::tensor) > 0;
}

} // namespace

std::vector<Endpoint> findOutputs(const ModelFile& file, const std::vector<Purpose>& purposes)
{
    std::vector<Endpoint> outputs = signatureEndpoints(file, &ModelSignature::outputs);
    const size_t declared = outputs.size();
    const std::vector<Candidate> candidates = findCandidates(*file.graph, purposes);
    for (const Candidate& candidate : candidates) {
        const Candidate& best = candidates.front();
        constexpr int shallow = 12;
        const bool isMain = declared == 0 && candidate.standing == best.standing && outputs.size() < mostMainOutputs
            && (best.depth < shallow || 3 * candidate.depth >= best.depth);
        if ((isMain || candidate.standing != Standing::Leftover) && !lists(outputs, declared, candidate.tensor))
            outputs.push_back({.tensor = candidate.tensor, .isMain = isMain});
    }
    return outputs;
}

bool isServedByCall(const Summary& summary)
{
    return !summary.outputs.empty() && !summary.outputs.front().key.empty()
        && summary.outputs.front().tensor.node->role == Role::Call;
}

std::vector<bool> upstreamOf(const Body& body, const std::vector<Endpoint>& outputs)
{
    std::vector<bool> isUpstream(body.nodes.size());
    std::vector<int> pending;
    for (const Endpoint& output : outputs) {
        if (output.isMain && &output.tensor.node.site->body == &body)
            pending.push_back(output.tensor.node.index);
    }
    while (!pending.empty()) {
        const int index = pending.back();
        pending.pop_back();
        if (index < 0 || isUpstream[index])
            continue;
        isUpstream[index] = true;
        const Node& node = body.nodes[index];
        if (isInputOp(node) && node.op != "PlaceholderWithDefault")
            continue;
        for (const Port port : node.inputs)
            pending.push_back(port.node);
        pending.insert(pending.end(), node.controls.begin(), node.controls.end());
    }
    return isUpstream;
}

std::vector<Endpoint> findInputs(const ModelFile& file, const std::vector<Purpose>& purposes,
                                 const std::vector<bool>& isUpstream)
{
    std::vector<Endpoint> inputs = signatureEndpoints(file, &ModelSignature::inputs);
    const size_t declared = inputs.size();
    const Body& body = file.graph->body();
    for (int index = 0; index < std::ssize(body.nodes); ++index) {
        const Node& node = body.nodes[index];
        for (int output = 0; isInputOp(node) && output < node.outputCount(); ++output) {
            const TensorRef tensor{file.graph->root().node(index), output};
            const bool hasDefault = node.op == "PlaceholderWithDefault";
            if (!lists(inputs, declared, tensor))
                inputs.push_back(
                    {.tensor = tensor, .isMain = declared == 0 && isUpstream[index], .hasDefault = hasDefault});
        }
    }
    std::ranges::stable_sort(std::span(inputs).subspan(declared), {}, [&](const Endpoint& input) {
        return std::tuple(!input.isMain, purposes[input.tensor.node.index], input.hasDefault);
    });
    return inputs;
}

} // namespace gs
