// Sparse and ragged tensors, whose gradients are those of their values.
#include "engine/build/gradients/rules.h"

namespace gs::build {
namespace {

Value atIndices(In g)
{
    return make("GatherNd", {g.dy(), g.x()});
}

/// Indices of lower rank are those of a vector, and one value may stand for all.
void toDense(Grad& g)
{
    const Value points = make("Reshape", {g.x(), make("Pack", {-1, sizeOf(g.x(1))})});
    const Value listed = make("GatherNd", {g.dy(), points});
    g.set(2, sumTo(listed, g.x(2)));
    if (g.wants(3))
        g.set(3, total(g.dy()) - total(listed));
}

Value reorder(In g)
{
    const Value sources = make("SparseReorder", {g.x(), positionsOf(g.x(1)), g.x(2)}).op->output(1);
    return sendBack(g.dy(1), sources, g.x(1));
}

void add(Grad& g)
{
    Operation& parts = *make("SparseAddGrad", {g.dy(1), g.x(0), g.x(3), g.y()}).op;
    g.set(1, parts.output(0));
    g.set(4, parts.output(1));
}

void multiply(Grad& g)
{
    const bool flipA = g.node().attr<bool>("adjoint_a");
    const bool flipB = g.node().attr<bool>("adjoint_b");
    const auto unflipped = [&](Value x) { return flipB ? make("Transpose", {x, Ints{1, 0}}) : x; };
    if (g.wants(3))
        g.set(3, unflipped(make("SparseTensorDenseMatMul", {g.x(0), g.x(1), g.x(2), g.dy()}, {{"adjoint_a", !flipA}})));
    if (!g.wants(1))
        return;
    const auto rowsOf = [&](Value x, int side) { return make("GatherV2", {x, make("GatherV2", {g.x(), side, 1}), 0}); };
    g.set(1, sum(rowsOf(g.dy(), flipA ? 1 : 0) * rowsOf(unflipped(g.x(3)), flipA ? 0 : 1), 1));
}

void fillEmptyRows(Grad& g)
{
    Operation& parts = *make("SparseFillEmptyRowsGrad", {g.y(3), g.dy(1)}).op;
    g.set(1, parts.output(0));
    g.set(3, parts.output(1));
}

Value raggedToDense(In g)
{
    std::vector<Operand> inputs{g.x(), positionsOf(g.x(1)), Operand(Tensor::scalar(-1))};
    for (int input = 3; input < g.inputCount(); ++input)
        inputs.emplace_back(g.x(input));
    return sendBack(g.dy(), g.sibling("RaggedTensorToTensor", inputs), g.x(1));
}

} // namespace

void addSparseRules(Rules& rules)
{
    rules.add({"SparseToDense"}, toDense);
    rules.each({"SparseReorder"}, {nullptr, reorder});
    rules.add({"SparseAdd"}, add);
    rules.each({"SparseTensorDenseAdd"}, {nullptr, atIndices, nullptr, same});
    rules.add({"SparseTensorDenseMatMul"}, multiply);
    rules.add({"SparseFillEmptyRows"}, fillEmptyRows);
    rules.each({"SparseSlice"}, {nullptr, [](In g) {
                                     return make("SparseSliceGrad", {g.dy(1), g.x(), g.x(3), g.y()});
                                 }});
    rules.each({"RaggedTensorToTensor"}, {nullptr, raggedToDense});
}

} // namespace gs::build
