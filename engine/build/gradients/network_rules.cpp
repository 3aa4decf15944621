// Activations, losses, convolutions, pooling and normalisation.

#include "engine/build/gradients/rules.h"

namespace gs::build {
namespace {

std::string gradOp(In g)
{
    return fmt::format("{}Grad", g.node().op);
}

/// The activations' ...Grad ops are linear in their first input.
Value sameOpOnDy(In g)
{
    return g.sibling(g.node().op, {g.dy(), g.x(1)});
}

Value throughSoftmax(Value dy, Value softmax)
{
    return (dy - sum(dy * softmax, -1, true)) * softmax;
}

/// The second output, softmax minus labels, is the loss's gradient. A second derivative comes through it.
Value byLogits(In g)
{
    const Value first = make("ExpandDims", {g.dy(), -1}) * g.y(1);
    return g.has(1) ? first + throughSoftmax(g.dy(1), make("Softmax", {g.x()})) : first;
}

Value byLabels(In g)
{
    const Value first = make("ExpandDims", {-g.dy(), -1}) * make("LogSoftmax", {g.x()});
    return g.has(1) ? first - g.dy(1) : first;
}

void addActivations(Rules& rules)
{
    rules.each({"Relu", "Relu6", "Elu", "Selu"}, {[](In g) { return make(gradOp(g), {g.dy(), g.y()}); }});
    rules.each({"LeakyRelu", "Softplus", "Softsign"}, {[](In g) { return g.sibling(gradOp(g), {g.dy(), g.x()}); }});
    rules.each({"ReluGrad", "Relu6Grad", "LeakyReluGrad"}, {sameOpOnDy, [](In g) { return zerosLike(g.x(1)); }});
    rules.each({"EluGrad", "SeluGrad"}, {sameOpOnDy, [](In g) {
                                             return where(make("Less", {g.x(1), 0}), g.dy() * g.x(), 0);
                                         }});
    rules.each({"SoftplusGrad"}, {sameOpOnDy, [](In g) { return g.dy() * g.y() * make("Sigmoid", {-g.x(1)}); }});
    rules.each({"Softmax"}, {[](In g) { return throughSoftmax(g.dy(), g.y()); }});
    rules.each({"LogSoftmax"}, {[](In g) { return g.dy() - sum(g.dy(), -1, true) * make("Exp", {g.y()}); }});
    rules.broadcasting({"SoftmaxCrossEntropyWithLogits"}, {byLogits, byLabels});
    rules.each({"SparseSoftmaxCrossEntropyWithLogits"}, {byLogits});
    rules.each({"BiasAdd", "BiasAddV1"}, {same, [](In g) { return g.sibling("BiasAddGrad", {g.dy()}); }});
    rules.each({"BiasAddGrad"}, {[](In g) { return g.sibling("BiasAdd", {zerosLike(g.x()), g.dy()}); }});
}

/// A convolution and its two gradients are each other's gradients.
void addConvolution(Rules& rules, std::string_view forward, std::string_view byInput, std::string_view byFilter)
{
    rules.add({forward}, [=](Grad& g) {
        if (g.wants(0))
            g.set(0, g.sibling(byInput, {shapeOf(g.x(0)), g.x(1), g.dy()}));
        if (g.wants(1))
            g.set(1, g.sibling(byFilter, {g.x(0), shapeOf(g.x(1)), g.dy()}));
    });
    rules.add({byInput}, [=](Grad& g) {
        if (g.wants(1))
            g.set(1, g.sibling(byFilter, {g.dy(), shapeOf(g.x(1)), g.x(2)}));
        if (g.wants(2))
            g.set(2, g.sibling(forward, {g.dy(), g.x(1)}));
    });
    rules.add({byFilter}, [=](Grad& g) {
        if (g.wants(0))
            g.set(0, g.sibling(byInput, {shapeOf(g.x(0)), g.dy(), g.x(2)}));
        if (g.wants(2))
            g.set(2, g.sibling(forward, {g.x(0), g.dy()}));
    });
}

void batchNorm(Grad& g)
{
    const bool isTraining = g.node().attr<bool>("is_training");
    const std::string_view version = g.node().op.substr(std::string_view("FusedBatchNorm").size());
    std::vector<Operand> inputs{g.dy(), g.x(0), g.x(1), isTraining ? g.y(3) : g.x(3), isTraining ? g.y(4) : g.x(4)};
    if (version == "V3")
        inputs.emplace_back(g.y(5));
    g.setFrom(g.sibling(fmt::format("FusedBatchNormGrad{}", version), inputs), 3);
}

void addWindows(Rules& rules)
{
    addConvolution(rules, "Conv2D", "Conv2DBackpropInput", "Conv2DBackpropFilter");
    addConvolution(rules, "Conv3D", "Conv3DBackpropInputV2", "Conv3DBackpropFilterV2");
    addConvolution(rules, "DepthwiseConv2dNative", "DepthwiseConv2dNativeBackpropInput",
                   "DepthwiseConv2dNativeBackpropFilter");
    rules.each({"AvgPool", "AvgPool3D"}, {[](In g) { return g.sibling(gradOp(g), {shapeOf(g.x()), g.dy()}); }});
    rules.each({"MaxPool", "MaxPool3D"}, {[](In g) { return g.sibling(gradOp(g), {g.x(), g.y(), g.dy()}); }});
    rules.each({"MaxPoolV2"}, {[](In g) {
                   return g.sibling("MaxPoolGradV2", {g.x(), g.y(), g.dy(), g.x(1), g.x(2)});
               }});
    rules.each({"LRN"}, {[](In g) { return g.sibling("LRNGrad", {g.dy(), g.x(), g.y()}); }});
    rules.add({"FusedBatchNorm", "FusedBatchNormV2", "FusedBatchNormV3"}, batchNorm);
    rules.each({"ResizeBilinear", "ResizeBicubic"}, {[](In g) { return g.sibling(gradOp(g), {g.dy(), g.x()}); }});
    rules.each({"ResizeNearestNeighbor"}, {[](In g) {
                   return g.sibling(gradOp(g), {g.dy(), make("Slice", {shapeOf(g.x()), Ints{1}, Ints{2}})});
               }});
}

} // namespace

void addNetworkRules(Rules& rules)
{
    addActivations(rules);
    addWindows(rules);
}

} // namespace gs::build
