// A sparse tensor, or each of its rows, as three strings or variants: the indices, the values and the shape.

#include "engine/ops/files/serializing.h"
#include "engine/ops/sparse/packed.h"
#include "engine/ops/sparse/sparse_tensor.h"
#include "engine/tensor/view.h"

namespace gs {
namespace {

constexpr int64_t partCount = 3;

void pack(const SparseTensor& sparse, Tensor& result, int64_t row)
{
    int64_t at = row * partCount;
    for (const Tensor& part : {sparse.indices, sparse.values, Tensor::fromInts(sparse.shape.dims())}) {
        if (result.dtype() == DType::String)
            result.mutableData<std::string>()[at++] = serialized(part);
        else
            result.mutableData<Variant>()[at++] = Packed::of(part);
    }
}

SparseTensor unpacked(const Tensor& packed, int64_t row)
{
    const auto part = [&](int64_t at) {
        at += row * partCount;
        return packed.dtype() == DType::String ? deserialized(packed.data<std::string>()[at])
                                               : Packed::in(packed.data<Variant>()[at]).values();
    };
    const Shape shape = part(2).toInts();
    require(shape.isKnown(), "a sparse tensor cannot have the shape {}", shape);
    return SparseTensor::checked(part(0), part(1), shape);
}

struct Serialize {
    explicit Serialize(const Node& node)
        : dtype(node.outputTypes[0])
        , isByRows(node.op == "SerializeManySparse")
    {
    }

    Shape shape(const Operands& in) const { return isByRows ? Shape{in.asShape(2)[0], partCount} : Shape{partCount}; }

    void run(Call& call, const Shape& shape) const
    {
        const SparseTensor input = SparseTensor::inputOf(call);
        Tensor& result = call.allocate(0, dtype, shape);
        if (!isByRows)
            return pack(input, result, 0);
        requireRankAtLeast(input.shape, 2);
        input.requireOrdered();
        const std::vector<int64_t> splits = input.rowSplits();
        for (int64_t row = 0; row < shape[0]; ++row) {
            const Shape size{splits[row + 1] - splits[row], input.shape.rank() - 1};
            pack({View::box(input.indices.shape(), {splits[row], 1}, size).read(input.indices, size),
                  input.values.window(splits[row], {size[0]}), input.shape.slice(1)},
                 result, row);
        }
    }

    DType dtype;
    bool isByRows;
};

/// The same entries, at that flat position of new leading axes.
SparseTensor withinBatch(const SparseTensor& part, const Shape& batch, int64_t position)
{
    const Shape shape = batch + part.shape;
    Tensor indices = Tensor::zeros(DType::Int64, {part.count(), shape.rank()});
    View::box(indices.shape(), {0, batch.rank()}, part.indices.shape()).write(indices, part.indices);
    SparseTensor result{indices, part.values, shape};
    for (int axis = batch.rank() - 1; axis >= 0; position /= batch[axis--])
        result.shift(axis, position % batch[axis]);
    return result;
}

struct Deserialize {
    explicit Deserialize(const Node& node)
        : dtype(node.attr<DType>("dtype"))
    {
    }

    static void infer(Inference& inference) { setSparseShapes(inference, unknownDim); }

    void run(Call& call) const
    {
        const Tensor& packed = call.in(0);
        require(packed.dim(-1) == partCount && packed.size() > 0, "shape {} holds no serialized sparse tensors",
                packed.shape());
        std::vector<SparseTensor> parts;
        Shape bounds;
        for (int64_t row = 0; row < packed.size() / partCount; ++row) {
            const SparseTensor& part =
                parts.emplace_back(withinBatch(unpacked(packed, row), packed.shape().slice(0, -1), row));
            require(part.values.dtype() == dtype, "a sparse tensor holds {}, but is read as {}", part.values.dtype(),
                    dtype);
            bounds = row == 0 ? part.shape : bounds.withRank(part.shape.rank());
            for (int axis = 0; axis < bounds.rank(); ++axis)
                bounds.set(axis, std::max(bounds[axis], part.shape[axis]));
        }
        SparseTensor::fromParts(parts, bounds).giveTo(call);
    }

    DType dtype;
};

} // namespace

void addSparseSerializingOps(OpRegistry& ops)
{
    ops.add({opFrom<Serialize>("SerializeSparse"), opFrom<Deserialize>("DeserializeSparse")});
    ops.alias("SerializeSparse", {"SerializeManySparse"});
    ops.alias("DeserializeSparse", {"DeserializeManySparse"});
}

} // namespace gs
