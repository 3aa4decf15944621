// Simulated quantization: floats are rounded to the values that quantizing would leave.

#include "engine/ops/array/operands.h"
#include "engine/ops/math/functions.h"
#include "engine/ops/math/widening.h"
#include "engine/ops/quantize/levels.h"

namespace gs {
namespace {

/// A range, shifted so that zero is one of its levels. The range [0, 0] gives zeros and passes every gradient.
struct Nudged {
    Nudged(float min, float max, const Levels& levels)
        : isUnset(min == 0 && max == 0)
    {
        require(min < max || isUnset, "min {} must be below max {}", min, max);
        const auto lowest = static_cast<float>(levels.lowest);
        const auto highest = static_cast<float>(levels.highest);
        if (isUnset)
            return;
        step = (max - min) / (highest - lowest);
        perStep = (highest - lowest) / (max - min);
        const float zero = std::round(std::clamp(lowest - min / step, lowest, highest));
        low = (lowest - zero) * step;
        high = (highest - zero) * step;
        stepsToZero = zero - lowest;
    }

    float operator()(float x) const
    {
        return math::floor((clamped(x, low, high) - low) * perStep - stepsToZero + 0.5F) * step;
    }

    bool isUnset;
    float step = 0;
    float perStep = 0;
    float stepsToZero = 0;
    float low = 0;
    float high = 0;
};

class FakeQuant {
public:
    explicit FakeQuant(const Node& node)
        : m_levels(Levels::ofBits(node.attr<int64_t>("num_bits"), false, node.attr<bool>("narrow_range")))
        , m_isPerChannel(node.op.find("PerChannel") != std::string_view::npos)
        , m_isGradient(node.op.ends_with("Gradient"))
    {
        const auto bits = node.attr<int64_t>("num_bits");
        require(bits >= 2 && bits <= 16, "num_bits {} must be between 2 and 16", bits);
        if (node.hasAttr("min"))
            m_fixed = {Tensor::scalar(node.attr<float>("min")), Tensor::scalar(node.attr<float>("max"))};
    }

    void infer(Inference& inference) const
    {
        const Shape shape = merge(inference.shape(0), inference.shape(m_isGradient ? 1 : 0));
        inference.set(0, shape);
        for (int output = 1; output < inference.outputCount(); ++output)
            inference.set(output, m_isPerChannel ? merge({shape[-1]}, inference.shape(2)) : Shape());
    }

    void run(Call& call) const
    {
        const Tensor& x = call.in(m_isGradient ? 1 : 0);
        const Tensor& min = m_fixed.min.hasValue() ? m_fixed.min : call.in(call.inputCount() - 2);
        const Tensor& max = m_fixed.max.hasValue() ? m_fixed.max : call.in(call.inputCount() - 1);
        const AxisSplit split = channelsOf(x.shape(), m_isPerChannel ? x.shape().axis(-1) : -1, min, max);
        std::vector<Nudged> ranges;
        for (int64_t channel = 0; channel < split.length; ++channel)
            ranges.emplace_back(min.data<float>()[channel], max.data<float>()[channel], m_levels);
        auto* result = call.allocate(0, DType::Float32, merge(call.in(0).shape(), x.shape())).mutableData<float>();
        if (m_isGradient)
            differentiate(call, ranges, m_isPerChannel ? Shape{split.length} : Shape(), result);
        else
            vectorised<round>()(x.data<float>(), split, ranges, result);
    }

private:
    static void round(const float* x, AxisSplit split, std::span<const Nudged> ranges, float* result)
    {
        mapChannels(x, split, result, [&](int64_t channel) { return ranges[channel]; });
    }

    /// The gradient of a value outside the range goes to the end that it passed.
    static void differentiate(Call& call, const std::vector<Nudged>& ranges, const Shape& rangeShape, float* result)
    {
        Range<std::vector<float>> ends{std::vector<float>(ranges.size()), std::vector<float>(ranges.size())};
        const auto* x = call.in(1).data<float>();
        size_t channel = 0;
        for (const float gradient : call.in(0).values<float>()) {
            const Nudged& range = ranges[channel];
            *result++ = range.isUnset || (*x >= range.low && *x <= range.high) ? gradient : 0;
            ends.min[channel] += !range.isUnset && *x < range.low ? gradient : 0;
            ends.max[channel] += !range.isUnset && *x > range.high ? gradient : 0;
            channel = channel + 1 < ranges.size() ? channel + 1 : 0;
            ++x;
        }
        if (call.outputCount() > 1) {
            call.out(1) = Tensor::from(ends.min, rangeShape);
            call.out(2) = Tensor::from(ends.max, rangeShape);
        }
    }

    Levels m_levels;
    bool m_isPerChannel;
    bool m_isGradient;
    Range<Tensor> m_fixed;
};

template <class T>
class RoundTrip {
public:
    explicit RoundTrip(const Node& node)
        : m_bits(node.attrOr<int64_t>("num_bits", 0))
        , m_axis(node.attrOr<int64_t>("axis", -1))
        , m_isSigned(node.attr<bool>("signed_input"))
        , m_isNarrow(m_isSigned && node.attrOr("narrow_range", false))
        , m_isGiven(node.attr<bool>("range_given"))
        , m_roundsUp(node.hasAttr("round_mode") && choiceOf(node, "round_mode", {"HALF_TO_EVEN", "HALF_UP"}) == 1)
        , m_fixed{Tensor::scalar<T>(node.attrOr("input_min", 0.0F)), Tensor::scalar<T>(node.attrOr("input_max", 0.0F))}
    {
    }

    void operator()(Call& call) const
    {
        const Tensor& x = call.in(0);
        const Levels levels =
            Levels::ofBits(call.inputCount() > 3 ? call.in(3).toInt() : m_bits, m_isSigned, m_isNarrow);
        const Range<Tensor> ranges = rangesOf(call);
        T* result = call.allocate(0, dtypeOf<T>, x.shape()).template mutableData<T>();
        mapChannels(x.data<T>(), channelsOf(x.shape(), m_axis, ranges.min, ranges.max), result, [&](int64_t channel) {
            Range<T> range{ranges.min.data<T>()[channel], ranges.max.data<T>()[channel]};
            require(!m_isGiven || range.min <= range.max, "input_min {} is above input_max {}", range.min, range.max);
            const T scale = fitScale(levels, range);
            return [=, this](T value) {
                const T scaled = (m_isGiven ? clamped(value, range.min, range.max) : value) * scale;
                return (m_roundsUp ? math::floor(scaled + T(0.5)) : std::rint(scaled)) * (1 / scale);
            };
        });
    }

private:
    Range<Tensor> rangesOf(const Call& call) const
    {
        if (m_isGiven)
            return call.inputCount() > 1 ? Range<Tensor>{call.in(1), call.in(2)} : m_fixed;
        const Tensor& x = call.in(0);
        const Shape shape{m_axis == -1 ? 1 : x.dim(m_axis)};
        AxisSet others = AxisSet().set();
        if (m_axis != -1)
            others.reset(x.shape().axis(m_axis));
        Range<Tensor> found{Tensor(x.dtype(), shape), Tensor(x.dtype(), shape)};
        reduceAxes(Reduction::Min, x, others, found.min);
        reduceAxes(Reduction::Max, x, others, found.max);
        return found;
    }

    int64_t m_bits;
    int64_t m_axis;
    bool m_isSigned;
    bool m_isNarrow;
    bool m_isGiven;
    bool m_roundsUp;
    Range<Tensor> m_fixed;
};

/// The gradient passes where the input lies within its range, and the range gets none.
template <class T>
void roundTripGradient(Call& call, int64_t axis)
{
    const Shape shape = merge(call.in(0).shape(), call.in(1).shape());
    const AxisSplit split = channelsOf(shape, axis, call.in(2), call.in(3));
    T* result = call.allocate(0, dtypeOf<T>, shape).template mutableData<T>();
    mapChannels(call.in(1).data<T>(), split, result, [&](int64_t channel) {
        return [min = call.in(2).data<T>()[channel], max = call.in(3).data<T>()[channel]](T x) {
            return T(x >= min && x <= max);
        };
    });
    for (const T gradient : call.in(0).values<T>())
        *result++ *= gradient;
    for (const int end : {1, 2})
        call.out(end) = Tensor::zeros(dtypeOf<T>, axis == -1 ? Shape() : Shape{split.length});
}

Kernel roundTripGradientKernel(const Node& node)
{
    return kernelFor<Floats>(node, [&]<class T>() {
        return [axis = node.attr<int64_t>("axis")](Call& call) { roundTripGradient<T>(call, axis); };
    });
}

void roundTripGradientShapes(Inference& inference)
{
    inference.set(0, merge(inference.shape(0), inference.shape(1)));
    const Shape range =
        merge(inference.shape(2), inference.shape(3)).withRank(inference.node().attr<int64_t>("axis") != -1);
    inference.set(1, range);
    inference.set(2, range);
}

} // namespace

void addFakeQuantizeOps(OpRegistry& ops)
{
    ops.add({
        opFrom<FakeQuant>("FakeQuantWithMinMaxArgs"),
        {"QuantizeAndDequantize", typed<RoundTrip>, shapeOfInput()},
        {"QuantizeAndDequantizeV4Grad", roundTripGradientKernel, roundTripGradientShapes},
    });
    ops.alias("FakeQuantWithMinMaxArgs",
              {"FakeQuantWithMinMaxArgsGradient", "FakeQuantWithMinMaxVars", "FakeQuantWithMinMaxVarsGradient",
               "FakeQuantWithMinMaxVarsPerChannel", "FakeQuantWithMinMaxVarsPerChannelGradient"});
    ops.alias("QuantizeAndDequantize",
              {"QuantizeAndDequantizeV2", "QuantizeAndDequantizeV3", "QuantizeAndDequantizeV4"});
}

} // namespace gs
