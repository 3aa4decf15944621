#pragma once

#include "engine/tensor/tensor.h"

namespace gs {

// Tensors as TensorFlow prints them, to the letter. A negative limit shows everything.

/// As Print and Assert do: the first `limit` elements.
std::string leadingElementsText(const Tensor& tensor, int64_t limit);

/// As tf.print does: `limit` elements from both ends of each axis, a row to a line.
std::string outerElementsText(const Tensor& tensor, int64_t limit);

} // namespace gs
