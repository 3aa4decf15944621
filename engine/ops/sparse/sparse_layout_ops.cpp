// Ops that move a sparse tensor's entries without computing with them.

#include "engine/ops/array/reshaping.h"
#include "engine/ops/array/rows.h"
#include "engine/ops/sparse/sparse_tensor.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/view.h"

namespace gs {
namespace {

struct ToDense {
    explicit ToDense(const Node& node)
        : validates(node.attr<bool>("validate_indices"))
    {
    }

    Shape shape(const Operands& in) const { return in.asShape(1); }

    void run(Call& call, const Shape& shape) const
    {
        const Tensor& given = call.in(0);
        const Tensor indices = cast(given.rank() < 2 ? given.reshaped({given.size(), 1}) : given, DType::Int64);
        const Tensor values = call.in(2).rank() == 0 ? repeated(call.in(2), {indices.dim(0)}) : call.in(2);
        const SparseTensor sparse = SparseTensor::checked(indices, values, shape);
        if (validates)
            sparse.requireOrdered();
        repeatInto(call.out(), call.in(3).reshaped({}), shape);
        combineRows(call.out(), rowsOfTuples(indices, shape), 1, values, Combine::Assign);
    }

    bool validates;
};

void reorder(Call& call)
{
    SparseTensor::inputOf(call).sorted().giveTo(call);
}

void reorderedShapes(Inference& inference)
{
    inference.set(0, inference.shape(0).withRank(2));
    inference.set(1, inference.shape(1).withRank(1));
}

void reshape(Call& call)
{
    const Shape old = Operands(call).asShape(1);
    const Shape shape = shapeAfterReshape(old, call.in(2));
    merge(call.in(0).shape(), {unknownDim, old.rank()});
    const std::vector<int64_t> offsets = rowsOfTuples(call.in(0), old);
    const Strides strides(shape);
    int64_t* next = call.allocate(0, DType::Int64, {std::ssize(offsets), shape.rank()}).mutableData<int64_t>();
    for (const int64_t offset : offsets) {
        for (int axis = 0; axis < shape.rank(); ++axis)
            *next++ = offset / strides[axis] % shape[axis];
    }
    storeInts(call.out(1), DType::Int64, shape.dims());
}

void reshapedShapes(Inference& inference)
{
    const int64_t rank = inference.shape(2).withRank(1)[0];
    inference.set(0, {inference.shape(0)[0], rank});
    inference.set(1, {rank});
}

/// The ragged form has row ids for indices, and a number of rows for a shape.
void fillEmptyRows(Call& call)
{
    const Tensor& given = call.in(0);
    const bool isRagged = given.rank() == 1;
    const SparseTensor input = SparseTensor::checked(isRagged ? given.reshaped({given.size(), 1}) : given, call.in(1),
                                                     Operands(call).asShape(2));
    const std::vector<int64_t> splits = input.rowSplits();
    const int64_t rows = input.shape[0];
    bool* isEmpty = call.allocate(2, DType::Bool, {rows}).mutableData<bool>();
    std::vector<int64_t> next{0};
    for (int64_t row = 0; row < rows; ++row) {
        isEmpty[row] = splits[row] == splits[row + 1];
        next.push_back(next.back() + splits[row + 1] - splits[row] + isEmpty[row]);
    }
    const int rank = input.shape.rank();
    Tensor indices = Tensor::zeros(DType::Int64, {next.back(), rank});
    Tensor values = repeated(call.in(3).reshaped({}), {next.back()});
    for (int64_t row = 0; row < rows; ++row)
        indices.mutableData<int64_t>()[next[row] * rank] = row;
    std::vector<int64_t> places;
    for (int64_t entry = 0; entry < input.count(); ++entry)
        places.push_back(next[input.position(entry)[0]]++);
    combineRows(indices, places, rank, input.indices, Combine::Assign);
    combineRows(values, places, 1, input.values, Combine::Assign);
    call.out(0) = isRagged ? indices.reshaped({values.size()}) : indices;
    call.out(1) = values;
    call.out(3) = Tensor::from(places);
}

void filledShapes(Inference& inference)
{
    const bool isRagged = inference.node().op.starts_with("Ragged");
    const Ints shape = Operands(inference).ints(2);
    inference.set(0, isRagged ? Shape{unknownDim} : Shape{unknownDim, std::max(shape.size(), inference.shape(0)[1])});
    inference.set(1, {unknownDim});
    inference.set(2, {shape.size() > 0 ? shape.dim(0) : unknownDim});
    inference.set(3, {mergeDims(inference.shape(0)[0], inference.shape(1)[0])});
}

void fillEmptyRowsGrad(Call& call)
{
    const Ints places(call.in(0));
    const Tensor& gradient = call.in(1);
    std::vector<int64_t> toDefault(gradient.shape().withRank(1)[0]);
    places.requireBelow(gradient.size());
    for (int64_t entry = 0; entry < places.size(); ++entry)
        toDefault[places[entry]] = -1;
    call.out(0) = slicesAt(gradient, 0, places);
    call.out(1) = Tensor::zeros(gradient.dtype(), {});
    combineRows(call.out(1), toDefault, 1, gradient, Combine::Add);
}

void fillGradShapes(Inference& inference)
{
    inference.set(0, inference.shape(0).withRank(1));
    inference.set(1, {});
}

Kernel concat(const Node& node)
{
    require(node.inputCount() > 0, "there is nothing to concatenate");
    return [given = node.attr<int64_t>("concat_dim"), count = node.inputCount() / 3](Call& call) {
        Shape shape = Operands(call).asShape(2 * count).with(given, 0);
        const int axis = shape.axis(given);
        std::vector<SparseTensor> parts;
        for (int index = 0; index < count; ++index) {
            SparseTensor& part = parts.emplace_back(SparseTensor::inputOf(call, index, count));
            const int64_t length = shape[axis] + part.shape[axis];
            require(length >= 0 && shape.with(axis, 0) == part.shape.with(axis, 0),
                    "cannot concatenate shapes {} and {} along axis {}", shape, part.shape, axis);
            part.shift(axis, shape[axis]);
            shape.set(axis, length);
        }
        SparseTensor::fromParts(parts, shape).sorted().giveTo(call);
    };
}

void concatShapes(Inference& inference)
{
    const int count = inference.inputCount() / 3;
    int64_t entries = 0;
    int64_t rank = unknownDim;
    for (int index = 0; index < count; ++index) {
        entries = addDims(entries, mergeDims(inference.shape(index)[0], inference.shape(count + index)[0]));
        rank = mergeDims(rank, mergeDims(inference.shape(index)[1], inference.shape(2 * count + index)[0]));
    }
    inference.set(0, {entries, rank});
    inference.set(1, {entries});
    inference.set(2, {rank});
}

/// The box is cut off at the tensor's edge.
SparseTensor boxOf(const SparseTensor& input, const Shape& corner, Shape size)
{
    const int rank = input.shape.rank();
    corner.withRank(rank);
    size.withRank(rank);
    std::vector<int64_t> inside;
    for (int64_t entry = 0; entry < input.count(); ++entry) {
        const std::span<const int64_t> position = input.position(entry);
        int axis = 0;
        while (axis < rank && position[axis] >= corner[axis] && position[axis] - corner[axis] < size[axis])
            ++axis;
        if (axis == rank)
            inside.push_back(entry);
    }
    SparseTensor result = input.entriesAt(inside);
    for (int axis = 0; axis < rank; ++axis) {
        result.shift(axis, -corner[axis]);
        result.shape.set(axis, std::clamp<int64_t>(input.shape[axis] - corner[axis], 0, size[axis]));
    }
    return result;
}

void slice(Call& call)
{
    boxOf(SparseTensor::inputOf(call), Operands(call).asShape(3), Operands(call).asShape(4)).giveTo(call);
}

void sliceShapes(Inference& inference)
{
    setSparseShapes(inference, inference.shape(2)[0]);
}

void split(Call& call)
{
    const SparseTensor input = SparseTensor::inputOf(call, 1);
    const int axis = input.shape.axis(call.in(0).toInt());
    const int count = call.outputCount() / 3;
    require(count > 0 && count <= input.shape[axis], "cannot split axis {} of shape {} into {} parts", axis,
            input.shape, count);
    std::vector<int64_t> starts;
    for (int part = 0; part <= count; ++part)
        starts.push_back(input.shape[axis] / count * part + std::min<int64_t>(part, input.shape[axis] % count));
    std::vector<std::vector<int64_t>> members(count);
    for (int64_t entry = 0; entry < input.count(); ++entry)
        members[std::ranges::upper_bound(starts, input.position(entry)[axis]) - starts.begin() - 1].push_back(entry);
    for (int part = 0; part < count; ++part) {
        SparseTensor result = input.entriesAt(members[part]);
        result.shift(axis, -starts[part]);
        result.shape.set(axis, starts[part + 1] - starts[part]);
        result.giveTo(call, part, count);
    }
}

void splitShapes(Inference& inference)
{
    const int count = inference.outputCount() / 3;
    for (int part = 0; part < count; ++part)
        setSparseShapes(inference, inference.shape(3)[0], part, count);
}

} // namespace

void addSparseLayoutOps(OpRegistry& ops)
{
    ops.add({
        opFrom<ToDense>("SparseToDense"),
        {"SparseReorder", always(reorder), reorderedShapes},
        {"SparseReshape", always(reshape), reshapedShapes},
        {"SparseFillEmptyRows", always(fillEmptyRows), filledShapes},
        {"SparseFillEmptyRowsGrad", always(fillEmptyRowsGrad), fillGradShapes},
        {"SparseConcat", concat, concatShapes},
        {"SparseSlice", always(slice), sliceShapes},
        {"SparseSplit", always(split), splitShapes},
    });
    ops.alias("SparseFillEmptyRows", {"RaggedFillEmptyRows"});
    ops.alias("SparseFillEmptyRowsGrad", {"RaggedFillEmptyRowsGrad"});
}

} // namespace gs
