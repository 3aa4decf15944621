#pragma once

#include "engine/ops/linalg/product.h"
#include "engine/ops/nn/window.h"

// Convolutions as matrix products. A filter is [taps..., channels of one group, output channels]. The shapes have been
// checked, no tensor is empty, and the result is allocated.

namespace gs {

void convolve(const Tensor& input, const Tensor& filter, const Window& window, WeightCache& cache, Tensor& output);

/// These add to their result.
void addInputGradient(const Tensor& filter, const Tensor& gradient, const Window& window, Tensor& result);
void addFilterGradient(const Tensor& input, const Tensor& gradient, const Window& window, Tensor& result);
void addDepthwiseInputGradient(const Tensor& filter, const Tensor& gradient, const Window& window, Tensor& result);
void addDepthwiseFilterGradient(const Tensor& input, const Tensor& gradient, const Window& window, Tensor& result);

} // namespace gs
