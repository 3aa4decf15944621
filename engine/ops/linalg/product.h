#pragma once

#include "engine/tensor/tensor.h"

#include <array>

// Matrix products, for MatMul and for convolutions. Every element is summed in the order of the inner index, so the
// bits depend neither on the threads nor on what is cached. The dtype is one of WideNumbers. Offsets count elements.

namespace gs {

/// A left operand whose rows may be scattered, as the patches of an image are.
struct LeftMatrix {
    static constexpr int rowAxes = 4;
    static constexpr int64_t onlySegment[] = {0};

    /// A matrix that is stored whole, by rows or else by columns.
    static LeftMatrix dense(const std::byte* data, int64_t rows, int64_t depth, bool transposed = false)
    {
        return {data, {1, 1, 1, rows}, {0, 0, 0, transposed ? 1 : depth}, onlySegment, depth, transposed ? rows : 1};
    }
    int64_t rows() const { return rowSizes[0] * rowSizes[1] * rowSizes[2] * rowSizes[3]; }
    int64_t depth() const { return std::ssize(segments) * segmentLength; }

    const std::byte* data;
    /// Rows start at the points of this grid.
    std::array<int64_t, rowAxes> rowSizes;
    std::array<int64_t, rowAxes> rowStrides;
    /// A row is made of segments at these offsets from its start.
    std::span<const int64_t> segments;
    int64_t segmentLength;
    int64_t step; ///< Between a segment's elements.
};

struct RightMatrix {
    static RightMatrix dense(const std::byte* data, int64_t depth, int64_t columns, bool transposed = false)
    {
        return {data, depth, columns, transposed ? 1 : columns, transposed ? depth : 1};
    }

    const std::byte* data;
    int64_t depth;
    int64_t columns;
    int64_t rowStride;
    int64_t columnStride;
    const std::byte* packed = nullptr; ///< From packColumns(), if there is such a copy.
};

enum class Threads { One, All };

void multiply(DType dtype, const LeftMatrix& left, const RightMatrix& right, std::byte* result, int64_t resultStride,
              Threads threads = Threads::All);

/// The matrix in the order that multiply() reads it.
Tensor packColumns(DType dtype, const RightMatrix& matrix);

/// Keeps something that is derived from a kernel's weights, once they are seen to stay the same. Holding a tensor
/// makes its next writer copy it, so weights that keep changing are tried ever more rarely.
class WeightCache {
public:
    /// What `derive` gives for these weights, or null if it is not worth keeping yet.
    template <class Derive>
    const Tensor* find(const Tensor& weights, Derive derive)
    {
        if (!holds(weights) && shouldHold(weights)) {
            m_derived = derive();
            m_weights = weights;
        }
        return m_weights.hasValue() ? &m_derived : nullptr;
    }
    /// `matrix`, which views `weights`, with its packed copy if there is one.
    RightMatrix withPacking(const Tensor& weights, RightMatrix matrix);

private:
    bool holds(const Tensor& weights) const;
    bool shouldHold(const Tensor& weights);

    Tensor m_weights;
    Tensor m_derived;
    const std::byte* m_lastSeen = nullptr;
    int64_t m_sightings = 0;
    int64_t m_patience = 1;
};

} // namespace gs
