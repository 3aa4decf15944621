// Ops that make a tensor from a few numbers, or by repeating one.

#include "engine/ops/array/range.h"
#include "engine/ops/array/rows.h"
#include "engine/ops/math/precision.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/dispatch.h"
#include "engine/tensor/view.h"

namespace gs {
namespace {

Shape fillShape(const Operands& in)
{
    require(in.shape(1).size() == 1 || !in.shape(1).isKnown(), "the value must be a scalar, but has shape {}",
            in.shape(1));
    return in.asShape(0);
}

void fill(Call& call, const Shape& shape)
{
    View().addAxis(shape.size(), 0).read(call.out(), call.in(1), shape);
}

void fillWithZeros(Call& call)
{
    call.out() = zerosLike(call.in(0));
}

void zerosLikeFacts(Inference& inference)
{
    inference.set(0, inference.shape(0));
    inference.out().contents = inference.in(0).contents;
}

void fillWithOnes(Call& call)
{
    repeatInto(call.out(), cast(Tensor::scalar(1), call.in(0).dtype()), call.in(0).shape());
}

/// Zeros even where TensorFlow leaves the memory unset, so that runs repeat.
struct Empty {
    explicit Empty(const Node& node)
        : dtype(node.attr<DType>("dtype"))
    {
    }

    Shape shape(const Operands& in) const { return in.asShape(0); }
    void run(Call& call, const Shape& shape) const { call.out() = Tensor::zeros(dtype, shape); }

    DType dtype;
};

/// Stands in a branch for a value that only the other branch computes, and is never read.
struct FakeParam {
    explicit FakeParam(const Node& node)
        : dtype(node.attr<DType>("dtype"))
        , declared(node.attr<Shape>("shape"))
    {
    }

    Shape shape(const Operands&) const { return declared; }

    void run(Call& call, const Shape& shape) const
    {
        call.out() = Tensor::zeros(dtype, shape.isKnown() ? shape : Shape{0});
    }

    DType dtype;
    Shape declared;
};

Shape broadcastToShape(const Operands& in)
{
    Shape shape = in.asShape(1);
    const Shape& input = in.shape(0);
    if (!shape.hasRank())
        return shape;
    require(input.rank() <= shape.rank(), "cannot broadcast shape {} to {}", input, shape);
    for (int axis = -input.rank(); axis < 0; ++axis) {
        if (shape[axis] == unknownDim && input[axis] != 1)
            shape.set(axis, input[axis]);
    }
    return shape;
}

void broadcastTo(Call& call, const Shape& shape)
{
    repeatInto(call.out(), call.in(0), shape);
}

Shape tiledShape(const Operands& in)
{
    Shape shape = in.asShape(1);
    if (!shape.hasRank())
        shape = Shape::ofRank(in.shape(0).rank());
    require(!in.shape(0).hasRank() || shape.rank() == in.shape(0).rank(),
            "the multiples {} must hold one number for each axis of shape {}", shape, in.shape(0));
    for (int axis = 0; axis < shape.rank(); ++axis)
        shape.set(axis, multiplyDims(shape[axis], in.shape(0)[axis]));
    return shape;
}

void tile(Call& call, const Shape& shape)
{
    const Tensor& input = call.in(0);
    const Ints multiples(call.in(1));
    const Strides strides(input.shape());
    View view;
    for (int axis = 0; axis < input.rank(); ++axis)
        view.addAxis(multiples[axis], 0).addAxis(input.dim(axis), strides[axis]);
    view.read(call.out(), input, shape);
}

Tensor widened(const Tensor& tensor)
{
    return cast(tensor, workingType(tensor.dtype()));
}

int64_t rangeLength(const Tensor& start, const Tensor& limit, const Tensor& delta)
{
    return dispatch<Reals>(start.dtype(), [&]<class T>() {
        const T first = start.item<T>();
        const T last = limit.item<T>();
        const T step = delta.item<T>();
        const int64_t length = stepsBetween(first, last, step);
        require(length > 0 || first == last, "a range cannot go from {} to {} by {}", first, last, step);
        return length;
    });
}

void range(Call& call)
{
    const Tensor start = widened(call.in(0));
    const Tensor delta = widened(call.in(2));
    const int64_t length = rangeLength(start, widened(call.in(1)), delta);
    Tensor& result = call.allocate(0, start.dtype(), {length});
    dispatch<Reals>(start.dtype(), [&]<class T>() {
        const T first = start.item<T>();
        const T step = delta.item<T>();
        T* values = result.mutableData<T>();
        for (int64_t index = 0; index < length; ++index) {
            if constexpr (std::is_floating_point_v<T>)
                values[index] = std::fma(static_cast<T>(index), step, first); // TensorFlow rounds once.
            else
                values[index] = first + static_cast<T>(index) * step;
        }
    });
    if (result.dtype() != call.in(0).dtype())
        result = cast(result, call.in(0).dtype());
}

void rangeShape(Inference& inference)
{
    inference.set(0, {unknownDim});
    if (inference.value(0) && inference.value(1) && inference.value(2)) {
        const auto bound = [&](int input) { return widened(*inference.value(input)); };
        inference.set(0, {rangeLength(bound(0), bound(1), bound(2))});
    }
}

Shape linSpaceShape(const Operands& in)
{
    require(in.dim(2) != 0, "the number of values must be at least 1, but is 0");
    return {in.dim(2)};
}

void linSpace(Call& call, const Shape& shape)
{
    const Tensor start = widened(call.in(0));
    Tensor result(start.dtype(), shape);
    dispatch<Floats>(start.dtype(), [&]<class T>() {
        const T first = start.item<T>();
        const T last = widened(call.in(1)).item<T>();
        const std::span<T> values = result.mutableValues<T>();
        const T step = (last - first) / static_cast<T>(values.size() - 1);
        for (size_t index = 1; index < values.size(); ++index)
            values[index] = first + step * static_cast<T>(index);
        values.back() = last;
        values.front() = first;
    });
    call.out() = cast(result, call.in(0).dtype());
}

struct OneHot {
    explicit OneHot(const Node& node)
        : axis(node.attr<int64_t>("axis"))
    {
    }

    int axisIn(const Shape& indices) const
    {
        require(axis >= -1 && axis <= indices.rank(), "cannot insert axis {} into shape {}", axis, indices);
        return axis == -1 ? indices.rank() : static_cast<int>(axis);
    }

    Shape shape(const Operands& in) const
    {
        Shape result = in.shape(0);
        in.shape(2).withRank(0);
        in.shape(3).withRank(0);
        if (result.hasRank())
            result.insert(axisIn(result), in.dim(1));
        return result;
    }

    void run(Call& call, const Shape& shape) const
    {
        const Ints indices(call.in(0));
        const int position = axisIn(call.in(0).shape());
        const int64_t depth = shape[position];
        const int64_t inner = sizeOfAxes(shape, position + 1);
        repeatInto(call.out(), call.in(3), shape);
        std::vector<int64_t> places(indices.size());
        for (int64_t at = 0; at < indices.size(); ++at) {
            const int64_t index = indices[at];
            places[at] = index >= 0 && index < depth ? (at / inner * depth + index) * inner + at % inner : -1;
        }
        combineRows(call.out(), places, 1, call.in(2), Combine::Assign);
    }

    int64_t axis;
};

} // namespace

void addFillOps(OpRegistry& ops)
{
    ops.add({
        shaped("Fill", fillShape, fill),
        {"ZerosLike", always(fillWithZeros), zerosLikeFacts},
        {"OnesLike", always(fillWithOnes), shapeOfInput()},
        opFrom<Empty>("Empty"),
        opFrom<FakeParam>("FakeParam"),
        shaped("BroadcastTo", broadcastToShape, broadcastTo),
        shaped("Tile", tiledShape, tile),
        {"Range", always(range), rangeShape},
        shaped("LinSpace", linSpaceShape, linSpace),
        opFrom<OneHot>("OneHot"),
    });
}

} // namespace gs
