#pragma once

#include "engine/ops/registry.h"

namespace gs {

/// After a node's shape rule: works out the values of small outputs that follow from what is known of the inputs,
/// by running the kernel. Shape arithmetic gives as many elements as can be known.
void foldValues(const Op& op, Inference& inference);

} // namespace gs
