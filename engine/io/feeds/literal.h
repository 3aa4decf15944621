#pragma once

#include "engine/tensor/tensor.h"

namespace gs {

/// A number, a quoted string or a nested list, as Python, JSON or NumPy print them. The result has the widest dtype of
/// its kind: bool, int64 (uint64 where needed), float64, complex128 or string. Throws on anything else.
Tensor parseLiteral(std::string_view text);

} // namespace gs
