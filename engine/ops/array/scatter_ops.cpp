// Ops that update some slices of a variable or a tensor.

#include "engine/ops/array/rows.h"
#include "engine/ops/state/variables.h"

namespace gs {
namespace {

void requireUpdatesShape(const Tensor& updates, const Shape& expected)
{
    require(updates.shape() == expected, "the updates must have shape {}, but have shape {}", expected,
            updates.shape());
}

void scatterRows(Tensor& target, const Tensor& indices, const Tensor& updates, Combine how)
{
    if (updates.rank() > 0)
        requireUpdatesShape(updates, indices.shape() + target.shape().slice(1));
    Ints(indices).requireBelow(target.dim(0));
    combineRows(target, indices, sizeOfAxes(target.shape(), 1), updates, how);
}

void scatterTuples(Tensor& target, const Tensor& indices, const Tensor& updates, Combine how, bool ignoreBad)
{
    if (indices.size() == 0 && updates.size() == 0)
        return;
    // A plain vector of indices names rows.
    const Tensor tuples = indices.rank() == 1 ? indices.reshaped({indices.size(), 1}) : indices;
    requireUpdatesShape(updates, shapeAtTuples(tuples.shape(), target.shape()));
    const int64_t rowSize = sizeOfAxes(target.shape(), static_cast<int>(tuples.dim(-1)));
    combineRows(target, rowsOfTuples(tuples, target.shape(), ignoreBad), rowSize, updates, how);
}

KernelFactory scatterIntoVariable(Combine how)
{
    return always([how](Call& call) {
        scatterRows(editVariable(call), call.in(1), call.in(2), how);
        forwardReference(call);
    });
}

KernelFactory scatterTuplesIntoVariable(Combine how)
{
    return [how](const Node& node) -> Kernel {
        return [how, ignoreBad = ignoresBadIndices(node)](Call& call) {
            scatterTuples(editVariable(call), call.in(1), call.in(2), how, ignoreBad);
            forwardReference(call);
        };
    };
}

KernelFactory scatterTuplesIntoTensor(Combine how)
{
    return [how](const Node& node) -> Kernel {
        return [how, ignoreBad = ignoresBadIndices(node)](Call& call) {
            const Tensor& indices = call.in(1);
            const Tensor& updates = call.in(2);
            call.out() = call.take(0);
            scatterTuples(call.out(), indices, updates, how, ignoreBad);
        };
    };
}

KernelFactory scatterIntoTensor(Combine how)
{
    return always([how](Call& call) {
        Tensor result = call.in(0);
        scatterRows(result, call.in(1), call.in(2), how);
        call.out() = std::move(result);
    });
}

struct ScatterNd {
    explicit ScatterNd(const Node& node)
        : ignoreBad(ignoresBadIndices(node))
    {
    }

    Shape shape(const Operands& in) const { return in.asShape(2); }

    void run(Call& call, const Shape& shape) const
    {
        const DType dtype = call.in(1).dtype();
        call.out() = Tensor::zeros(dtype, shape);
        scatterTuples(call.out(), call.in(0), call.in(1), isNumeric(dtype) ? Combine::Add : Combine::Assign, ignoreBad);
    }

    bool ignoreBad;
};

} // namespace

void addScatterOps(OpRegistry& ops)
{
    const std::pair<std::string_view, Combine> combinations[] = {
        {"Update", Combine::Assign}, {"Add", Combine::Add}, {"Sub", Combine::Subtract}, {"Mul", Combine::Multiply},
        {"Div", Combine::Divide},    {"Min", Combine::Min}, {"Max", Combine::Max},
    };
    const std::pair<std::string_view, KernelFactory (*)(Combine)> forms[] = {
        {"Scatter", scatterIntoVariable},
        {"ResourceScatter", scatterIntoVariable},
        {"ScatterNd", scatterTuplesIntoVariable},
        {"ResourceScatterNd", scatterTuplesIntoVariable},
        {"TensorScatter", scatterTuplesIntoTensor},
        {"ScatterNdNonAliasing", scatterTuplesIntoTensor},
        {"Inplace", scatterIntoTensor},
    };
    for (const auto& [form, kernel] : forms) {
        for (const auto& [name, how] : combinations) {
            if (const auto op = knownOpName(fmt::format("{}{}", form, name)))
                ops.add({*op, kernel(how), shapeOfInput()});
        }
    }
    ops.add(opFrom<ScatterNd>("ScatterNd"));
}

} // namespace gs
