#pragma once

#include "engine/ops/array/operands.h"

namespace gs {

/// The sizes as a shape, with a -1 worked out from the input. Throws unless they hold as many elements.
Shape shapeAfterReshape(const Shape& input, const Ints& sizes);

} // namespace gs
