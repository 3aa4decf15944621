#include "engine/build/gradients/terms.h"

#include "engine/tensor/cast.h"

namespace gs::build {
namespace {

Builder& builderOf(Value value)
{
    return value.op->block->builder;
}

const Fact& contentsOf(Value x)
{
    if (x.dtype() != DType::Resource)
        return x.fact();
    require(x.fact().contents.size() == 1, "the dtype of the variable behind {} is not known", x.name());
    return x.fact().contents.front();
}

Value integer(Value near, int64_t number, std::string_view name)
{
    return builderOf(near).constant(cast(Tensor::scalar(number), DType::Int32), name);
}

} // namespace

Value make(std::string_view op, std::vector<Operand> inputs, Attrs attrs)
{
    const auto known = std::ranges::find_if(inputs, [](const Operand& input) { return bool(input.value); });
    GS_ASSERT(known != inputs.end());
    Builder& builder = builderOf(known->value);
    return builder.op(op, std::move(inputs), std::move(attrs));
}

Value operator+(const Operand& a, const Operand& b)
{
    return make("AddV2", {a, b});
}

Value operator-(const Operand& a, const Operand& b)
{
    return make("Sub", {a, b});
}

Value operator*(const Operand& a, const Operand& b)
{
    return make("Mul", {a, b});
}

Value operator/(const Operand& a, const Operand& b)
{
    return make("RealDiv", {a, b});
}

Value operator-(Value x)
{
    return make("Neg", {x});
}

Value square(Value x)
{
    return make("Square", {x});
}

Value batchProduct(Value a, Value b, bool flipA, bool flipB)
{
    return make("BatchMatMulV2", {a, b}, {{"adj_x", flipA}, {"adj_y", flipB}});
}

Value castTo(Value x, DType dtype)
{
    return x.dtype() == dtype ? x : make("Cast", {x}, {{"DstT", dtype}});
}

Value where(Value condition, const Operand& whenTrue, const Operand& whenFalse)
{
    return make("SelectV2", {condition, whenTrue, whenFalse});
}

Value shapeOf(Value x)
{
    if (const Shape& shape = contentsOf(x).shape; shape.isKnown())
        return builderOf(x).constant(Tensor::fromInts(shape.dims(), DType::Int32), "Shape");
    return make(x.dtype() == DType::Resource ? "VariableShape" : "Shape", {x});
}

Value rankOf(Value x)
{
    const Shape& shape = contentsOf(x).shape;
    return shape.hasRank() ? integer(x, shape.rank(), "Rank") : make("Size", {shapeOf(x)});
}

Value sizeOf(Value x)
{
    const Shape& shape = contentsOf(x).shape;
    return shape.isKnown() ? integer(x, shape.size(), "Size") : make("Prod", {shapeOf(x), 0});
}

Value dimOf(Value x, const Operand& axis)
{
    const Tensor* known = axis.value ? axis.value.constant() : &axis.literal;
    if (const int64_t size = known ? contentsOf(x).shape[known->toInt()] : unknownDim; size != unknownDim)
        return integer(x, size, "Dim");
    const Operand position = axis.value ? castTo(axis.value, DType::Int32) : axis;
    return make("GatherV2", {shapeOf(x), make("FloorMod", {position, rankOf(x)}), 0});
}

Value rowShapeOf(Value x)
{
    return make("Slice", {shapeOf(x), Ints{1}, Ints{-1}});
}

Value allAxes(Value x)
{
    return make("Range", {0, rankOf(x), 1});
}

Value reshapeLike(Value x, Value like)
{
    return x.shape().isKnown() && x.shape() == contentsOf(like).shape ? x : make("Reshape", {x, shapeOf(like)});
}

Value sum(Value x, const Operand& axes, bool keepDims)
{
    return make("Sum", {x, axes}, {{"keep_dims", keepDims}});
}

Value total(Value x)
{
    return sum(x, allAxes(x));
}

Value positionsOf(Value x)
{
    return reshapeLike(make("Range", {0, sizeOf(x), 1}), x);
}

Value sendBack(Value gradient, Value positions, Value x)
{
    return reshapeLike(make("UnsortedSegmentSum", {gradient, positions, sizeOf(x)}), x);
}

Value sumTo(Value x, Value like)
{
    if (!like.shape().isKnown() || !x.shape().hasRank())
        return reshapeLike(sum(x, make("BroadcastGradientArgs", {shapeOf(like), shapeOf(x)})), like);
    Ints axes;
    const int added = x.shape().rank() - like.shape().rank();
    for (int axis = 0; axis < x.shape().rank(); ++axis) {
        if (axis < added || (like.shape()[axis - added] == 1 && x.shape()[axis] != 1))
            axes.push_back(axis);
    }
    return axes.empty() ? x : reshapeLike(sum(x, axes), like);
}

Value filledLike(Value like, double number)
{
    const Tensor element = cast(Tensor::scalar(number), contentsOf(like).dtype);
    return contentsOf(like).shape.isScalar() ? builderOf(like).constant(element)
                                             : make("Fill", {shapeOf(like), element});
}

Value zerosLike(Value like)
{
    return like.dtype() == DType::Variant ? make("ZerosLike", {like}) : filledLike(like, 0);
}

} // namespace gs::build
