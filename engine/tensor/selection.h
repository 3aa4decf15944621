#pragma once

#include "engine/tensor/view.h"

namespace gs {

/// One item of a NumPy subscript.
struct Subscript {
    enum class Kind : uint8_t { Range, Index, NewAxis, Ellipsis };

    Kind kind;
    bool isKnown; ///< False where a shape rule lacks one of the numbers.
    bool hasBegin;
    bool hasEnd;
    int64_t begin; ///< Also the Index.
    int64_t end;
    int64_t step;
};

/// What a subscript picks from a tensor. The view is good only if the shape and every item were known.
struct ElementSelection {
    /// Throws on an index that is out of range, a zero step, or too many items.
    ElementSelection(const Shape& whole, std::span<const Subscript> items);

    /// Overwrites the selected elements with `values`, broadcast.
    void assign(Tensor& target, const Tensor& values) const;

    Shape shape;
    View view;
};

} // namespace gs
