#include "engine/build/effects.h"

#include <set>
#include <unordered_set>

namespace gs::build {
namespace {

bool onlyReads(const Node& node)
{
    static const std::set<std::string_view> readers{"ReadVariableOp", "ResourceGather", "ResourceGatherNd",
                                                    "VariableShape", "VarIsInitializedOp"};
    return readers.contains(node.op);
}

bool hasNoEffect(const Node& node)
{
    return !node.isStateful() || node.op.starts_with("Random") || node.op == "TruncatedNormal"
        || node.op == "Multinomial" || node.op == "VarHandleOp";
}

/// The resources that an operation touches. Null stands for the world outside, as for a print.
Values touchedBy(const Operation& operation)
{
    Values touched;
    std::ranges::copy_if(operation.inputs, std::back_inserter(touched),
                         [](Value input) { return input.dtype() == DType::Resource; });
    if (touched.empty() || operation.node.hasCallees())
        touched.emplace_back();
    return touched;
}

} // namespace

std::vector<Operation*> orderEffects(Block& block)
{
    struct Uses {
        Operation* write = nullptr;
        std::vector<Operation*> readsSince;
    };
    std::map<Value, Uses> uses;
    std::vector<Operation*> effects;
    for (Operation* operation : block.operations) {
        if (operation->block != &block || hasNoEffect(operation->node))
            continue;
        std::unordered_set<Operation*> awaited(operation->controls.begin(), operation->controls.end());
        const auto waitFor = [&](Operation* earlier) {
            if (earlier && earlier != operation && awaited.insert(earlier).second)
                operation->controls.push_back(earlier);
        };
        for (const Value resource : touchedBy(*operation)) {
            Uses& earlier = uses[resource];
            waitFor(earlier.write);
            if (onlyReads(operation->node)) {
                earlier.readsSince.push_back(operation);
            } else {
                std::ranges::for_each(earlier.readsSince, waitFor);
                earlier = {operation};
            }
        }
        block.builder.rewire(*operation);
        if (!onlyReads(operation->node))
            effects.push_back(operation);
    }
    return effects;
}

void awaitState(Block& block, const Values& results)
{
    std::vector<Operation*> awaited;
    std::ranges::copy_if(block.operations, std::back_inserter(awaited),
                         [&](const Operation* each) { return each->block == &block && !hasNoEffect(each->node); });
    if (awaited.empty() || results.empty())
        return;
    Operation& all = block.builder.group(std::move(awaited), "NoOp");
    for (const Value result : results) {
        result.op->controls.push_back(&all);
        block.builder.rewire(*result.op);
    }
}

bool isStateful(const Block& block)
{
    return std::ranges::any_of(block.operations, [](const Operation* each) { return each->node.isStateful(); });
}

} // namespace gs::build
