#pragma once

#include "engine/tensor/tensor.h"

namespace gs {

/// How many of start, start + delta... come before the limit. It is 0 where delta points away from the limit.
template <class T>
int64_t stepsBetween(T start, T limit, T delta)
{
    require(delta != 0, "the step of a range cannot be 0");
    if (delta > 0 ? start >= limit : start <= limit)
        return 0;
    double steps = 0;
    if constexpr (std::is_integral_v<T>) {
        const auto distance = [](T from, T to) { return static_cast<uint64_t>(to) - static_cast<uint64_t>(from); };
        const uint64_t span = delta > 0 ? distance(start, limit) : distance(limit, start);
        steps = static_cast<double>((span - 1) / (delta > 0 ? distance(0, delta) : distance(delta, 0)) + 1);
    } else {
        steps = std::ceil(std::abs((limit - start) / delta));
    }
    require(steps <= maxTensorBytes, "the range from {} to {} by {} is too long", start, limit, delta);
    return static_cast<int64_t>(steps);
}

} // namespace gs
