#pragma once

#include "engine/ops/inference.h"

namespace gs {

Fact withoutValue(const Fact& fact);

/// What holds for a tensor that may be either.
Fact either(const Fact& a, const Fact& b);

/// Applies a plain op's shape rule and folds its small values. Throws if the inputs do not fit it.
void inferOp(const Node& node, std::span<const Fact* const> inputs, std::span<Fact> outputs);

} // namespace gs
