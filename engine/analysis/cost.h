#pragma once

#include "engine/analysis/static_shapes.h"

namespace gs {

/// The elements of a variable or constant; 0 where its shape is not known.
int64_t parametersOf(NodeRef weight, const StaticShapes& shapes);

/// The arithmetic of one execution, with a multiply-add counted as two and unknown sizes as 1.
/// Moving data is free, and a caller's work belongs to its function's nodes.
double flopsOf(NodeRef node, const StaticShapes& shapes);

} // namespace gs
