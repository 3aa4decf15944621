#pragma once

#include "engine/ops/array/operands.h"

// What TensorArrays and TensorLists have in common.

namespace gs {

/// Throws unless a list or array can have that length.
int64_t checkedLength(int64_t length);

/// Throws if that many elements are too many to hold side by side. A length alone takes no memory.
void requireJoinable(int64_t count);

/// Tensors of one shape, under a new first axis. `element` is needed in full only when there are none.
Tensor stacked(std::span<const Tensor> parts, DType dtype, const Shape& element);

/// Sets output 0 to the tensors, end to end along their first axis, and output 1 to their lengths.
void concatenateWithLengths(Call& call, std::span<const Tensor> parts, DType dtype, const Shape& rowShape);

/// The reverse: windows on `whole`, of these lengths.
std::vector<Tensor> cutByLengths(const Tensor& whole, const Ints& lengths);

/// Checks that `value` has a row for each index, and gives the length that holds them all.
int64_t lengthToScatter(const Tensor& value, const Ints& indices);

/// What the handle's Fact says of its elements' shape.
Shape elementShapeOf(const Fact& handle);

} // namespace gs
