#include "engine/build/defs.h"
#include "engine/build/editing/surgery.h"
#include "proto/graph.pb.h"

namespace gs::build {
namespace {

using tensorflow::NodeDef;

bool hasHints(const NodeDef& def)
{
    return def.attr().contains("_output_shapes") || (def.attr().contains("output_shapes") && !def.input().empty());
}

/// What the file claims about shapes held for the old size.
void dropHints(NodeDef& def)
{
    def.mutable_attr()->erase("_output_shapes");
    if (def.op().ends_with("While") || def.op().ends_with("If") || def.op().ends_with("Case"))
        def.mutable_attr()->erase("output_shapes");
}

void dropFunctionHints(Draft& draft)
{
    for (const std::string& name : draft.functionNames()) {
        tensorflow::FunctionDef function = *draft.findFunction(name);
        function.mutable_attr()->erase("_input_shapes");
        for (auto& argument : *function.mutable_arg_attr())
            argument.second.mutable_attr()->erase("_output_shapes");
        std::ranges::for_each(*function.mutable_node_def(), dropHints);
        draft.setFunction(std::move(function));
    }
}

/// The main placeholders whose first size is that of the best guess.
std::vector<int> batchedInputs(const Model& model)
{
    std::vector<int> inputs;
    const auto shapeOf = [&](int index) { return model.shapes().shape({model.graph().root().node(index), 0}); };
    for (const Endpoint& input : model.summary().inputs) {
        const NodeRef node = input.tensor.node;
        if (input.isMain && node->op == "Placeholder" && shapeOf(node.index).rank() > 0
            && (inputs.empty() || shapeOf(node.index)[0] == shapeOf(inputs.front())[0]))
            inputs.push_back(node.index);
    }
    if (inputs.empty())
        throw Error("no input has a batch axis", "Give a placeholder a shape first, or cut at a tensor that has one.");
    return inputs;
}

/// A Reshape whose constant spells out the old size gets -1 there.
void freeReshape(Draft& draft, const Model& model, NodeRef node, int64_t oldSize)
{
    if (node->op != "Reshape" || !node->problem.empty())
        return;
    const Shape& before = model.shapes().shape(node.site->tensor(node->inputs[0]));
    const Shape& after = model.shapes().shape({node, 0});
    const TensorRef target = node.site->tensor(node->inputs[1]);
    if (target.node->op != "Const" || !after.isKnown() || after.rank() < 1 || before.rank() < 1 || before[0] != oldSize
        || after[0] != oldSize)
        return;
    const bool isShared = node.site->body.uses[target.node.index].size() > 1;
    NodeDef& constant =
        isShared ? draft.add(fmt::format("{}/shape", node->name), "Const") : draft.edit(target.node.index);
    if (isShared) {
        *constant.mutable_input() = target.node->def->input();
        draft.edit(node.index).set_input(1, constant.name());
    }
    setAttr(constant, "dtype", target.dtype());
    setAttr(constant, "value", Tensor::fromInts(after.with(0, unknownDim).dims(), target.dtype()));
}

std::map<std::string, std::string> conflictsOf(const Model& model)
{
    std::map<std::string, std::string> conflicts;
    model.graph().forEachNode([&](NodeRef node) {
        if (std::string conflict = model.shapes().conflict(node); !conflict.empty())
            conflicts[node.path()] = std::move(conflict);
    });
    return conflicts;
}

} // namespace

void setBatchSize(Draft& draft, int64_t size)
{
    require(size > 0 || size == unknownDim, "the batch size must be positive, or -1 for any, but is {}", size);
    const ModelPtr model = draft.model();
    const Site& root = model->graph().root();
    const std::vector<int> inputs = batchedInputs(*model);
    const int64_t oldSize = model->shapes().shape({root.node(inputs.front()), 0})[0];
    for (const int input : inputs)
        setAttr(draft.edit(input), "shape", model->shapes().shape({root.node(input), 0}).with(0, size));
    const std::vector<bool> affected = downstreamOf(root.body, inputs);
    for (int index = 0; index < std::ssize(affected); ++index) {
        if (affected[index] && hasHints(draft.node(index)))
            dropHints(draft.edit(index));
        if (affected[index] && oldSize != unknownDim)
            freeReshape(draft, *model, root.node(index), oldSize);
    }
    dropFunctionHints(draft);

    // An unknown size conflicts with nothing, so another size stands in for it.
    Draft trial = draft;
    for (const int input : size == unknownDim && oldSize != unknownDim ? inputs : std::vector<int>{})
        setAttr(trial.edit(input), "shape", model->shapes().shape({root.node(input), 0}).with(0, oldSize + 1));
    const auto known = conflictsOf(*model);
    for (const auto& [node, conflict] : conflictsOf(*trial.model())) {
        if (!known.contains(node))
            throw Error(fmt::format("the old batch size is built into the graph here: {}", conflict),
                        "Edit the constant that holds it, or cut before this node.", node);
    }
}

} // namespace gs::build
