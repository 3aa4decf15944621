#pragma once

#include "engine/tensor/tensor.h"

namespace gs {

/// The row-major strides of a known shape, without a heap allocation.
class Strides {
public:
    explicit Strides(const Shape& shape)
    {
        m_strides[0] = 1;
        int64_t stride = 1;
        for (int axis = shape.rank() - 1; axis >= 0; --axis) {
            m_strides[axis] = stride;
            stride *= shape[axis];
        }
    }

    int64_t operator[](int64_t axis) const { return m_strides[axis]; }

private:
    int64_t m_strides[Shape::maxRank];
};

/// A regular walk over some of a tensor's elements: a slice, a transposition, a reversal or a repetition.
/// Axes that continue one another are joined, so that copies move the longest possible runs.
class View {
public:
    struct Axis {
        int64_t size;
        int64_t stride; ///< In elements. Zero repeats, and a negative one goes backwards.
    };
    /// Axes of size 1 are dropped, so no tensor has more than this.
    static constexpr int maxAxes = 40;

    explicit View(int64_t offset = 0)
        : m_offset(offset)
    {
    }
    /// The box of that size whose first corner is at `corner`, in a tensor of shape `whole`.
    static View box(const Shape& whole, const Shape& corner, const Shape& size);

    void skip(int64_t elements) { m_offset += elements; }
    /// Add the outermost axis first.
    View& addAxis(int64_t size, int64_t stride);

    /// Sets `result` to the viewed elements, under `shape`. A single run shares the source's buffer.
    void read(Tensor& result, const Tensor& source, const Shape& shape) const;
    Tensor read(const Tensor& source, const Shape& shape) const;
    /// Overwrites the viewed elements with those of `values`, or all of them with its only one.
    void write(Tensor& target, const Tensor& values) const;

private:
    void checkFits(const Tensor& tensor) const;

    int64_t m_offset;
    int64_t m_size = 1;
    int m_rank = 0;
    Axis m_axes[maxAxes];
};

/// The shape of a transposition, in which axis i is the source's axis order[i]. Throws unless that is a permutation.
Shape permuted(const Shape& shape, std::span<const int64_t> order);
void transposeInto(Tensor& result, const Tensor& source, std::span<const int64_t> order);
Tensor withAxes(const Tensor& source, std::span<const int64_t> order);

/// Repeats the source as NumPy's broadcasting does. Throws if it does not fit.
void repeatInto(Tensor& result, const Tensor& source, const Shape& shape);
Tensor repeated(const Tensor& source, const Shape& shape);

} // namespace gs
