#pragma once

#include "engine/ops/math/reduction.h"
#include "engine/ops/math/simd.h"

#include <cmath>

namespace gs {

/// The integers that quantized values take.
struct Levels {
    static Levels of(DType dtype);
    /// A narrow range leaves out the lowest.
    static Levels ofBits(int64_t bits, bool isSigned, bool isNarrow);

    double steps() const { return highest - lowest; }

    double lowest;
    double highest;
};

template <class T>
struct Range {
    T min;
    T max;
};

/// The largest scale that keeps `range` within the levels, with zero at zero. It widens `range` to fill them.
template <class T>
T fitScale(const Levels& levels, Range<T>& range)
{
    const auto lowest = static_cast<T>(levels.lowest);
    const auto highest = static_cast<T>(levels.highest);
    const T fromMin = lowest * range.min > 0 ? lowest / range.min : std::numeric_limits<T>::max();
    const T fromMax = highest * range.max > 0 ? highest / range.max : std::numeric_limits<T>::max();
    if (fromMin < fromMax)
        range.max = highest * (range.min / lowest);
    else
        range.min = lowest * (range.max / highest);
    return std::min(fromMin, fromMax);
}

/// A tensor's channels along `axis`, each with a range of its own; for axis -1, the whole as one channel.
/// Throws unless `min` and `max` have a value for each.
AxisSplit channelsOf(const Shape& shape, int64_t axis, const Tensor& min, const Tensor& max);

/// Calls mapOf(channel) once for each channel, and then sets output[i] = map(input[i]).
template <class From, class To, class MapOf>
void mapChannels(const From* input, AxisSplit split, To* output, MapOf mapOf)
{
    std::vector<decltype(mapOf(0))> maps;
    for (int64_t channel = 0; channel < split.length; ++channel)
        maps.push_back(mapOf(channel));
    for (int64_t outer = 0; outer < split.outer && split.inner > 0; ++outer) {
        for (const auto map : maps) {
            GS_INDEPENDENT
            for (int64_t at = 0; at < split.inner; ++at)
                output[at] = map(input[at]);
            input += split.inner;
            output += split.inner;
        }
    }
}

} // namespace gs
