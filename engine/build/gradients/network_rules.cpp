// Activations, losses, convolutions, pooling and normalisation.

#include "engine/build/gradients/rules.h"

namespace gs::build {
namespace {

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
    rules.each({"Relu", "Relu6", "Elu", "Selu"}, {[](In g) { return make(g.gradOp(), {g.dy(), g.y()}); }});
    rules.each({"LeakyRelu", "Softplus", "Softsign"}, {[](In g) { return g.sibling(g.gradOp(), {g.dy(), g.x()}); }});
    rules.each({"ReluGrad", "Relu6Grad", "LeakyReluGrad"}, {sameOpOnDy, [](In g) { return zerosLike(g.x(1)); }});
    rules.each({"EluGrad", "SeluGrad"}, {sameOpOnDy, [](In g) {
                                             return where(make("Less", {g.x(1), 0}), g.dy() * g.x(), 0);
                                         }});
    rules.each({"SoftplusGrad"}, {sameOpOnDy, [](In g) { return g.dy() * g.y() * make("Sigmoid", {-g.x(1)}); }});
    rules.each({"Softmax"}, {[](In g) { return throughSoftmax(g.dy(), g.y()); }});
    rules.each({"LogSoftmax"}, {[](In g) { return g.dy() - sum(g.dy(), -1, true) * make("Exp", {g.y()}); }});
    rules.broadcasting({"SoftmaxCrossEntropyWithLogits"}, {byLogits, byLabels});
    rules.each({"SparseSoftmaxCrossEntropyWithLogits"}, {byLogits});
    rules.each({"CTCLoss"}, {[](In g) {
                   return make("ExpandDims", {g.dy(), -1}) * make("PreventGradient", {g.y(1)});
               }});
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

/// The op that gives the gradient of max pooling, and that op's own gradient, are each other's gradients.
void addMaxPoolGradient(Rules& rules, std::string_view first, std::string_view second)
{
    for (const auto& [op, twin] : {std::pair(first, second), std::pair(second, first)}) {
        rules.add({op}, [twin = twin](Grad& g) { g.set(2, g.sibling(twin, g.inputsWith(2, g.dy()))); });
    }
}

Value cropsByImage(In g)
{
    return g.sibling("CropAndResizeGradImage", {g.dy(), g.x(1), g.x(2), shapeOf(g.x())}, {{"T", g.x().dtype()}});
}

Value cropsByBoxes(In g)
{
    return g.sibling("CropAndResizeGradBoxes", {g.dy(), g.x(), g.x(1), g.x(2)});
}

Value fractionalAverage(In g)
{
    return g.sibling(g.gradOp(), {castTo(shapeOf(g.x()), DType::Int64), g.dy(), g.y(1), g.y(2)});
}

/// Padding gives zeros, so the elements are numbered from one.
Value patches(In g)
{
    const Value numbers = g.sibling(g.node().op, {castTo(positionsOf(g.x()) + 1, DType::Float64)});
    return sendBack(g.dy(), castTo(numbers, DType::Int32) - 1, g.x());
}

void addQuantizers(Rules& rules)
{
    rules.each({"QuantizeAndDequantize", "QuantizeAndDequantizeV2", "QuantizeAndDequantizeV3"}, {same});
    for (const char* op : {"FakeQuantWithMinMaxArgs", "FakeQuantWithMinMaxVars", "FakeQuantWithMinMaxVarsPerChannel"}) {
        rules.add({op}, [](Grad& g) {
            std::vector<Operand> inputs = g.inputsWith(0, g.x());
            inputs.insert(inputs.begin(), g.dy());
            g.setFrom(g.sibling(fmt::format("{}Gradient", g.node().op), inputs), g.inputCount());
        });
    }
}

void addWindows(Rules& rules)
{
    addConvolution(rules, "Conv2D", "Conv2DBackpropInput", "Conv2DBackpropFilter");
    addConvolution(rules, "Conv3D", "Conv3DBackpropInputV2", "Conv3DBackpropFilterV2");
    addConvolution(rules, "DepthwiseConv2dNative", "DepthwiseConv2dNativeBackpropInput",
                   "DepthwiseConv2dNativeBackpropFilter");
    rules.each({"AvgPool", "AvgPool3D"}, {[](In g) { return g.sibling(g.gradOp(), {shapeOf(g.x()), g.dy()}); }});
    rules.each({"MaxPool", "MaxPool3D"}, {[](In g) { return g.sibling(g.gradOp(), {g.x(), g.y(), g.dy()}); }});
    rules.each({"MaxPoolV2"}, {[](In g) {
                   return g.sibling("MaxPoolGradV2", {g.x(), g.y(), g.dy(), g.x(1), g.x(2)});
               }});
    rules.each({"AvgPoolGrad"}, {nullptr, [](In g) { return g.sibling("AvgPool", {g.dy()}); }});
    rules.each({"AvgPool3DGrad"}, {nullptr, [](In g) { return g.sibling("AvgPool3D", {g.dy()}); }});
    addMaxPoolGradient(rules, "MaxPoolGrad", "MaxPoolGradGrad");
    addMaxPoolGradient(rules, "MaxPoolGradV2", "MaxPoolGradGradV2");
    addMaxPoolGradient(rules, "MaxPool3DGrad", "MaxPool3DGradGrad");
    rules.each({"MaxPoolWithArgmax"}, {[](In g) {
                   return g.sibling("MaxPoolGradWithArgmax", {g.x(), g.dy(), g.y(1)});
               }});
    rules.each({"Dilation2D"},
               {[](In g) {
                    return g.sibling("Dilation2DBackpropInput", {g.x(), g.x(1), g.dy()});
                },
                [](In g) {
                    return g.sibling("Dilation2DBackpropFilter", {g.x(), g.x(1), g.dy()});
                }});
    rules.each({"ExtractImagePatches", "ExtractVolumePatches"}, {patches});
    rules.each({"FractionalAvgPool"}, {fractionalAverage});
    rules.each({"FractionalMaxPool"}, {[](In g) {
                   return g.sibling(g.gradOp(), {g.x(), g.y(), g.dy(), g.y(1), g.y(2)});
               }});
    rules.each({"ScaleAndTranslate"}, {[](In g) { return g.sibling(g.gradOp(), {g.dy(), g.x(), g.x(2), g.x(3)}); }});
    rules.each({"CropAndResize"}, {cropsByImage, cropsByBoxes});
    rules.each({"LRN"}, {[](In g) { return g.sibling("LRNGrad", {g.dy(), g.x(), g.y()}); }});
    rules.add({"FusedBatchNorm", "FusedBatchNormV2", "FusedBatchNormV3"}, batchNorm);
    rules.each({"ResizeBilinear", "ResizeBicubic"}, {[](In g) { return g.sibling(g.gradOp(), {g.dy(), g.x()}); }});
    rules.each({"ResizeNearestNeighbor"}, {[](In g) {
                   return g.sibling(g.gradOp(), {g.dy(), make("Slice", {shapeOf(g.x()), Ints{1}, Ints{2}})});
               }});
}

} // namespace

void addNetworkRules(Rules& rules)
{
    addActivations(rules);
    addWindows(rules);
    addQuantizers(rules);
}

} // namespace gs::build
