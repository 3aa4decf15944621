#include "engine/analysis/predictions.h"

#include "engine/analysis/purposes.h"

namespace gs {
namespace {

struct Lineage {
    uint64_t inputs = 0; ///< A bit for each input that it depends on.
    bool hasWeights = false;
    bool precedesLayer = false;

    bool isModelled() const { return inputs != 0 && hasWeights; }
};

std::vector<Lineage> lineagesOf(const Body& body, const std::vector<Purpose>& purposes)
{
    std::vector<Lineage> lineages(body.nodes.size());
    int inputCount = 0;
    for (const int index : body.order) {
        const Node& node = body.nodes[index];
        Lineage& lineage = lineages[index];
        lineage.hasWeights = isVariableOp(node);
        lineage.inputs = isInputOp(node) ? uint64_t{1} << (inputCount++ % 64) : 0;
        for (const Port port : isInputOp(node) ? std::span<const Port>{} : node.inputs) {
            lineage.inputs |= port.isValid() ? lineages[port.node].inputs : 0;
            lineage.hasWeights = lineage.hasWeights || (port.isValid() && lineages[port.node].hasWeights);
        }
    }
    for (auto index = body.order.rbegin(); index != body.order.rend(); ++index) {
        lineages[*index].precedesLayer = std::ranges::any_of(body.uses[*index], [&](const Use& use) {
            const std::string_view op = body.nodes[use.node].op;
            const bool isLayer = op.ends_with("MatMul") || op.starts_with("Conv");
            return use.input >= 0 && purposes[use.node] == Purpose::Model
                && (isLayer || lineages[use.node].precedesLayer);
        });
    }
    return lineages;
}

/// Goes back over the ops that only ready a prediction for its loss or accuracy.
int beforeLoss(const Body& body, const std::vector<Lineage>& lineages, int index)
{
    static const std::set<std::string_view> preparations{"ArgMax",  "Cast",    "ClipByValue", "Log",     "LogSoftmax",
                                                         "Maximum", "Minimum", "Neg",         "Reshape", "Sub"};
    const auto prepares = [&](const Node& node) {
        const auto isLog = [&](const Use& use) { return body.nodes[use.node].op == "Log"; };
        return preparations.contains(node.op)
            || (node.op.starts_with("Add") && std::ranges::any_of(body.uses[index], isLog));
    };
    while (body.nodes[index].problem.empty() && prepares(body.nodes[index])) {
        const auto& inputs = body.nodes[index].inputs;
        index = std::ranges::find_if(inputs, [&](Port port) { return lineages[port.node].hasWeights; })->node;
    }
    // Logits are less telling than the probabilities made from them.
    for (const Use& use : body.uses[index]) {
        if (body.nodes[use.node].op == "Softmax")
            return use.node;
    }
    return index;
}

} // namespace

std::set<int> findPredictions(const Body& body, const std::vector<Purpose>& purposes)
{
    std::set<int> predictions;
    if (std::ranges::count(purposes, Purpose::Gradient) + std::ranges::count(purposes, Purpose::Optimizer) == 0)
        return predictions;
    const std::vector<Lineage> lineages = lineagesOf(body, purposes);
    uint64_t labels = 0;
    for (const int index : body.order) {
        const Node& node = body.nodes[index];
        if (purposes[index] != Purpose::Model || node.inputCount() != 2 || node.role != Role::Plain || node.frame >= 0
            || !node.problem.empty() || lineages[index].precedesLayer)
            continue;
        for (const int side : {0, 1}) {
            const Lineage& ours = lineages[node.inputs[side].node];
            const Lineage& other = lineages[node.inputs[1 - side].node];
            if (!ours.isModelled() || other.hasWeights || other.inputs == 0 || (ours.inputs & (other.inputs | labels)))
                continue;
            labels |= other.inputs;
            predictions.insert(beforeLoss(body, lineages, node.inputs[side].node));
        }
    }
    return predictions;
}

} // namespace gs
