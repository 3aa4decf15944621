// Matrices that are given by a few diagonals, a row for each. Those below the main one are padded at their start, and
// those above it at their end.

#include "engine/ops/linalg/batched.h"

namespace gs {
namespace {

MatrixShapes solutionShape(const Node& node, const std::vector<Shape>& in)
{
    if (node.op == "TridiagonalSolve")
        mergeDims(in[0][0], 3);
    require(in[0][0] != 0, "there are no diagonals");
    return {Shape{mergeDims(in[0][1], in[1][0]), in[1][1]}};
}

MatrixShapes productShape(const Node&, const std::vector<Shape>& in)
{
    Shape diagonal{1, in[3][0]};
    for (int input = 0; input < 3; ++input)
        diagonal = merge(diagonal, in[input]);
    return {Shape{diagonal[1], in[3][1]}};
}

/// target's row -= factor * its other row.
template <class T>
void subtractRow(Matrix<T>& target, Eigen::Index row, T factor, Eigen::Index other)
{
    for (Eigen::Index column = 0; column < target.cols(); ++column)
        target(row, column) -= factor * target(other, column);
}

constexpr auto tridiagonalProduct = []<class T>(MatrixCall<T>& call) {
    const Matrix<T>& right = call.in[3];
    call.out[0] = right;
    for (Eigen::Index column = 0; column < right.cols(); ++column) {
        for (Eigen::Index row = 0; row < right.rows(); ++row) {
            T& sum = call.out[0](row, column) *= call.in[1](row);
            sum += row > 0 ? call.in[2](row) * right(row - 1, column) : T(0);
            sum += row + 1 < right.rows() ? call.in[0](row) * right(row + 1, column) : T(0);
        }
    }
};

/// Gaussian elimination, which leaves in each column of the result a row of the upper factor, from its diagonal on.
template <class T>
Matrix<T> eliminate(const Matrix<T>& diagonals, Matrix<T>& targets, bool pivots)
{
    const Eigen::Index side = targets.rows();
    Matrix<T> upper(3, side);
    std::array<T, 3> current{diagonals(1, 0), diagonals(0, 0), T(0)};
    for (Eigen::Index row = 0; row + 1 < side; ++row) {
        std::array<T, 3> next{diagonals(2, row + 1), diagonals(1, row + 1), diagonals(0, row + 1)};
        if (pivots && std::abs(next[0]) > std::abs(current[0])) {
            std::swap(current, next);
            targets.row(row).swap(targets.row(row + 1));
        }
        const T factor = next[0] == T(0) ? T(0) : next[0] / current[0];
        subtractRow(targets, row + 1, factor, row);
        std::ranges::copy(current, &upper(0, row));
        current = {next[1] - factor * current[1], next[2] - factor * current[2], T(0)};
    }
    std::ranges::copy(current, &upper(0, side - 1));
    return upper;
}

/// As in TensorFlow, a singular matrix gives NaNs, unless its zero pivots are to be perturbed.
constexpr auto tridiagonalSolve = []<class T>(MatrixCall<T>& call) {
    Matrix<T>& x = call.out[0] = call.in[1];
    const bool pivots = call.node.template attr<bool>("partial_pivoting");
    const bool perturbs = call.node.template attr<bool>("perturb_singular");
    require(pivots || !perturbs, "perturb_singular needs partial_pivoting");
    const Matrix<T> upper = eliminate(call.in[0], x, pivots);
    using Limits = std::numeric_limits<typename Matrix<T>::RealScalar>;
    const T nudge = perturbs
        ? std::max(Limits::epsilon() * call.in[0].cwiseAbs().maxCoeff(), Limits::min() / Limits::epsilon())
        : 0;
    for (Eigen::Index row = x.rows() - 1; row >= 0; --row) {
        const T pivot = upper(0, row) == T(0) ? nudge : upper(0, row);
        if (pivot == T(0)) {
            x.setConstant(Limits::quiet_NaN());
            return;
        }
        for (Eigen::Index distance = 1; distance < std::min<Eigen::Index>(3, x.rows() - row); ++distance)
            subtractRow(x, row, upper(distance, row), row + distance);
        x.row(row) /= pivot;
    }
};

constexpr auto bandedSolve = []<class T>(MatrixCall<T>& call) {
    const Matrix<T>& bands = call.in[0];
    const bool isLower = call.node.template attr<bool>("lower");
    const bool adjoint = call.node.template attr<bool>("adjoint");
    const auto entry = [&](Eigen::Index row, Eigen::Index column) {
        if (adjoint)
            std::swap(row, column);
        const T value = bands(row - column + (isLower ? 0 : bands.rows() - 1), row);
        return adjoint ? Eigen::numext::conj(value) : value;
    };
    Matrix<T>& x = call.out[0] = call.in[1];
    const Eigen::Index direction = isLower != adjoint ? 1 : -1;
    for (Eigen::Index done = 0; done < x.rows(); ++done) {
        const Eigen::Index row = direction > 0 ? done : x.rows() - 1 - done;
        for (Eigen::Index distance = std::min(done, bands.rows() - 1); distance > 0; --distance)
            subtractRow(x, row, entry(row, row - direction * distance), row - direction * distance);
        x.row(row) /= entry(row, row);
    }
};

} // namespace

void addBandedOps(OpRegistry& ops)
{
    ops.add({
        matrixOp("TridiagonalMatMul", productShape, tridiagonalProduct),
        matrixOp("TridiagonalSolve", solutionShape, tridiagonalSolve),
        matrixOp("BandedTriangularSolve", solutionShape, bandedSolve),
    });
}

} // namespace gs
