#pragma once

#include "engine/ops/registry.h"

#include <Eigen/Core>

// Linear algebra on each matrix of a batch. Eigen's decompositions are slow to compile, so halves are computed as
// float32 and complex64 as complex128, and rounded to the node's dtypes.

namespace gs {

template <class T>
using Matrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;

/// One matrix from each input, and the results: a vector is a column, and a scalar is 1 by 1.
template <class T>
struct MatrixCall {
    const Node& node;
    std::vector<Matrix<T>> in;
    std::vector<Matrix<T>> out;
};

/// The shapes of the results, from those of one matrix from each input. A result that the attributes do not ask for
/// has no shape.
using MatrixShapes = std::vector<std::optional<Shape>>;
using MatrixShapeRule = MatrixShapes (*)(const Node&, const std::vector<Shape>&);

/// Without `single`, float32 is computed as float64. Without `real` too, everything is computed as complex128.
Op matrixOp(std::string_view name, MatrixShapeRule shapes, void (*single)(MatrixCall<float>&),
            void (*real)(MatrixCall<double>&), void (*complex)(MatrixCall<Complex128>&));

/// For a generic lambda that serves every type.
template <class Function>
Op matrixOp(std::string_view name, MatrixShapeRule shapes, Function function)
{
    return matrixOp(name, shapes, function, function, function);
}

/// The size of a matrix that must be square.
int64_t sideOf(const Shape& matrix);
/// The smaller of a matrix's sizes.
int64_t shorterSide(const Shape& matrix);

/// The rule of an op that makes one square matrix of another.
MatrixShapes sameSquare(const Node& node, const std::vector<Shape>& in);
/// The rule of one that gives eigenvalues and, with compute_v, eigenvectors.
MatrixShapes eigenShapes(const Node& node, const std::vector<Shape>& in);

void expectConverged(Eigen::ComputationInfo outcome);

/// Throws if the diagonal of a triangular factor holds a zero.
template <class T>
void expectInvertible(const Matrix<T>& factor)
{
    if ((factor.diagonal().array() == T(0)).any())
        throw Error("the matrix is not invertible", "Add a small multiple of the identity to it.");
}

} // namespace gs
