#pragma once

#include "engine/ops/array/operands.h"

namespace gs {

/// Where each row of a ragged tensor starts among `count` values, and where the last ends. Throws unless they rise
/// from 0 and stay within the values.
inline std::vector<int64_t> checkedSplits(const Tensor& tensor, int64_t count)
{
    const std::vector<int64_t> splits = tensor.toInts();
    if (tensor.rank() != 1 || splits.empty() || splits[0] != 0 || splits.back() > count
        || !std::ranges::is_sorted(splits))
        fail("row splits must rise from 0 to at most {}, but are {}", count, Ints(splits).toString());
    return splits;
}

/// The first `count` inputs are splits, from the outermost axis in, and the next holds the values.
inline std::vector<std::vector<int64_t>> nestedSplits(const Call& call, int count)
{
    std::vector<std::vector<int64_t>> levels;
    for (int level = 0; level < count; ++level)
        levels.push_back(checkedSplits(call.in(level), call.in(level + 1).dim(0) - (level + 1 < count)));
    return levels;
}

inline std::vector<int64_t> splitsOf(std::span<const int64_t> lengths)
{
    std::vector<int64_t> splits(lengths.size() + 1);
    std::partial_sum(lengths.begin(), lengths.end(), splits.begin() + 1);
    return splits;
}

/// An axis of a dense tensor, as a ragged one whose rows are all equally long.
inline std::vector<int64_t> evenSplits(const Shape& shape, int axis)
{
    std::vector<int64_t> splits(sizeOfAxes(shape, 0, axis) + 1);
    for (int64_t row = 0; row < std::ssize(splits); ++row)
        splits[row] = row * shape[axis];
    return splits;
}

} // namespace gs
