// Eigenvalues of self-adjoint matrices.

#include "engine/ops/linalg/batched.h"
#include "engine/ops/linalg/rotations.h"

#include <Eigen/Eigenvalues>

namespace gs {
namespace {

constexpr auto selfAdjoint = []<class T>(MatrixCall<T>& call) {
    const bool withVectors = call.node.template attr<bool>("compute_v");
    const Eigen::SelfAdjointEigenSolver<Matrix<T>> solver(
        call.in[0], withVectors ? Eigen::ComputeEigenvectors : Eigen::EigenvaluesOnly);
    expectConverged(solver.info());
    call.out[0] = solver.eigenvalues().template cast<T>();
    if (withVectors)
        call.out[1] = solver.eigenvectors();
};

} // namespace

void addEigenvalueOps(OpRegistry& ops)
{
    ops.add(matrixOp("SelfAdjointEigV2", eigenShapes, selfAdjoint));
    ops.alias("SelfAdjointEigV2", {"BatchSelfAdjointEigV2"});
}

} // namespace gs
