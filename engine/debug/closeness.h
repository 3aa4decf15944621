#pragma once

#include "engine/debug/comparison.h"

namespace gs {

/// How two tensors differ, as numpy.allclose judges floats, with NaN equal to NaN. Nothing if they are close.
std::optional<Difference> differenceOf(const Tensor& ours, const Tensor& theirs, double rtol, double atol);

} // namespace gs
