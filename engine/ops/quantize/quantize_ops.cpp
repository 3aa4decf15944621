// Between floats and quantized integers.

#include "engine/ops/array/operands.h"
#include "engine/ops/quantize/levels.h"
#include "engine/tensor/cast.h"

namespace gs {
namespace {

enum class Mode { MinCombined, MinFirst, Scaled };

struct Conversion {
    explicit Conversion(const Node& node)
        : mode(static_cast<Mode>(choiceOf(node, "mode", {"MIN_COMBINED", "MIN_FIRST", "SCALED"})))
        , levels(Levels::of(node.attr<DType>("T")))
        , axis(node.attr<int64_t>("axis"))
        , dtype(node.outputTypes[0])
    {
        if (mode == Mode::Scaled && node.attr<bool>("narrow_range"))
            ++levels.lowest;
    }

    void infer(Inference& inference) const
    {
        inference.set(0, inference.shape(0));
        for (int output = 1; output < inference.outputCount(); ++output)
            inference.set(output, axis == -1 ? Shape() : merge({inference.shape(0)[axis]}, inference.shape(1)));
    }

    Mode mode;
    Levels levels;
    int64_t axis;
    DType dtype;
};

struct Quantize : Conversion {
    explicit Quantize(const Node& node)
        : Conversion(node)
        , roundsToEven(choiceOf(node, "round_mode", {"HALF_AWAY_FROM_ZERO", "HALF_TO_EVEN"}) == 1)
        , leastWidth(node.attr<float>("ensure_minimum_range"))
    {
        require(!roundsToEven || mode == Mode::Scaled, "the round_mode HALF_TO_EVEN needs the mode SCALED");
    }

    void run(Call& call) const
    {
        const Tensor& x = call.in(0);
        const AxisSplit split = channelsOf(x.shape(), axis, call.in(1), call.in(2));
        const Shape rangeShape = axis == -1 ? Shape() : Shape{split.length};
        auto* mins = call.allocate(1, DType::Float32, rangeShape).mutableData<float>();
        auto* maxes = call.allocate(2, DType::Float32, rangeShape).mutableData<float>();
        Tensor result(DType::Float64, x.shape());
        mapChannels(x.data<float>(), split, result.mutableData<double>(), [&](int64_t channel) {
            Range<float> range = widen(call.in(1).data<float>()[channel], call.in(2).data<float>()[channel]);
            const auto scale = mode == Mode::Scaled ? fitScale(levels, range)
                                                    : static_cast<float>(levels.steps() / (range.max - range.min));
            mins[channel] = range.min;
            maxes[channel] = range.max;
            return [=, this](float value) {
                return std::clamp<double>(level(value, range, scale), levels.lowest, levels.highest);
            };
        });
        castInto(call.out(), result, dtype);
    }

    /// To hold zero, and to be wide enough to tell its levels apart.
    Range<float> widen(float min, float max) const
    {
        require(min <= max, "min_range {} is above max_range {}", min, max);
        const float low = std::min(min, 0.0F);
        return {low, std::max({0.0F, max, low + std::max({1.0F, std::abs(min), std::abs(max)}) * leastWidth})};
    }

    float level(float value, Range<float> range, float scale) const
    {
        const auto lowest = static_cast<float>(levels.lowest);
        if (mode == Mode::MinFirst)
            return std::round(value * scale) - (std::round(range.min * scale) - lowest);
        value = clamped(value, range.min, range.max);
        if (mode == Mode::MinCombined)
            return std::round((value - range.min) * scale + lowest);
        return roundsToEven ? std::rint(value * scale) : std::round(value * scale);
    }

    bool roundsToEven;
    float leastWidth;
};

struct Dequantize : Conversion {
    using Conversion::Conversion;

    void run(Call& call) const
    {
        Tensor result = cast(call.in(0), DType::Float32);
        vectorised<convert>()(this, &call, &result);
        castInto(call.out(), result, dtype);
    }

    static void convert(const Dequantize* self, const Call* call, Tensor* result) { self->toFloats(*call, *result); }

    void toFloats(const Call& call, Tensor& result) const
    {
        auto* values = result.mutableData<float>();
        const auto lowest = static_cast<float>(levels.lowest);
        mapChannels(values, channelsOf(result.shape(), axis, call.in(1), call.in(2)), values, [&](int64_t channel) {
            const float min = call.in(1).data<float>()[channel];
            const float max = call.in(2).data<float>()[channel];
            auto step = static_cast<float>((max - min) / levels.steps());
            float base = mode == Mode::MinFirst && min != max ? std::round(min / step) * step : min;
            float origin = lowest;
            if (mode == Mode::Scaled) {
                step = max / static_cast<float>(levels.highest);
                step = lowest < 0 ? std::max(step, min / lowest) : step;
                base = origin = 0;
            } else if (mode == Mode::MinFirst) {
                base -= std::exchange(origin, 0.0F) * step;
            }
            return [=](float level) { return std::fma(level - origin, step, base); };
        });
    }
};

} // namespace

void addQuantizeOps(OpRegistry& ops)
{
    ops.add({
        opFrom<Quantize>("QuantizeV2"),
        opFrom<Dequantize>("Dequantize"),
    });
}

} // namespace gs
