// Ops on quantized tensors that keep their scale.

#include "engine/ops/image/resampling.h"
#include "engine/ops/nn/window.h"
#include "engine/ops/quantize/quantized.h"
#include "engine/tensor/cast.h"

namespace gs {
namespace {

/// `compute` gives the values. The range is in the last two inputs.
Kernel keepingRange(std::function<Tensor(Call&)> compute)
{
    return [compute = std::move(compute)](Call& call) {
        call.out(0) = compute(call);
        for (const int end : {1, 2})
            call.out(end) = Tensor::scalar(call.in(call.inputCount() - 3 + end).item<float>());
    };
}

/// The plain op's result for the inputs before the range.
Tensor resultOf(const Kernel& plain, const Call& call)
{
    std::vector<Tensor> inputs(call.inputCount() - 2);
    for (int input = 0; input < std::ssize(inputs); ++input)
        inputs[input] = call.in(input);
    return runKernel(plain, std::move(inputs), 1, call.resources(), call.environment())[0];
}

Op sameAs(std::string_view name, std::string_view op)
{
    const auto kernel = [op](const Node& node) {
        return keepingRange(std::bind_front(resultOf, opRegistry().find(op)->kernel(node)));
    };
    return {name, kernel, shapedLike(op)};
}

Kernel rectifier(const Node& node)
{
    return keepingRange([isCapped = node.op != "QuantizedRelu"](const Call& call) {
        const Quantized input = Quantized::inputOf(call, 0, 1, 2);
        const double low = input.scale.levelOf(0);
        const double high = isCapped ? input.scale.levelOf(6) : std::numeric_limits<double>::infinity();
        return Quantized::fromLevels(input.mapped([=](double level) { return std::min(std::max(level, low), high); }),
                                     input.scale)
            .values;
    });
}

/// Means are rounded towards zero.
Kernel averagePool(const Node& node)
{
    const WindowSpec spec(node);
    return keepingRange(
        [spec, sizes = spec.spatial(node.attr<std::vector<int64_t>>("ksize"), "ksize")](const Call& call) {
            const Tensor input = cast(call.in(0), DType::Int64);
            const Window window = spec.over(input.shape(), sizes);
            const int64_t channels = window.channels;
            Tensor means = Tensor::zeros(DType::Int64, window.outputShape(channels));
            for (int64_t first = 0; first < means.size(); first += channels) {
                const std::span<int64_t> sums = means.mutableValues<int64_t>().subspan(first, channels);
                int64_t taps = 0;
                window.forEachTap(first / channels, [&](int64_t, int64_t source) {
                    std::transform(sums.begin(), sums.end(), input.data<int64_t>() + source * channels, sums.begin(),
                                   std::plus());
                    ++taps;
                });
                for (int64_t& sum : sums)
                    sum /= std::max<int64_t>(taps, 1);
            }
            return cast(means, call.in(0).dtype());
        });
}

/// In fixed point, where `one` is the weight of a whole pixel.
Tensor resizedLevels(const Tensor& levels, const Sampling& down, const Sampling& across, int64_t one)
{
    const int64_t channels = levels.dim(3);
    Tensor result(DType::Int64, {levels.dim(0), down.output, across.output, channels});
    auto* next = result.mutableData<int64_t>();
    const auto weightOf = [&](const Between& point) {
        return static_cast<int64_t>(point.share * static_cast<float>(one));
    };
    for (int64_t pixel = 0; pixel * channels < result.size(); ++pixel) {
        const int64_t line = pixel / across.output;
        const Between y = between(down.position(line % down.output), down.input);
        const Between x = between(across.position(pixel % across.output), across.input);
        for (int64_t channel = 0; channel < channels; ++channel) {
            const auto along = [&](int64_t row) {
                const int64_t* values = levels.data<int64_t>()
                    + (line / down.output * down.input + row) * across.input * channels + channel;
                return values[x.low * channels] * one
                    + (values[x.high * channels] - values[x.low * channels]) * weightOf(x);
            };
            *next++ = (along(y.low) + (along(y.high) - along(y.low)) / one * weightOf(y) + one / 2) / one;
        }
    }
    return result;
}

Kernel bilinear(const Node& node)
{
    const auto dtype = node.attr<DType>("T");
    if (isFloat(dtype))
        return sameAs(node.op, "ResizeBilinear").kernel(node);
    return keepingRange([dtype, alignsCorners = node.attr<bool>("align_corners"),
                         usesCentres = node.attr<bool>("half_pixel_centers")](const Call& call) {
        const Shape from = call.in(0).shape().withRank(4);
        const Shape to = Operands(call).asShape(1).withRank(2);
        require(std::min({from[1], from[2], to[0], to[1]}) > 0, "cannot resize images of shape {} to {}", from, to);
        const int64_t one = dtype == DType::QUInt8 ? 1 << 7 : 1 << 30;
        return cast(resizedLevels(cast(call.in(0), DType::Int64), {from[1], to[0], alignsCorners, usesCentres},
                                  {from[2], to[1], alignsCorners, usesCentres}, one),
                    dtype);
    });
}

} // namespace

void addQuantizedLayerOps(OpRegistry& ops)
{
    ops.add({
        sameAs("QuantizedReshape", "Reshape"),
        sameAs("QuantizedMaxPool", "MaxPool"),
        {"QuantizedAvgPool", averagePool, shapedLike("MaxPool")},
        {"QuantizedRelu", rectifier, shapedLike("Relu")},
        {"QuantizedReluX", {}, shapedLike("Relu")},
        {"QuantizedResizeBilinear", bilinear, shapedLike("ResizeBilinear")},
    });
    ops.alias("QuantizedRelu", {"QuantizedRelu6"});
}

} // namespace gs
