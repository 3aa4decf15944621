#pragma once

#include "engine/ops/array/combine.h"
#include "engine/ops/array/operands.h"

namespace gs {

/// Sets `result` to the slices at `indices` along an axis, under `shape`. The first `batchAxes` axes each have their
/// own share of the indices. Throws on an index that is out of range.
void takeSlices(Tensor& result, const Tensor& source, int axis, const Ints& indices, const Shape& shape,
                int batchAxes = 0);
/// The same for a vector of indices.
Tensor slicesAt(const Tensor& source, int axis, const Ints& indices);

/// Combines each row of `updates`, or its only element, into the row of `target` that `rows` names, in order.
/// Negative rows are skipped. It checks everything before it changes anything.
void combineRows(Tensor& target, const Ints& rows, int64_t rowSize, const Tensor& updates, Combine how);

/// For each index tuple along the last axis of `indices`, the number of the slice of `shape` that it names.
/// A tuple that is out of range throws, or gives -1 with `ignoreBad`.
std::vector<int64_t> rowsOfTuples(const Tensor& indices, const Shape& shape, bool ignoreBad = false);
/// The shape of all the slices that such tuples name.
Shape shapeAtTuples(const Shape& indices, const Shape& whole);
/// What is left of the data's shape after that of its indices, with which it must start.
Shape shapeAfterIndices(const Shape& data, const Shape& indices);
/// From the attribute bad_indices_policy.
bool ignoresBadIndices(const Node& node);

/// Makes `result` the parts, side by side along an axis of `shape`, which they must fill.
void joinInto(Tensor& result, const Shape& shape, int axis, int64_t count,
              const std::function<const Tensor&(int64_t)>& part);
/// Along axis 0.
Tensor joined(const Tensor& first, const Tensor& second);

/// For each row of a tensor, the position of the first row that equals it. No NaN equals another.
std::vector<int64_t> firstOccurrences(const Tensor& rows);

} // namespace gs
