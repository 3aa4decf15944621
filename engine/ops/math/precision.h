#pragma once

#include "engine/tensor/dtype.h"

#include <limits>

namespace gs {

/// Halves are computed as float32.
constexpr DType workingType(DType dtype)
{
    return dtype == DType::Half || dtype == DType::BFloat16 ? DType::Float32 : dtype;
}

/// Of a float dtype.
constexpr double largestFinite(DType dtype)
{
    if (dtype == DType::Half || dtype == DType::BFloat16)
        return dtype == DType::Half ? 0x1.ffcp15 : 0x1.fep127;
    return dtype == DType::Float32 ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
}

} // namespace gs
