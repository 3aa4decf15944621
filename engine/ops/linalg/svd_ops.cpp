// The singular value decomposition.

#include "engine/ops/linalg/batched.h"

#include <Eigen/SVD>

namespace gs {
namespace {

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

template <class Solver, class T>
void decompose(MatrixCall<T>& call)
{
    const Matrix<T>& matrix = call.in[0];
    const bool withVectors = call.node.template attr<bool>("compute_uv");
    const bool isFull = call.node.template attr<bool>("full_matrices");
    if (matrix.size() == 0 || !matrix.allFinite()) {
        const Eigen::Index count = std::min(matrix.rows(), matrix.cols());
        const double scale = count ? std::numeric_limits<double>::quiet_NaN() : 1;
        call.out = {Matrix<T>::Constant(count, 1, scale),
                    scale * Matrix<T>::Identity(matrix.rows(), isFull ? matrix.rows() : count),
                    scale * Matrix<T>::Identity(matrix.cols(), isFull ? matrix.cols() : count)};
        return;
    }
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
    ops.add(matrixOp("Svd", svdShapes, decompose<Eigen::BDCSVD<Matrix<double>>>,
                     decompose<Eigen::JacobiSVD<Matrix<Complex128>>>));
    ops.alias("Svd", {"BatchSvd"});
}

} // namespace gs
