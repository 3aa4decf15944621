#pragma once

#include "engine/tensor/tensor.h"

namespace gs {

/// Converts between numeric dtypes as TensorFlow's Cast does. The same dtype shares the buffer.
Tensor cast(const Tensor& source, DType dtype);

/// The same into `target`, whose storage is reused where it fits.
void castInto(Tensor& target, const Tensor& source, DType dtype);

} // namespace gs
