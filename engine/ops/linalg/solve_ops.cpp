// Inverses, determinants and linear systems.

#include "engine/ops/linalg/batched.h"

#include <Eigen/Cholesky>
#include <Eigen/LU>

namespace gs {
namespace {

MatrixShapes sameSquare(const Node&, const std::vector<Shape>& in)
{
    return {Shape{sideOf(in[0]), sideOf(in[0])}};
}

MatrixShapes scalars(const Node& node, const std::vector<Shape>& in)
{
    sideOf(in[0]);
    return MatrixShapes(node.outputCount(), Shape());
}

MatrixShapes solutionShape(const Node&, const std::vector<Shape>& in)
{
    return {Shape{mergeDims(sideOf(in[0]), in[1][0]), in[1][1]}};
}

MatrixShapes luShapes(const Node& node, const std::vector<Shape>& in)
{
    return {sameSquare(node, in)[0], Shape{sideOf(in[0])}};
}

template <class T>
Eigen::PartialPivLU<Matrix<T>> invertibleFactors(MatrixCall<T>& call)
{
    if (call.node.attrOr("adjoint", false))
        call.in[0].adjointInPlace();
    Eigen::PartialPivLU<Matrix<T>> factors(call.in[0]);
    expectInvertible(factors.matrixLU());
    return factors;
}

constexpr auto solve = []<class T>(MatrixCall<T>& call) {
    const Eigen::Index side = call.in[0].rows();
    const Matrix<T> targets = call.in.size() > 1 ? std::move(call.in[1]) : Matrix<T>(Matrix<T>::Identity(side, side));
    call.out[0] = invertibleFactors(call).solve(targets);
};

constexpr auto lu = []<class T>(MatrixCall<T>& call) {
    const auto factors = invertibleFactors(call);
    const Eigen::PermutationMatrix<Eigen::Dynamic> order = factors.permutationP().transpose();
    call.out = {factors.matrixLU(), order.indices().template cast<double>().template cast<T>()};
};

/// Gives the determinant, or its sign and the logarithm of its magnitude.
constexpr auto determinant = []<class T>(MatrixCall<T>& call) {
    T sign = 1;
    T product = 1;
    double logarithm = 0;
    if (call.in[0].size() > 0) {
        const Eigen::PartialPivLU<Matrix<T>> factors(call.in[0]);
        product = sign = static_cast<double>(factors.permutationP().determinant());
        for (const T pivot : factors.matrixLU().diagonal()) {
            product *= pivot;
            sign *= pivot == T(0) ? T(0) : pivot / std::abs(pivot);
            logarithm += std::log(std::abs(pivot));
        }
    }
    call.out.back() = Matrix<T>::Constant(1, 1, logarithm);
    call.out.front() = Matrix<T>::Constant(1, 1, call.out.size() == 1 ? product : sign);
};

constexpr auto triangularSolve = []<class T>(MatrixCall<T>& call) {
    const bool adjoint = call.node.template attr<bool>("adjoint");
    Matrix<T>& matrix = call.in[0];
    if (adjoint)
        matrix.adjointInPlace();
    call.out[0] = call.in[1];
    if (call.node.template attr<bool>("lower") != adjoint)
        matrix.template triangularView<Eigen::Lower>().solveInPlace(call.out[0]);
    else
        matrix.template triangularView<Eigen::Upper>().solveInPlace(call.out[0]);
};

/// As in TensorFlow, a matrix that is not positive definite gives NaNs.
constexpr auto cholesky = []<class T>(MatrixCall<T>& call) {
    const Eigen::LLT<Matrix<T>> factors(call.in[0]);
    call.out[0] = factors.matrixLLT();
    if (factors.info() != Eigen::Success)
        call.out[0].setConstant(std::numeric_limits<double>::quiet_NaN());
    call.out[0].template triangularView<Eigen::StrictlyUpper>().setZero();
};

} // namespace

void addSolveOps(OpRegistry& ops)
{
    ops.add({
        matrixOp("MatrixInverse", sameSquare, solve),
        matrixOp("MatrixSolve", solutionShape, solve),
        matrixOp("MatrixTriangularSolve", solutionShape, triangularSolve),
        matrixOp("MatrixDeterminant", scalars, determinant),
        matrixOp("Lu", luShapes, lu),
        matrixOp("Cholesky", sameSquare, cholesky),
    });
    ops.alias("MatrixInverse", {"BatchMatrixInverse"});
    ops.alias("MatrixSolve", {"BatchMatrixSolve"});
    ops.alias("MatrixTriangularSolve", {"BatchMatrixTriangularSolve"});
    ops.alias("MatrixDeterminant", {"BatchMatrixDeterminant", "LogMatrixDeterminant"});
    ops.alias("Cholesky", {"BatchCholesky"});
}

} // namespace gs
