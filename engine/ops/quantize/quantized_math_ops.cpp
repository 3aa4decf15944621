// Arithmetic on 8-bit tensors, with 32-bit results. Levels are held as float64, in which their products are exact.

#include "engine/ops/linalg/matmul.h"
#include "engine/ops/math/elementwise.h"
#include "engine/ops/nn/convolution.h"
#include "engine/ops/quantize/quantized.h"

namespace gs {
namespace {

std::array<Quantized, 2> operandsOf(const Call& call)
{
    return {Quantized::inputOf(call, 0, 2, 3), Quantized::inputOf(call, 1, 4, 5)};
}

/// With broadcasting.
template <class Function>
Tensor combined(const Call& call, Tensor first, Tensor second, Function function)
{
    const Kernel kernel = [loop = binaryLoop<double, Cost::Library>(function)](Call& inner) {
        applyBinary(loop, inner, Shape(inner.in(0).shape()), Shape(inner.in(1).shape()));
    };
    return runKernel(kernel, {std::move(first), std::move(second)}, 1, call.resources(), call.environment())[0];
}

/// Gives product(a, b) of the operands' distances from zero, where a level stands for the product of their steps.
Kernel multiplying(const Node& node, std::function<Tensor(const Call&, Tensor, Tensor)> product)
{
    return [product = std::move(product), dtype = node.outputTypes[0]](Call& call) {
        const auto [a, b] = operandsOf(call);
        const auto fromZero = [](const Quantized& operand) {
            return operand.mapped([zero = operand.scale.unclampedLevelOf(0)](double level) { return level - zero; });
        };
        Quantized::fromLevels(product(call, fromZero(a), fromZero(b)),
                              Scale::ofStep(dtype, a.scale.step() * b.scale.step()))
            .giveTo(call);
    };
}

Kernel elementProduct(const Node& node)
{
    return multiplying(node, [](const Call& call, Tensor a, Tensor b) {
        return combined(call, std::move(a), std::move(b), std::multiplies<double>());
    });
}

Kernel matrixProduct(const Node& node)
{
    return multiplying(node,
                       [left = node.attr<bool>("transpose_a"),
                        right = node.attr<bool>("transpose_b")](const Call&, const Tensor& a, const Tensor& b) {
                           a.shape().withRank(2);
                           b.shape().withRank(2);
                           return MatrixProduct(left, right)(a, b);
                       });
}

Kernel convolution(const Node& node)
{
    return multiplying(node, [spec = WindowSpec(node)](const Call&, const Tensor& input, const Tensor& filter) {
        const Window window = spec.over(input.shape(), filter.shape().withRank(4));
        require(filter.dim(2) == window.channels, "a filter of shape {} does not fit the {} channels of its input",
                filter.shape(), window.channels);
        Tensor output = Tensor::zeros(DType::Float64, window.outputShape(filter.dim(3)));
        if (WeightCache unused; input.size() > 0 && output.size() > 0)
            convolve(input, filter, window, unused, output);
        return output;
    });
}

/// Symmetric, and wider than both operands' ranges by `headroom`.
Scale scaleOfSum(DType dtype, const std::array<Quantized, 2>& operands, float headroom)
{
    const auto& [a, b] = operands;
    const float reach = std::max({-a.scale.min, a.scale.max, -b.scale.min, b.scale.max}) * headroom;
    return {dtype, -reach, reach};
}

Kernel sum(const Node& node)
{
    return [dtype = node.outputTypes[0]](Call& call) {
        const std::array<Quantized, 2> operands = operandsOf(call);
        const Scale scale = scaleOfSum(dtype, operands, 0x1p14F);
        const auto rescaled = [&](const Quantized& term, const Tensor& other) {
            const auto exactly = [&](double level) { return scale.levelOf(term.scale.valueOf(level)); };
            // TensorFlow steps from the lowest level, except in the single operand that it adds to every element.
            if (term.values.size() == 1 && (other.size() > 1 || &term == &operands[0]))
                return term.mapped(exactly);
            return term.mapped(
                [first = exactly(0), step = exactly(1) - exactly(0)](double level) { return first + level * step; });
        };
        Quantized::fromLevels(
            combined(call, rescaled(operands[0], call.in(1)), rescaled(operands[1], call.in(0)), std::plus<double>()),
            scale)
            .giveTo(call);
    };
}

Kernel biasSum(const Node& node)
{
    return [dtype = node.outputTypes[0]](Call& call) {
        const std::array<Quantized, 2> operands = operandsOf(call);
        merge(call.in(1).shape(), {call.in(0).dim(-1)});
        const Scale scale = scaleOfSum(dtype, operands, 0x1p17F);
        const auto rescaled = [&](const Quantized& term, double shift) {
            return term.mapped(
                [&](double level) { return scale.roughLevelOf(term.scale.roughValueOf(level)) + shift; });
        };
        Quantized::fromLevels(
            combined(call, rescaled(operands[0], 0), rescaled(operands[1], scale.levelOf(0)), std::plus<double>()),
            scale)
            .giveTo(call);
    };
}

/// In fixed point, with 32-bit products that may wrap around, as in TensorFlow.
Kernel batchNorm(const Node& node)
{
    return [scale = Scale(node.outputTypes[0], -0x1p20F, 0x1p20F), epsilon = node.attr<float>("variance_epsilon"),
            isScaled = node.attr<bool>("scale_after_normalization")](Call& call) {
        const int64_t channels = call.in(0).shape().withRank(4)[3];
        const auto perChannel = [&](int input) {
            const Quantized vector = Quantized::inputOf(call, input, input + 1, input + 2);
            merge(vector.values.shape(), {channels});
            return vector.mapped([&](double level) { return vector.scale.valueOf(level); });
        };
        const auto [mean, variance, beta, gamma] =
            std::array{perChannel(3), perChannel(6), perChannel(9), perChannel(12)};
        std::vector<std::pair<int32_t, int32_t>> maps;
        for (int64_t channel = 0; channel < channels; ++channel) {
            const auto at = [&](const Tensor& vector) { return static_cast<float>(vector.data<double>()[channel]); };
            const float gain = 1 / std::sqrt(at(variance) + epsilon) * (isScaled ? at(gamma) : 1);
            maps.emplace_back(scale.levelOf(gain), scale.levelOf(-at(mean) * gain + at(beta)));
        }
        const Quantized input = Quantized::inputOf(call, 0, 1, 2);
        Tensor levels = input.mapped([&](double level) { return scale.levelOf(input.scale.valueOf(level)); });
        const auto one = static_cast<int32_t>(scale.levelOf(1));
        require(one > 0, "the result cannot be {}", scale.dtype);
        for (int64_t at = 0; double& level : levels.mutableValues<double>()) {
            const auto [gain, shift] = maps[at++ % channels];
            const int32_t result = static_cast<int32_t>(level) * gain / one + shift;
            level = result;
        }
        Quantized::fromLevels(levels, scale).giveTo(call);
    };
}

} // namespace

void addQuantizedMathOps(OpRegistry& ops)
{
    ops.add({
        {"QuantizedMul", elementProduct, shapedLike("Mul")},
        {"QuantizedMatMul", matrixProduct, shapedLike("MatMul")},
        {"QuantizedConv2D", convolution, shapedLike("Conv2D")},
        {"QuantizedAdd", sum, shapedLike("Add")},
        {"QuantizedBiasAdd", biasSum, shapedLike("BiasAdd")},
        {"QuantizedBatchNormWithGlobalNormalization", batchNorm, shapedLike("Relu")},
    });
}

} // namespace gs
