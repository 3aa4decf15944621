#pragma once

#include "engine/tensor/tensor.h"

namespace gs {

/// The tensor with its last two axes swapped.
Tensor transposedMatrices(const Tensor& matrices);

} // namespace gs
