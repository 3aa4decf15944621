// QR, and least squares.

#include "engine/ops/linalg/batched.h"

#include <Eigen/QR>

namespace gs {
namespace {

MatrixShapes qrShapes(const Node& node, const std::vector<Shape>& in)
{
    const int64_t inner = node.attr<bool>("full_matrices") ? in[0][0] : shorterSide(in[0]);
    return {Shape{in[0][0], inner}, Shape{inner, in[0][1]}};
}

constexpr auto qr = []<class T>(MatrixCall<T>& call) {
    const Eigen::Index rows = call.in[0].rows();
    const Eigen::Index inner =
        call.node.template attr<bool>("full_matrices") ? rows : std::min(rows, call.in[0].cols());
    const Eigen::HouseholderQR<Matrix<T>> factors(call.in[0]);
    call.out[0].setIdentity(rows, inner);
    call.out[0].applyOnTheLeft(factors.householderQ());
    call.out[1] = factors.matrixQR().topRows(inner).template triangularView<Eigen::Upper>();
};

MatrixShapes leastSquaresShape(const Node&, const std::vector<Shape>& in)
{
    mergeDims(in[0][0], in[1][0]);
    return {Shape{in[0][1], in[1][1]}};
}

/// The regulariser, which only the fast form heeds, becomes extra rows of a tall matrix or columns of a wide one.
constexpr auto leastSquares = []<class T>(MatrixCall<T>& call) {
    Matrix<T>& matrix = call.in[0];
    const Eigen::Index rows = matrix.rows();
    const Eigen::Index columns = matrix.cols();
    if (rows == 0)
        return;
    const bool isFast = call.node.template attr<bool>("fast");
    const double ridge = isFast ? std::sqrt(std::max(0.0, std::real(call.in[2](0)))) : 0;
    if (ridge > 0) {
        const Eigen::Index extra = std::min(rows, columns);
        const bool isTall = rows >= columns;
        matrix.conservativeResizeLike(Matrix<T>::Zero(rows + (isTall ? extra : 0), columns + (isTall ? 0 : extra)));
        matrix.bottomRightCorner(extra, extra).diagonal().setConstant(ridge);
        call.in[1].conservativeResizeLike(Matrix<T>::Zero(matrix.rows(), call.in[1].cols()));
    }
    Eigen::CompleteOrthogonalDecomposition<Matrix<T>> factors;
    const DType dtype = call.node.outputTypes[0];
    if (dtype != dtypeOf<T>)
        factors.setThreshold(std::numeric_limits<float>::epsilon() * static_cast<double>(std::min(rows, columns)));
    factors.compute(matrix);
    if (isFast && factors.rank() < std::min(rows, columns))
        throw Error("the matrix lacks full rank", "Set fast to false, or give a larger l2_regularizer.");
    call.out[0] = Matrix<T>(factors.solve(call.in[1])).topRows(columns);
};

} // namespace

void addOrthogonalOps(OpRegistry& ops)
{
    ops.add(matrixOp("Qr", qrShapes, qr));
    // Finding a float32 matrix's rank needs more digits than it has.
    ops.add(matrixOp("MatrixSolveLs", leastSquaresShape, nullptr, leastSquares, leastSquares));
    ops.alias("MatrixSolveLs", {"BatchMatrixSolveLs"});
}

} // namespace gs
