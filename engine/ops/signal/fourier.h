#pragma once

#include "engine/tensor/tensor.h"

namespace gs {

enum class Direction { Forward, Inverse };

// Discrete Fourier transforms of a tensor, in its own precision. An inverse is divided by the length.

/// Of complex numbers, along one axis.
void transformAxis(Tensor& values, int axis, Direction direction);
/// Of real rows of length n, giving the n / 2 + 1 frequencies that are not mirror images.
Tensor transformRealRows(const Tensor& rows);
/// The inverse of that.
Tensor restoreRealRows(const Tensor& frequencies, int64_t length);

} // namespace gs
