// The singular value decomposition.

#include "engine/ops/linalg/batched.h"
#include "engine/ops/linalg/rotations.h"

#include <Eigen/SVD>

namespace gs {
namespace {

/// With fewer columns, Eigen's divide and conquer hands over to Jacobi's method.
constexpr Eigen::Index leastForDivision = 16;

MatrixShapes svdShapes(const Node& node, const std::vector<Shape>& in)
{
    const int64_t count = shorterSide(in[0]);
    MatrixShapes shapes{Shape{count}};
    for (const int64_t side : in[0]) {
        const Shape vectors{side, node.attr<bool>("full_matrices") ? side : count};
        shapes.push_back(node.attr<bool>("compute_uv") ? std::optional(vectors) : std::nullopt);
    }
    return shapes;
}

/// As in TensorFlow's Eigen, a long matrix is first reduced to a triangle. That is quicker, and decides the signs.
template <class Solver, class T>
void decomposeLong(MatrixCall<T>& call, bool withVectors, bool isFull)
{
    const bool isWide = call.in[0].cols() > call.in[0].rows();
    const Eigen::HouseholderQR<Matrix<T>> factors(isWide ? Matrix<T>(call.in[0].adjoint()) : call.in[0]);
    const Eigen::Index rows = factors.rows();
    const Eigen::Index side = factors.cols();
    // Zeros keep a small triangle from going to Jacobi's method.
    Matrix<T> padded = Matrix<T>::Zero(side, std::max(side, leastForDivision));
    const Matrix<T> triangle = factors.matrixQR().topRows(side).template triangularView<Eigen::Upper>();
    const bool isPadded = padded.cols() > side;
    padded.leftCols(side) = isPadded ? Matrix<T>(triangle.adjoint()) : triangle;
    const Solver solver(padded, withVectors ? Eigen::ComputeThinU | Eigen::ComputeThinV : 0);
    call.out[0] = solver.singularValues().template cast<T>();
    if (!withVectors)
        return;
    Matrix<T> longer = Matrix<T>::Identity(rows, isFull ? rows : side);
    longer.topLeftCorner(side, side) = (isPadded ? solver.matrixV() : solver.matrixU()).topRows(side);
    longer.applyOnTheLeft(factors.householderQ());
    call.out[isWide ? 2 : 1] = longer;
    call.out[isWide ? 1 : 2] = isPadded ? solver.matrixU() : solver.matrixV();
}

template <class Solver, class T>
void decompose(MatrixCall<T>& call)
{
    const Matrix<T>& matrix = call.in[0];
    const bool withVectors = call.node.template attr<bool>("compute_uv");
    const bool isFull = call.node.template attr<bool>("full_matrices");
    if (matrix.size() == 0 || !matrix.allFinite()) {
        const Eigen::Index count = std::min(matrix.rows(), matrix.cols());
        const T scale = count ? std::numeric_limits<float>::quiet_NaN() : 1;
        call.out = {Matrix<T>::Constant(count, 1, scale),
                    scale * Matrix<T>::Identity(matrix.rows(), isFull ? matrix.rows() : count),
                    scale * Matrix<T>::Identity(matrix.cols(), isFull ? matrix.cols() : count)};
        return;
    }
    constexpr Eigen::Index longAspect = 4;
    const auto [shorter, longer] = std::minmax({matrix.rows(), matrix.cols()});
    if (matrix.cols() >= leastForDivision && longer / longAspect > shorter)
        return decomposeLong<Solver>(call, withVectors, isFull);
    const int vectors = isFull ? Eigen::ComputeFullU | Eigen::ComputeFullV : Eigen::ComputeThinU | Eigen::ComputeThinV;
    const Solver solver(matrix, withVectors ? vectors : 0);
    call.out[0] = solver.singularValues().template cast<T>();
    if (withVectors) {
        call.out[1] = solver.matrixU();
        call.out[2] = solver.matrixV();
    }
}

} // namespace

void addSvdOps(OpRegistry& ops)
{
    // Divide and conquer is faster on large matrices, but too slow to compile for the rare complex ones as well.
    ops.add(matrixOp("Svd", svdShapes, decompose<Eigen::BDCSVD<Matrix<float>>>,
                     decompose<Eigen::BDCSVD<Matrix<double>>>, decompose<Eigen::JacobiSVD<Matrix<Complex128>>>));
    ops.alias("Svd", {"BatchSvd"});
}

} // namespace gs
