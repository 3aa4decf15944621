#pragma once

#include "engine/tensor/tensor.h"

namespace gs {

/// Applies a NumPy subscript such as "0, ..., 2:10:2" (without its brackets). Throws on a wrong one.
Tensor subscript(const Tensor& tensor, std::string_view text);

/// A copy of `tensor` with that subscript's elements replaced by `value`, which is a scalar or has their shape.
Tensor withSubscript(const Tensor& tensor, std::string_view text, const Tensor& value);

} // namespace gs
