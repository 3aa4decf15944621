#pragma once

#include "engine/ops/linalg/product.h"

namespace gs {

/// Multiplies the matrices in the last two axes of its operands, and broadcasts the other axes.
class MatrixProduct {
public:
    explicit MatrixProduct(bool transposeLeft = false, bool transposeRight = false)
        : m_transposeLeft(transposeLeft)
        , m_transposeRight(transposeRight)
    {
    }

    Shape shape(const Shape& left, const Shape& right) const;
    /// Both operands have one dtype of WideNumbers.
    void compute(const Tensor& left, const Tensor& right, Tensor& result);
    Tensor operator()(const Tensor& left, const Tensor& right)
    {
        Tensor result;
        compute(left, right, result);
        return result;
    }

private:
    bool m_transposeLeft;
    bool m_transposeRight;
    WeightCache m_cache;
};

} // namespace gs
