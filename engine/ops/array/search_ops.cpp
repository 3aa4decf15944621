// Ops that find where values are.

#include "engine/ops/array/rows.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/dispatch.h"
#include "engine/tensor/parallel.h"
#include "engine/tensor/view.h"

namespace gs {
namespace {

struct Unique {
    explicit Unique(const Node& node)
        : indexType(node.attr<DType>("out_idx"))
    {
    }

    static std::optional<int64_t> axisIn(const Operands& in)
    {
        if (in.count() > 1 && in.shape(1).size() != 0)
            return in.toInt(1);
        in.shape(0).withRank(1);
        return 0;
    }

    void infer(Inference& inference) const
    {
        const bool isVector = inference.inputCount() == 1 || inference.shape(1).size() == 0;
        const Shape input = isVector ? inference.shape(0).withRank(1) : inference.shape(0);
        const std::optional<int64_t> axis = axisIn(inference);
        inference.set(0, axis ? input.with(*axis, unknownDim) : Shape::ofRank(input.rank()));
        inference.set(1, {axis ? input[*axis] : unknownDim});
        if (inference.outputCount() > 2)
            inference.set(2, {unknownDim});
    }

    void run(Call& call) const
    {
        const Tensor& input = call.in(0);
        const Shape& shape = input.shape();
        const int axis = shape.axis(*axisIn(call));
        const Tensor grouped = input.reshaped({sizeOfAxes(shape, 0, axis), shape[axis], sizeOfAxes(shape, axis + 1)});
        std::vector<int64_t> ids = firstOccurrences(withAxes(grouped, Shape{1, 0, 2}.dims()));
        std::vector<int64_t> firsts;
        std::vector<int64_t> counts;
        for (int64_t at = 0; at < std::ssize(ids); ++at) {
            const bool isNew = ids[at] == at;
            ids[at] = isNew ? std::ssize(firsts) : ids[ids[at]];
            if (isNew) {
                firsts.push_back(at);
                counts.push_back(0);
            }
            ++counts[ids[at]];
        }
        call.out(0) = slicesAt(input, axis, firsts);
        storeInts(call.out(1), indexType, ids);
        if (call.outputCount() > 2)
            storeInts(call.out(2), indexType, counts);
    }

    DType indexType;
};

Kernel listDiff(const Node& node)
{
    return [indexType = node.attr<DType>("out_idx")](Call& call) {
        const int64_t excluded = call.in(1).shape().withRank(1)[0];
        const std::vector<int64_t> firsts = firstOccurrences(joined(call.in(1), call.in(0)));
        std::vector<int64_t> kept;
        for (int64_t at = 0; at < call.in(0).size(); ++at) {
            if (firsts[excluded + at] >= excluded)
                kept.push_back(at);
        }
        call.out(0) = slicesAt(call.in(0), 0, kept);
        storeInts(call.out(1), indexType, kept);
    };
}

Shape whereShape(const Operands& in)
{
    return {unknownDim, in.shape(0).rank()};
}

void where(Call& call)
{
    const Tensor mask = cast(call.in(0), DType::Bool);
    const int rank = mask.rank();
    const int64_t* sizes = mask.shape().begin();
    const std::span<const bool> flags = mask.values<bool>();
    int64_t* next = call.allocate(0, DType::Int64, {std::ranges::count(flags, true), rank}).mutableData<int64_t>();
    std::vector<int64_t> position(rank);
    for (const bool flag : flags) {
        for (int axis = 0; flag && axis < rank; ++axis)
            *next++ = position[axis];
        for (int axis = rank - 1; axis >= 0 && ++position[axis] == sizes[axis]; --axis)
            position[axis] = 0;
    }
}

/// Python's truth: a scalar that is not zero or empty, or any other tensor that has elements.
void toBool(Call& call)
{
    const Tensor& input = call.in(0);
    if (input.rank() > 0)
        call.out() = Tensor::scalar(input.size() > 0);
    else if (input.dtype() == DType::String)
        call.out() = Tensor::scalar(!input.item<std::string>().empty());
    else
        call.out() = cast(input, DType::Bool);
}

/// The CPU's place in the list, or the list's length.
Kernel deviceIndex(const Node& node)
{
    const auto names = node.attr<std::vector<std::string>>("device_names");
    const int64_t index = std::ranges::find(names, "CPU") - names.begin();
    return [index](Call& call) { storeInt(call.out(), DType::Int32, index); };
}

/// LowerBound and UpperBound.
struct Bound {
    explicit Bound(const Node& node)
        : dtype(node.attr<DType>("out_type"))
        , isUpper(node.op == "UpperBound")
    {
    }

    Shape shape(const Operands& in) const
    {
        const Shape values = in.shape(1).withRank(2);
        return values.with(0, mergeDims(in.shape(0).withRank(2)[0], values[0]));
    }

    void run(Call& call, const Shape& shape) const
    {
        const DType compared = isFloat(call.in(0).dtype()) ? DType::Float64 : call.in(0).dtype();
        const Tensor sorted = cast(call.in(0), compared);
        const Tensor values = cast(call.in(1), compared);
        std::vector<int64_t> places(values.size());
        dispatch<Join<Integers, Types<double>>>(compared, [&]<class T>() {
            const int64_t length = sorted.dim(1);
            const int64_t width = shape[1];
            parallelFor(values.size(), 50, [&](int64_t begin, int64_t end) {
                for (int64_t at = begin; at < end; ++at) {
                    const T value = values.data<T>()[at];
                    const T* row = sorted.data<T>() + at / width * length;
                    const auto comesFirst = [&](T other) { return isUpper ? !(value < other) : other < value; };
                    places[at] = std::partition_point(row, row + length, comesFirst) - row;
                }
            });
        });
        storeInts(call.out(), dtype, places, shape);
    }

    DType dtype;
    bool isUpper;
};

Shape unraveledShape(const Operands& in)
{
    require(in.shape(0).rank() <= 1, "the indices must be a scalar or a vector, but have shape {}", in.shape(0));
    return in.shape(1).withRank(1) + in.shape(0);
}

void unravelIndex(Call& call, const Shape& shape)
{
    const Ints indices(call.in(0));
    const Shape whole = Operands(call).asShape(1);
    indices.requireBelow(whole.size());
    const Strides strides(whole);
    std::vector<int64_t> coordinates;
    for (int axis = 0; axis < whole.rank(); ++axis) {
        for (int64_t at = 0; at < indices.size(); ++at)
            coordinates.push_back(indices[at] / strides[axis] % whole[axis]);
    }
    storeInts(call.out(), call.in(0).dtype(), coordinates, shape);
}

} // namespace

void addSearchOps(OpRegistry& ops)
{
    ops.add({
        opFrom<Unique>("Unique"),
        {"ListDiff", listDiff, ruleFrom(anyVector)},
        {"Where", always(where), ruleFrom(whereShape)},
        {"ToBool", always(toBool), scalarShapes},
        {"DeviceIndex", deviceIndex, scalarShapes},
        opFrom<Bound>("LowerBound"),
        shaped("UnravelIndex", unraveledShape, unravelIndex),
    });
    ops.alias("Unique", {"UniqueV2", "UniqueWithCounts", "UniqueWithCountsV2"});
    ops.alias("LowerBound", {"UpperBound"});
}

} // namespace gs
