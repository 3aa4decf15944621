// Ops that give quantized tensors another scale.

#include "engine/ops/quantize/quantized.h"
#include "engine/tensor/statistics.h"
#include "engine/tensor/view.h"

namespace gs {
namespace {

/// From 32 bits to 8, with 16 bits after the point on the way.
Quantized narrowed(const Quantized& input, const Scale& scale)
{
    require(input.scale.dtype == DType::QInt32 && scale.dtype == DType::QUInt8, "cannot requantize {} as {}",
            input.scale.dtype, scale.dtype);
    constexpr int fraction = 16;
    constexpr float one = 1 << fraction;
    const float width = scale.max - scale.min;
    int64_t gain = 0;
    int64_t shift = int64_t{1} << (fraction - 1);
    if (width != 0) {
        gain = static_cast<int64_t>(255.0 * one * (input.scale.max - input.scale.min) / width);
        shift += static_cast<int64_t>((input.scale.min + input.scale.max) / 2 * static_cast<float>(255.0 / width) * one)
            - std::lround(one * (scale.min * 255.0) / width);
    }
    Tensor result(scale.dtype, input.values.shape());
    std::ranges::transform(input.values.values<int32_t>(), result.mutableData<uint8_t>(), [=](int64_t level) {
        return static_cast<uint8_t>(std::clamp<int64_t>(((level * gain >> 32) + shift) >> fraction, 0, 255));
    });
    return {result, scale};
}

/// From the lowest value, or zero, to the highest.
Range<float> usedRange(const Quantized& input)
{
    const auto levels = input.values.values<int32_t>();
    require(!levels.empty(), "a tensor of shape {} has no range", input.values.shape());
    const auto [lowest, highest] = std::ranges::minmax(levels);
    return {std::min(input.scale.valueOf(lowest), 0.0F), input.scale.valueOf(highest)};
}

void requantizationRange(Call& call)
{
    const Range<float> range = usedRange(Quantized::inputOf(call, 0, 1, 2));
    call.out(0) = Tensor::scalar(range.min);
    call.out(1) = Tensor::scalar(range.max);
}

Kernel requantize(const Node& node)
{
    return [dtype = node.outputTypes[0]](Call& call) {
        const Quantized input = Quantized::inputOf(call, 0, 1, 2);
        const bool isGiven = call.inputCount() > 3;
        const Range<float> range =
            isGiven ? Range<float>{call.in(3).item<float>(), call.in(4).item<float>()} : usedRange(input);
        require(!isGiven || (range.min <= 0 && range.min <= range.max),
                "the requested range from {} to {} must rise from 0 or less", range.min, range.max);
        narrowed(input, {dtype, range.min, range.max}).giveTo(call);
    };
}

/// The inputs are the axis, the tensors, their minima and their maxima.
int partCount(const Node& node)
{
    require(node.inputCount() > 1, "there is nothing to concatenate");
    return node.inputCount() / 3;
}

/// A node that concatenates only the values.
Node plainConcat(Node node)
{
    node.inputs.resize(1 + partCount(node));
    node.op = "Concat";
    return node;
}

Kernel concat(const Node& node)
{
    return [count = partCount(node), dtype = node.outputTypes[0],
            join = opRegistry().find("Concat")->kernel(plainConcat(node))](Call& call) {
        std::vector<Quantized> parts;
        Range<float> all{0, std::numeric_limits<float>::lowest()};
        for (int input = 1; input <= count; ++input) {
            const Scale& own =
                parts.emplace_back(Quantized::inputOf(call, input, input + count, input + 2 * count)).scale;
            all = {std::min(all.min, own.min), std::max(all.max, own.max)};
        }
        const float reach = std::max(-all.min, std::abs(all.max));
        const Scale scale = isUnsigned(storageOf(dtype)) ? Scale(dtype, all.min, all.max) : Scale(dtype, -reach, reach);
        std::vector<Tensor> inputs{call.in(0)};
        for (const Quantized& part : parts) {
            const auto rescaled = [&](double level) { return scale.roughLevelOf(part.scale.roughValueOf(level)); };
            const bool isSame = part.scale.min == scale.min && part.scale.max == scale.max;
            inputs.push_back(isSame ? part.values : Quantized::fromLevels(part.mapped(rescaled), scale).values);
        }
        Quantized{runKernel(join, std::move(inputs), 1, call.resources(), call.environment())[0], scale}.giveTo(call);
    };
}

void concatShapes(Inference& inference)
{
    const Node concat = plainConcat(inference.node());
    std::vector<const Fact*> inputs(concat.inputCount());
    for (int input = 0; input < concat.inputCount(); ++input)
        inputs[input] = &inference.in(input);
    scalarShapes(inference);
    inference.set(0, Shape::unknown());
    Inference values(concat, inputs, {&inference.out(), 1});
    opRegistry().find(concat.op)->shape(values);
}

/// Each channel of each image as float64, with a mean of 0 and a variance of 1.
Tensor standardized(const Quantized& input, float epsilon)
{
    const Shape shape = input.values.shape().withRank(4);
    const AxisSplit split{shape[0], shape[1] * shape[2], shape[3]};
    Tensor result = input.mapped([step = input.scale.step()](double level) { return level * step; });
    const Tensor source = result;
    auto* values = result.mutableData<double>();
    for (int64_t plane = 0; result.size() > 0 && plane < split.outer * split.inner; ++plane) {
        const int64_t first = plane / split.inner * split.length * split.inner + plane % split.inner;
        const Statistics moments =
            statisticsOf(View(first).addAxis(split.length, split.inner).read(source, {split.length}));
        const double deviation = std::sqrt(moments.deviation * moments.deviation + epsilon);
        for (int64_t pixel = 0; pixel < split.length; ++pixel) {
            double& value = values[first + pixel * split.inner];
            value = (value - moments.mean) / deviation;
        }
    }
    return result;
}

Kernel instanceNorm(const Node& node)
{
    return [node](Call& call) {
        const Quantized input = Quantized::inputOf(call, 0, 1, 2);
        Tensor values = standardized(input, node.attr<float>("variance_epsilon"));
        Range<float> range{node.attr<float>("given_y_min"), node.attr<float>("given_y_max")};
        if (!node.attr<bool>("output_range_given")) {
            const Statistics found = statisticsOf(values);
            range = {static_cast<float>(found.min), static_cast<float>(found.max)};
        }
        const Scale scale(input.scale.dtype, range.min,
                          std::max(range.max, range.min + node.attr<float>("min_separation")));
        for (double& value : values.mutableValues<double>())
            value = scale.roughLevelOf(static_cast<float>(value));
        Quantized::fromLevels(values, scale).giveTo(call);
    };
}

} // namespace

void addRequantizeOps(OpRegistry& ops)
{
    ops.add({
        {"RequantizationRange", always(requantizationRange), scalarShapes},
        {"Requantize", requantize, shapedLike("Relu")},
        {"QuantizedConcat", concat, concatShapes},
        {"QuantizedInstanceNorm", instanceNorm, shapedLike("Relu")},
    });
    ops.alias("Requantize", {"QuantizeDownAndShrinkRange"});
}

} // namespace gs
