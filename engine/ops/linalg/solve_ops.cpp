// Inverses, determinants and linear systems.

#include "engine/ops/linalg/batched.h"
#include "engine/ops/linalg/product.h"
#include "engine/tensor/parallel.h"

#include <Eigen/Cholesky>
#include <Eigen/LU>

namespace gs {
namespace {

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

    Eigen::PartialPivLU<Matrix<T>> factors(call.in[0]);
    expectInvertible(factors.matrixLU());
    return factors;
}

template <class T>
using Part = Eigen::Ref<Matrix<T>>;
template <class T>
using ConstPart = const Eigen::Ref<const Matrix<T>>&;

/// target -= left * right, by our own product, which is several times as fast as Eigen's is without AVX2.
template <class T>
void subtractProduct(Part<T> target, ConstPart<T> left, ConstPart<T> right)
{
    // That product is of matrices stored by rows, so it sees the transposes.
    const auto bytes = [](const T* data) { return reinterpret_cast<const std::byte*>(data); };
    LeftMatrix first = LeftMatrix::dense(bytes(right.data()), right.cols(), right.rows());
    first.rowStrides.back() = right.outerStride();
    Matrix<T> product(target.rows(), target.cols());
    multiply(dtypeOf<T>, first, {bytes(left.data()), left.cols(), left.rows(), left.outerStride(), 1},
             reinterpret_cast<std::byte*>(product.data()), product.rows(), Threads::One);
    target -= product;
}

/// Solves by halves, so that most of the work is in products.
template <int mode, class T>
void substitute(ConstPart<T> triangle, Part<T> targets)
{
    constexpr Eigen::Index smallSide = 16;
    const Eigen::Index side = triangle.rows();
    if (side <= smallSide)
        return triangle.template triangularView<mode>().solveInPlace(targets);
    const Eigen::Index early = side / 2;
    const Eigen::Index late = side - early;
    const Eigen::Index first = mode & Eigen::Lower ? 0 : late;
    const Eigen::Index second = mode & Eigen::Lower ? early : 0;
    substitute<mode, T>(triangle.block(first, first, early, early), targets.middleRows(first, early));
    subtractProduct<T>(targets.middleRows(second, late), triangle.block(second, first, late, early),
                       targets.middleRows(first, early));
    substitute<mode, T>(triangle.block(second, second, late, late), targets.middleRows(second, late));
}

template <int mode, class T>
void solveTriangle(const Matrix<T>& triangle, Matrix<T>& targets)
{
    parallelFor(targets.cols(), 0.02 * triangle.size(), [&](int64_t begin, int64_t end) {
        substitute<mode, T>(triangle, targets.middleCols(begin, end - begin));
    });
}

/// Gaussian elimination in place. For a few rows, Eigen's preparations take longer than the arithmetic.
template <class T>
void solveSmall(Matrix<T>& matrix, Matrix<T>& targets)
{
    const Eigen::Index side = matrix.rows();
    for (Eigen::Index step = 0; step < side; ++step) {
        T* factors = &matrix(0, step);
        const Eigen::Index pivot =
            std::max_element(factors + step, factors + side, [](T a, T b) { return std::abs(a) < std::abs(b); })
            - factors;
        std::swap(factors[step], factors[pivot]);
        for (Eigen::Index row = step + 1; row < side && factors[step] != T(0); ++row)
            factors[row] /= factors[step];
        const auto eliminate = [&](T* column) {
            std::swap(column[step], column[pivot]);
            for (Eigen::Index row = step + 1; row < side; ++row)
                column[row] -= factors[row] * column[step];
        };
        for (Eigen::Index column = step + 1; column < side; ++column)
            eliminate(&matrix(0, column));
        for (Eigen::Index column = 0; column < targets.cols(); ++column)
            eliminate(&targets(0, column));
    }
    expectInvertible(matrix);
    for (Eigen::Index step = side - 1; step >= 0; --step) {
        for (Eigen::Index column = 0; column < targets.cols(); ++column) {
            const T solved = targets(step, column) /= matrix(step, step);
            for (Eigen::Index row = 0; row < step; ++row)
                targets(row, column) -= matrix(row, step) * solved;
        }
    }
}

constexpr auto solve = []<class T>(MatrixCall<T>& call) {
    constexpr Eigen::Index fewRows = 8;
    if (call.node.template attr<bool>("adjoint"))
        call.in[0].adjointInPlace();
    if (const Eigen::Index side = call.in[0].rows(); side <= fewRows) {
        if (call.in.size() > 1)
            call.out[0].swap(call.in[1]);
        else
            call.out[0].setIdentity(side, side);
        return solveSmall(call.in[0], call.out[0]);
    }
    const auto factors = invertibleFactors(call);
    if (call.in.size() > 1)
        call.out[0] = factors.permutationP() * call.in[1];
    else
        call.out[0] = factors.permutationP();
    solveTriangle<Eigen::UnitLower>(factors.matrixLU(), call.out[0]);
    solveTriangle<Eigen::Upper>(factors.matrixLU(), call.out[0]);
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
            sign *= Eigen::internal::scalar_sign_op<T>()(pivot);
            logarithm += std::log(std::abs(pivot));
        }
    }
    // The product can leave the range on its way to a determinant that is within it.
    if (!std::isnormal(std::abs(product)))
        product = sign * static_cast<T>(std::exp(logarithm));
    call.out.back() = Matrix<T>::Constant(1, 1, logarithm);
    call.out.front() = Matrix<T>::Constant(1, 1, call.out.size() == 1 ? product : sign);
};

constexpr auto triangularSolve = []<class T>(MatrixCall<T>& call) {
    const bool adjoint = call.node.template attr<bool>("adjoint");
    Matrix<T>& matrix = call.in[0];
    if (adjoint)
        matrix.adjointInPlace();
    const bool isLower = call.node.template attr<bool>("lower") != adjoint;
    call.out[0].swap(call.in[1]);
    isLower ? solveTriangle<Eigen::Lower>(matrix, call.out[0]) : solveTriangle<Eigen::Upper>(matrix, call.out[0]);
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
