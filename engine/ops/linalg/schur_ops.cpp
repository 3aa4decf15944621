// What follows from the Schur form of any square matrix: its eigenvalues, square root and logarithm.

#include "engine/ops/linalg/batched.h"

#include <Eigen/Eigenvalues>

namespace gs {
namespace {

using ComplexMatrix = Matrix<Complex128>;

/// On a matrix that is not, or whose products overflow, Eigen 3.4.0 reads outside it.
bool isFinite(const ComplexMatrix& matrix)
{
    return std::isfinite(matrix.squaredNorm());
}

template <class Solver, class T>
void decompose(const Node& node, const Matrix<T>& matrix, std::vector<ComplexMatrix>& out)
{
    const bool withVectors = node.attr<bool>("compute_v");
    const Solver solver(matrix, withVectors);
    expectConverged(solver.info());
    out[0] = solver.eigenvalues().template cast<Complex128>();
    if (withVectors)
        out[1] = solver.eigenvectors().template cast<Complex128>();
}

/// Real matrices have a method of their own, which gives exact conjugate pairs.
void eigenvalues(MatrixCall<Complex128>& call)
{
    expectConverged(isFinite(call.in[0]) ? Eigen::Success : Eigen::NoConvergence);
    if (isComplex(call.node.attr<DType>("T")))
        decompose<Eigen::ComplexEigenSolver<ComplexMatrix>>(call.node, call.in[0], call.out);

    else
        decompose<Eigen::EigenSolver<Matrix<double>>, double>(call.node, call.in[0].real(), call.out);
}

/// Of an upper triangle, a column at a time.
ComplexMatrix triangleRoot(ComplexMatrix root)
{
    for (Eigen::Index column = 0; column < root.cols(); ++column) {
        root(column, column) = std::sqrt(root(column, column));
        for (Eigen::Index row = column - 1; row >= 0; --row) {
            root(row, column) /= root(row, row) + root(column, column);
            for (Eigen::Index above = 0; above < row; ++above)
                root(above, column) -= root(above, row) * root(row, column);
        }
    }
    return root;
}

/// Takes roots until the matrix is so near the identity that a short series gives its logarithm.
ComplexMatrix triangleLogarithm(ComplexMatrix triangle)
{
    constexpr int terms = 18;
    constexpr int mostRoots = 100;
    const ComplexMatrix identity = ComplexMatrix::Identity(triangle.rows(), triangle.cols());
    int roots = 0;
    for (; roots < mostRoots && (triangle - identity).norm() > 0.125; ++roots)
        triangle = triangleRoot(std::move(triangle));
    triangle -= identity;
    ComplexMatrix sum = identity / terms;
    for (int term = terms - 1; term > 0; --term)
        sum = identity / term - ComplexMatrix(triangle * sum);
    return ComplexMatrix(triangle * sum) * std::ldexp(1.0, roots);
}

/// A real matrix whose result is not real gives NaNs.
template <ComplexMatrix (*ofTriangle)(ComplexMatrix)>
void applyFunction(MatrixCall<Complex128>& call)
{
    call.out[0].setConstant(call.in[0].rows(), call.in[0].cols(), std::numeric_limits<double>::quiet_NaN());
    if (!isFinite(call.in[0]))
        return;
    const Eigen::ComplexSchur<ComplexMatrix> schur(call.in[0]);
    const ComplexMatrix result =
        ComplexMatrix(schur.matrixU() * ofTriangle(schur.matrixT())) * ComplexMatrix(schur.matrixU().adjoint());
    const bool isWronglyComplex = !isComplex(call.node.outputTypes[0]) && result.imag().norm() > 1e-6 * result.norm();
    if (schur.info() == Eigen::Success && !isWronglyComplex)
        call.out[0] = result;
}

} // namespace

void addSchurOps(OpRegistry& ops)
{
    ops.add({
        matrixOp("Eig", eigenShapes, nullptr, nullptr, eigenvalues),
        matrixOp("MatrixSquareRoot", sameSquare, nullptr, nullptr, applyFunction<triangleRoot>),
        matrixOp("MatrixLogarithm", sameSquare, nullptr, nullptr, applyFunction<triangleLogarithm>),
    });
}

} // namespace gs
