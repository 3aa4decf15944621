#pragma once

#include "engine/ops/math/elementwise.h"

namespace gs {

/// A vectorised loop that gives what cast() does, for the pairs of dtypes that are common.
std::optional<UnaryLoop> castLoop(DType from, DType to);
std::optional<UnaryLoop> halfCastLoop(DType from, DType to);

/// castInto(), by such a loop if there is one.
void castQuickly(Tensor& target, const Tensor& source, DType dtype);

} // namespace gs
