#pragma once

#include "engine/ops/array/operands.h"

namespace gs {

/// Values and their positions in a tensor that is otherwise empty.
struct SparseTensor {
    /// From inputs `first`, `first + step` and `first + 2 * step`. Throws unless they agree and lie within the shape.
    static SparseTensor inputOf(const Call& call, int first = 0, int step = 1);
    static SparseTensor checked(const Tensor& indices, const Tensor& values, const Shape& shape);
    /// A matrix whose rows, of these lengths, start at its left edge.
    static SparseTensor fromRows(const Tensor& values, std::span<const int64_t> lengths);

    /// The entries of one or more parts, in their order, within another shape of their rank.
    static SparseTensor fromParts(std::span<const SparseTensor> parts, const Shape& shape);

    /// Sets outputs `first`, `first + step` and, if the op has it, `first + 2 * step`.
    void giveTo(Call& call, int first = 0, int step = 1) const;

    int64_t count() const { return values.size(); }
    std::span<const int64_t> position(int64_t entry) const
    {
        return indices.values<int64_t>().subspan(entry * shape.rank(), shape.rank());
    }
    /// Adds to every position along an axis.
    void shift(int axis, int64_t amount);

    SparseTensor entriesAt(const std::vector<int64_t>& entries) const;
    /// In row-major order.
    SparseTensor sorted() const;
    /// Throws unless the entries are in row-major order, without repeats.
    void requireOrdered() const;
    /// Where the entries of each index along axis 0 start, once sorted, and then their count.
    std::vector<int64_t> rowSplits() const;

    Tensor indices; ///< int64 [count, rank].
    Tensor values;
    Shape shape;
};

/// The order that sorts the rows of an int64 matrix, keeping equal ones as they were.
std::vector<int64_t> sortingOrder(const Tensor& positions);

/// The different rows of an int64 matrix, sorted, and which of them each row is.
struct Groups {
    explicit Groups(const Tensor& positions);

    Tensor distinct;
    std::vector<int64_t> ofRow;
};

/// The three outputs from `first` on, `step` apart, are a sparse tensor of that rank, which may be unknownDim.
void setSparseShapes(const Inference& inference, int64_t rank, int first = 0, int step = 1);
void sparseMatrixShapes(Inference& inference);

} // namespace gs
