// Ops that pick slices by index, from a tensor or a variable, and those that deal slices out and merge them again.

#include "engine/ops/array/rows.h"
#include "engine/ops/state/variables.h"

namespace gs {
namespace {

/// Input 0, which the Resource forms read from a variable.
struct Source {
    explicit Source(const Node& node)
        : isVariable(node.op.starts_with("Resource"))
    {
    }

    Shape shapeIn(const Operands& in) const { return isVariable ? in.variableShape(0) : in.shape(0); }
    const Tensor& valueIn(const Call& call) const { return isVariable ? readVariable(call) : call.in(0); }

    bool isVariable;
};

struct Gather : Source {
    explicit Gather(const Node& node)
        : Source(node)
        , batchDims(node.attrOr<int64_t>("batch_dims", 0))
    {
    }

    int batchAxes(const Shape& indices) const
    {
        require(batchDims >= -indices.rank() && batchDims <= indices.rank(),
                "batch_dims {} is out of range for indices of shape {}", batchDims, indices);
        return static_cast<int>(batchDims < 0 ? batchDims + indices.rank() : batchDims);
    }

    std::optional<int64_t> axisIn(const Operands& in) const
    {
        return in.count() > 2 ? in.toInt(2) : batchAxes(in.shape(1));
    }

    Shape shape(const Operands& in) const
    {
        const Shape params = shapeIn(in);
        const Shape& indices = in.shape(1);
        if (!params.hasRank() || !indices.hasRank())
            return Shape::unknown();
        const int batch = batchAxes(indices);
        const std::optional<int64_t> given = axisIn(in);
        if (!given)
            return Shape::ofRank(params.rank() + indices.rank() - 1 - batch);
        const int axis = params.axis(*given);
        require(axis >= batch, "axis {} is one of the {} batch axes", axis, batch);
        const Shape outer = batch == 0
            ? params.slice(0, axis)
            : merge(params.slice(0, batch), indices.slice(0, batch)) + params.slice(batch, axis);
        return outer + indices.slice(batch) + params.slice(axis + 1);
    }

    void run(Call& call, const Shape& shape) const
    {
        const Tensor& params = valueIn(call);
        takeSlices(call.out(), params, params.shape().axis(*axisIn(call)), call.in(1), shape,
                   batchAxes(call.in(1).shape()));
    }

    int64_t batchDims;
};

struct GatherNd : Source {
    explicit GatherNd(const Node& node)
        : Source(node)
        , ignoresBad(ignoresBadIndices(node))
    {
    }

    Shape shape(const Operands& in) const { return shapeAtTuples(in.shape(1), shapeIn(in)); }

    void run(Call& call, const Shape& shape) const
    {
        const Tensor& params = valueIn(call);
        const int depth = static_cast<int>(call.in(1).dim(-1));
        std::vector<int64_t> rows = rowsOfTuples(call.in(1), params.shape(), ignoresBad);
        Tensor table = params.reshaped({sizeOfAxes(params.shape(), 0, depth), sizeOfAxes(params.shape(), depth)});
        if (ignoresBad && std::ranges::count(rows, -1) > 0) {
            std::ranges::replace(rows, -1, table.dim(0));
            table = joined(table, Tensor::zeros(table.dtype(), {1, table.dim(1)}));
        }
        takeSlices(call.out(), table, 0, rows, shape);
    }

    bool ignoresBad;
};

Shape partitionShape(const Operands& in)
{
    return Shape{unknownDim} + shapeAfterIndices(in.shape(0), in.shape(1));
}

void dynamicPartition(Call& call)
{
    const Ints partitions(call.in(1));
    const Tensor data = call.in(0).reshaped(partitionShape(call).with(0, partitions.size()));
    partitions.requireBelow(call.outputCount(), "partition");
    std::vector<std::vector<int64_t>> members(call.outputCount());
    for (int64_t row = 0; row < partitions.size(); ++row)
        members[partitions[row]].push_back(row);
    for (int output = 0; output < call.outputCount(); ++output)
        call.out(output) = slicesAt(data, 0, members[output]);
}

Shape stitchedShape(const Operands& in)
{
    const int count = in.count() / 2;
    require(count > 0, "there is nothing to stitch");
    Shape slice = Shape::unknown();
    int64_t length = 0;
    for (int part = 0; part < count; ++part) {
        slice = merge(slice, shapeAfterIndices(in.shape(count + part), in.shape(part)));
        const Ints indices = in.ints(part);
        if (!indices.isKnown())
            length = unknownDim;
        for (int64_t at = 0; at < indices.size() && length != unknownDim; ++at) {
            require(indices[at] >= 0, "index {} is negative", indices[at]);
            length = std::max(length, indices[at] + 1);
        }
    }
    return Shape{length} + slice;
}

void dynamicStitch(Call& call, const Shape& shape)
{
    const int count = call.inputCount() / 2;
    call.out() = Tensor::zeros(call.in(count).dtype(), shape);
    for (int part = 0; part < count; ++part)
        combineRows(call.out(), call.in(part), sizeOfAxes(shape, 1), call.in(count + part), Combine::Assign);
}

} // namespace

void addGatherOps(OpRegistry& ops)
{
    ops.add({
        opFrom<Gather>("GatherV2"),
        opFrom<GatherNd>("GatherNd"),
        {"DynamicPartition", always(dynamicPartition), ruleFrom(partitionShape)},
        shaped("DynamicStitch", stitchedShape, dynamicStitch),
    });
    ops.alias("GatherV2", {"Gather", "ResourceGather"});
    ops.alias("GatherNd", {"ResourceGatherNd"});
    ops.alias("DynamicStitch", {"ParallelDynamicStitch"});
}

} // namespace gs
