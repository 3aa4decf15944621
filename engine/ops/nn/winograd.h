#pragma once

#include "engine/ops/linalg/product.h"
#include "engine/ops/nn/window.h"

// Winograd's F(2x2, 3x3) convolution, which takes 16 products for four pixels instead of 36. Its factors are only 1
// and 1/2, so it rounds about as little as the plain sum. For float32.

namespace gs {

/// Whether it applies, and is the faster way.
bool suitsWinograd(const Window& window, const Tensor& filter);

/// False, with the output spoilt, if that is not finite: the differences would turn an infinity into a NaN.
bool convolveByWinograd(const Tensor& input, const Tensor& filter, const Window& window, WeightCache& cache,
                        Tensor& output);

} // namespace gs
