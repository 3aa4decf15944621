// MatMul and its batched forms.

#include "engine/ops/linalg/matmul.h"
#include "engine/ops/math/broadcasting.h"
#include "engine/ops/math/casting.h"
#include "engine/ops/math/conjugate.h"
#include "engine/ops/math/folding.h"

namespace gs {
namespace {

/// A panel would be nearly all padding.
template <class T>
void multiplyByVector(const T* matrix, const T* vector, int64_t depth, std::span<T> result)
{
    parallelFor(std::ssize(result), 0.1 * depth + 5, [&](int64_t begin, int64_t end) {
        for (int64_t row = begin; row < end; ++row)
            vectorised<dot<T>>()(matrix + row * depth, vector, depth, &result[row]);
    });
}

} // namespace

Shape MatrixProduct::shape(const Shape& left, const Shape& right) const
{
    require((!left.hasRank() || left.rank() >= 2) && (!right.hasRank() || right.rank() >= 2),
            "cannot multiply {} by {}: both must have at least 2 axes", left, right);
    const int64_t leftDepth = left[left.rank() - (m_transposeLeft ? 2 : 1)];
    const int64_t rightDepth = right[right.rank() - (m_transposeRight ? 1 : 2)];
    if (leftDepth != rightDepth && leftDepth != unknownDim && rightDepth != unknownDim)
        throw Error(fmt::format("cannot multiply {}{} by {}{}", left, m_transposeLeft ? " transposed" : "", right,
                                m_transposeRight ? " transposed" : ""),
                    "Make the inner sizes equal, or transpose an operand.");
    Shape result = left.rank() == 2 && right.rank() == 2 ? Shape() : broadcast(left.slice(0, -2), right.slice(0, -2));
    result.append(left[left.rank() - (m_transposeLeft ? 1 : 2)]);
    result.append(right[right.rank() - (m_transposeRight ? 2 : 1)]);
    return result;
}

void MatrixProduct::compute(const Tensor& left, const Tensor& right, Tensor& result)
{
    const DType dtype = left.dtype();
    require(dtype == right.dtype(), "cannot multiply {} by {}", dtype, right.dtype());
    result.reset(dtype, shape(left.shape(), right.shape()));
    if (result.size() == 0)
        return;
    const int64_t rows = result.dim(result.rank() - 2);
    const int64_t columns = result.dim(result.rank() - 1);
    const int64_t depth = left.dim(left.rank() - (m_transposeLeft ? 2 : 1));
    constexpr int64_t longRow = 32;
    if (right.size() == depth && depth >= longRow && !m_transposeLeft && isFloat(dtype)) {
        return dispatch<Floats>(dtype, [&]<class T>() {
            multiplyByVector(left.data<T>(), right.data<T>(), depth, result.mutableValues<T>());
        });
    }
    std::byte* target = result.mutableBytes();
    if (right.size() == depth * columns && (!m_transposeLeft || left.rank() == 2)) {
        const int64_t allRows = result.rank() == 2 ? rows : result.size() / columns;
        const auto weights = RightMatrix::dense(right.bytes(), depth, columns, m_transposeRight);
        return multiply(dtype, LeftMatrix::dense(left.bytes(), allRows, depth, m_transposeLeft),
                        m_cache.withPacking(right, weights), target, columns);
    }

    const Shape leftBatch = left.shape().slice(0, -2);
    const Shape rightBatch = right.shape().slice(0, -2);
    const Broadcast<2> batches(result.shape().slice(0, -2), {&leftBatch, &rightBatch});
    const size_t width = elementSize(dtype);
    const bool isSingle = result.size() == rows * columns;
    batches.forEachRun(0.03 * rows * depth * columns + 50, [&](auto offsets, int64_t at, int64_t count) {
        for (const int64_t end = at + count; at < end; ++at) {
            multiply(dtype,
                     LeftMatrix::dense(left.bytes() + offsets[0] * rows * depth * width, rows, depth, m_transposeLeft),
                     RightMatrix::dense(right.bytes() + offsets[1] * depth * columns * width, depth, columns,
                                        m_transposeRight),
                     target + at * rows * columns * width, columns, isSingle ? Threads::All : Threads::One);
            offsets[0] += batches.step(0);
            offsets[1] += batches.step(1);
        }
    });
}

namespace {

bool isBatched(const Node& node)
{
    return node.op.starts_with("Batch");
}

MatrixProduct productOf(const Node& node)
{
    if (isBatched(node))
        return MatrixProduct(node.attr<bool>("adj_x"), node.attr<bool>("adj_y"));
    return MatrixProduct(node.attr<bool>("transpose_a"), node.attr<bool>("transpose_b"));
}

void expectMatrices(const Shape& left, const Shape& right)
{
    require(left.rank() == 2 && right.rank() == 2, "cannot multiply {} by {}: both must be matrices", left, right);
}

Kernel matMul(const Node& node)
{
    const DType dtype = node.outputTypes[0];
    const DType wide = widenUntil(dtype, WideNumbers::holds);
    const bool batched = isBatched(node);
    const std::array conjugated{batched && isComplex(dtype) && node.attr<bool>("adj_x"),
                                batched && isComplex(dtype) && node.attr<bool>("adj_y")};
    return [=, product = productOf(node), broadcasts = node.op != "BatchMatMul"](Call& call) mutable {
        if (!broadcasts)
            require(call.in(0).shape().slice(0, -2) == call.in(1).shape().slice(0, -2),
                    "the batch sizes of {} and {} differ", call.in(0).shape(), call.in(1).shape());
        if (!batched)
            expectMatrices(call.in(0).shape(), call.in(1).shape());
        if (call.in(0).dtype() == wide && call.in(1).dtype() == wide && dtype == wide && !isComplex(dtype))
            return product.compute(call.in(0), call.in(1), call.out());
        std::array<Tensor, 2> operands;
        for (int input = 0; input < 2; ++input) {
            castQuickly(operands[input], call.in(input), wide);
            if (conjugated[input])
                conjugate(operands[input]);
        }
        castQuickly(call.out(), product(operands[0], operands[1]), dtype);
    };
}

void matMulShape(Inference& inference)
{
    const auto operand = [&](int input) {
        return isBatched(inference.node()) ? inference.shape(input) : inference.shape(input).withRank(2);
    };
    Shape left = operand(0);
    Shape right = operand(1);
    if (inference.node().op == "BatchMatMul" && (left.hasRank() || right.hasRank())) {
        const Shape batch = merge(left.slice(0, -2), right.slice(0, -2));
        left = batch + Shape{left[-2], left[-1]};
        right = batch + Shape{right[-2], right[-1]};
    }
    inference.set(0, productOf(inference.node()).shape(left, right));
}

} // namespace

void addMatmulOps(OpRegistry& ops)
{
    ops.add({"MatMul", matMul, matMulShape});
    ops.alias("MatMul", {"SparseMatMul", "BatchMatMul", "BatchMatMulV2", "BatchMatMulV3"});
}

} // namespace gs
