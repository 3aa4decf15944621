#include "engine/ops/quantize/quantized.h"

#include "engine/ops/math/casting.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/parallel.h"

namespace gs {

Scale::Scale(DType dtype, float min, float max)
    : dtype(dtype)
    , min(min)
    , max(max)
    , m_levels(Levels::of(dtype))
{
    require(std::isfinite(max - min), "a quantized range cannot go from {} to {}", min, max);
}

Scale Scale::ofStep(DType dtype, float step)
{
    const Levels levels = Levels::of(dtype);
    return {dtype, step * static_cast<float>(levels.lowest), step * static_cast<float>(levels.highest)};
}

float Scale::valueOf(double level) const
{
    if (min == max)
        return min;
    const double step = (max - min) / m_levels.steps();
    return static_cast<float>(std::round(min / static_cast<float>(step)) * static_cast<float>(step)
                              + (level - m_levels.lowest) * step);
}

double Scale::unclampedLevelOf(float value) const
{
    const double count = m_levels.steps() + 1;
    const double perStep = min == max ? 0 : count / ((max - min) * (count / m_levels.steps()));
    return std::round(value * perStep) - std::round(min * perStep) + m_levels.lowest;
}

float Scale::roughValueOf(double level) const
{
    const auto step = static_cast<float>((max - min) / m_levels.steps());
    const float base = min == max ? min : std::round(min / step) * step;
    return std::fma(static_cast<float>(level), step, base - static_cast<float>(m_levels.lowest) * step);
}

double Scale::roughLevelOf(float value) const
{
    constexpr double highestInInt32 = 0x1.fffffep30;
    const auto perStep = static_cast<float>(min == max ? 0 : m_levels.steps() / (max - min));
    return std::min(
        clamped(std::round(value * perStep) - (std::round(min * perStep) - static_cast<float>(m_levels.lowest))),
        highestInInt32);
}

Quantized Quantized::inputOf(const Call& call, int values, int min, int max)
{
    return {call.in(values), {call.in(values).dtype(), call.in(min).item<float>(), call.in(max).item<float>()}};
}

Quantized Quantized::fromLevels(const Tensor& levels, const Scale& scale)
{
    Tensor whole;
    Tensor stored;
    castQuickly(whole, levels, DType::Int64);
    castQuickly(stored, whole, storageOf(scale.dtype));
    return {stored.reinterpreted(scale.dtype, stored.shape()), scale};
}

Tensor Quantized::mapped(const std::function<double(double)>& map) const
{
    constexpr int byteLevels = 256;
    if (values.dtype() == DType::QUInt8 && values.size() > byteLevels) {
        std::array<double, byteLevels> table;
        for (int level = 0; level < byteLevels; ++level)
            table[level] = map(level);
        Tensor result(DType::Float64, values.shape());
        std::ranges::transform(values.values<uint8_t>(), result.mutableData<double>(),
                               [&](uint8_t level) { return table[level]; });
        return result;
    }
    Tensor result = cast(values, DType::Float64);
    auto* levels = result.mutableData<double>();
    parallelFor(result.size(), 5, [&](int64_t begin, int64_t end) {
        std::transform(levels + begin, levels + end, levels + begin, std::cref(map));
    });
    return result;
}

void Quantized::giveTo(Call& call) const
{
    call.out(0) = values;
    call.out(1) = Tensor::scalar(scale.min);
    call.out(2) = Tensor::scalar(scale.max);
}

ShapeRule shapedLike(std::string_view op)
{
    return [op](Inference& inference) {
        opRegistry().find(op)->shape(inference);
        for (int output = 1; output < inference.outputCount(); ++output)
            inference.set(output, {});
    };
}

} // namespace gs
