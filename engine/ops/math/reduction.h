#pragma once

#include "engine/tensor/tensor.h"

#include <bitset>

namespace gs {

using AxisSet = std::bitset<Shape::maxRank>;

/// A shape seen as three axes, around one or more of its own.
struct AxisSplit {
    int64_t outer = 1;
    int64_t length = 1;
    int64_t inner = 1;
};

AxisSplit splitAround(const Shape& shape, int64_t axis);

enum class Reduction { Sum, Product, Max, Min };

/// Reduces the middle axis of `input`, seen as `split`, into `output`, which has its dtype and outer * inner elements.
/// The dtype is one of WideNumbers, or uint8 for bools. The order of a sum depends on `split` alone.
void reduceMiddle(Reduction reduction, const Tensor& input, const AxisSplit& split, Tensor& output);

/// The same over any axes. `output` has the input's dtype and the size of what is left.
void reduceAxes(Reduction reduction, const Tensor& input, const AxisSet& axes, Tensor& output);

} // namespace gs
