// Ops that TensorFlow's optimisers fuse from several others. They run as those others, one after another.

#include "engine/ops/array/operands.h"
#include "engine/ops/math/elementwise.h"
#include "engine/ops/math/functions.h"
#include "engine/ops/nn/window.h"

#include <numbers>

namespace gs {
namespace {

/// Takes the result so far, and then these inputs of the fused node.
struct Stage {
    Kernel kernel;
    std::vector<int> inputs;
    int outputCount = 1;
};

/// The fused node has the attributes of its parts.
Kernel part(const Node& node, std::string_view op)
{
    return opRegistry().find(op)->kernel(node);
}

Kernel inSequence(const Node& node, std::vector<Stage> stages)
{
    for (const Stage& stage : stages) {
        require(stage.inputs.empty() || stage.inputs.back() < node.inputCount(),
                "the fused ops need more than the node's {} inputs", node.inputCount());
    }
    return [stages = std::move(stages)](Call& call) {
        Tensor result = call.in(0);
        for (const Stage& stage : stages) {
            std::vector<Tensor> inputs;
            inputs.push_back(std::move(result));
            for (const int input : stage.inputs)
                inputs.push_back(call.in(input));
            std::vector<Tensor> outputs =
                runKernel(stage.kernel, std::move(inputs), stage.outputCount, call.resources(), call.environment());
            result = std::move(outputs[0]);
            for (int output = 1; output < std::min(stage.outputCount, call.outputCount()); ++output)
                call.out(output) = std::move(outputs[output]);
        }
        call.out() = std::move(result);
    };
}

constexpr auto exactGelu = [](float x) { return x / 2 * math::erfc(-x / std::numbers::sqrt2_v<float>); };
constexpr auto approximateGelu = [](float x) {
    return x / 2 * (1 + math::tanh(0.7978845608F * (x + 0.044715F * x * x * x)));
};

Kernel activation(const Node& node, std::string_view name)
{
    if (name == "GeluExact")
        return unary<Types<float>, Cost::Polynomial>(name, exactGelu).kernel(node);
    if (name == "GeluApproximate")
        return unary<Types<float>, Cost::Polynomial>(name, approximateGelu).kernel(node);
    constexpr std::array<std::string_view, 7> plain{"Relu", "Relu6", "Elu", "LeakyRelu", "Tanh", "Sigmoid", "Identity"};
    if (std::ranges::find(plain, name) == plain.end())
        throw Error(fmt::format("the fused op {} is not implemented", name), "Open the graph from before its fusion.");
    return part(node, name);
}

KernelFactory followedByFusedOps(std::string_view first)
{
    return [first](const Node& node) {
        std::vector<Stage> stages{{part(node, first), {1}}};
        int next = 2;
        for (const std::string& name : node.attr<std::vector<std::string>>("fused_ops")) {
            if (name == "BiasAdd" || name == "Add") {
                stages.push_back({part(node, name), {next++}});
            } else if (name == "FusedBatchNorm") {
                stages.push_back({part(node, name), {next, next + 1, next + 2, next + 3}, 5});
                next += 4;
            } else {
                stages.push_back({activation(node, name)});
            }
        }
        return inSequence(node, std::move(stages));
    };
}

ShapeRule ruleOf(std::string_view op)
{
    return [op](Inference& inference) { opRegistry().find(op)->shape(inference); };
}

Kernel batchNormEx(const Node& node)
{
    std::vector<Stage> stages{{part(node, "FusedBatchNorm"), {1, 2, 3, 4}, node.outputCount()}};
    for (int side = 5; side < node.inputCount(); ++side)
        stages.push_back({part(node, "Add"), {side}});
    stages.push_back({activation(node, node.attr<std::string>("activation_mode"))});
    return inSequence(node, std::move(stages));
}

Kernel padAndConvolve(const Node& node)
{
    const int filter = node.inputCount() - 1;
    std::vector<Stage> stages{{part(node, "MirrorPad"), {filter - 1}}, {part(node, "Conv2D"), {filter}}};
    if (filter == 3)
        stages.insert(stages.begin(), {part(node, "ResizeBilinear"), {1}});
    return inSequence(node, std::move(stages));
}

void padAndConvolveShape(Inference& inference)
{
    const Operands in(inference);
    const int filter = in.count() - 1;
    Shape images = in.shape(0).withRank(4);
    if (filter == 3)
        images = images.slice(0, 1) + in.asShape(1).withRank(2) + images.slice(3);
    merge(in.shape(filter - 1), {4, 2});
    const Ints paddings = in.ints(filter - 1);
    for (int axis = 0; axis < 4; ++axis)
        images.set(axis, addDims(images[axis], addDims(paddings.dim(2 * axis), paddings.dim(2 * axis + 1))));
    const Shape weights = in.shape(filter).withRank(4);
    inference.set(0, WindowSpec(inference.node()).over(images, weights).outputShape(weights[3]));
}

} // namespace

void addFusedOps(OpRegistry& ops)
{
    ops.add({
        {"_FusedConv2D", followedByFusedOps("Conv2D"), ruleOf("Conv2D")},
        {"_FusedDepthwiseConv2dNative", followedByFusedOps("Conv2D"), ruleOf("Conv2D")},
        {"_FusedMatMul", followedByFusedOps("MatMul"), ruleOf("MatMul")},
        {"_FusedBatchNormEx", batchNormEx, ruleOf("FusedBatchNorm")},
        {"FusedPadConv2D", padAndConvolve, padAndConvolveShape},
    });
    ops.alias("FusedPadConv2D", {"FusedResizeAndPadConv2D"});
}

} // namespace gs
