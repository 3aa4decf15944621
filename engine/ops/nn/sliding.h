#pragma once

#include "engine/ops/nn/window.h"

// Windows that keep the channels apart. `output` has the window's output shape, and the input's dtype.

namespace gs {

/// For float32 and float64. `filter` is [taps, channels, copies].
void convolveDepthwise(const Tensor& input, const Tensor& filter, const Window& window, Tensor& output);
/// For float32 and float64.
void sumWindows(const Tensor& input, const Window& window, Tensor& output);
/// For float32, float64 and int64. NaNs are passed over, and no float comes out below `least`.
void maxWindows(const Tensor& input, const Window& window, Tensor& output,
                double least = -std::numeric_limits<double>::infinity());

} // namespace gs
