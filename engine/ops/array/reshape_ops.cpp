// Ops that report a shape, or give the same elements another one.

#include "engine/ops/array/reshaping.h"

#include <bitset>

namespace gs {
namespace {

/// Shape, ShapeN and VariableShape.
struct ShapeOf {
    explicit ShapeOf(const Node& node)
        : dtype(node.attr<DType>("out_type"))
        , ofVariable(node.op == "VariableShape")
    {
    }

    void run(Call& call) const
    {
        if (ofVariable)
            return storeInts(call.out(), dtype, Operands(call).variableShape(0).dims());
        for (int input = 0; input < call.inputCount(); ++input)
            storeInts(call.out(input), dtype, call.in(input).shape().dims());
    }

    void infer(Inference& inference) const
    {
        for (int input = 0; input < inference.inputCount(); ++input) {
            const Shape shape = ofVariable ? Operands(inference).variableShape(0) : inference.shape(input);
            std::vector<int64_t> sizes(shape.begin(), shape.end());
            std::ranges::replace(sizes, unknownDim, unknownElement);
            if (shape.hasRank())
                inference.setInts(input, sizes, {shape.rank()});
            else
                inference.set(input, {unknownDim});
        }
    }

    DType dtype;
    bool ofVariable;
};

/// Size and Rank.
struct Count {
    explicit Count(const Node& node)
        : dtype(node.attrOr("out_type", DType::Int32))
        , ofAxes(node.op == "Rank")
    {
    }

    int64_t of(const Shape& shape) const { return ofAxes ? shape.rank() : shape.size(); }
    void run(Call& call) const { storeInt(call.out(), dtype, of(call.in(0).shape())); }

    void infer(Inference& inference) const
    {
        inference.set(0, {});
        if (const int64_t count = of(inference.shape(0)); count >= 0)
            inference.setInts(0, {&count, 1}, {});
    }

    DType dtype;
    bool ofAxes;
};

Shape reshapeShape(const Operands& in)
{
    require(in.shape(1).rank() <= 1, "the new shape must be a vector, but has shape {}", in.shape(1));
    return shapeAfterReshape(in.shape(0), in.ints(1));
}

void reshape(Call& call, const Shape& shape)
{
    call.out() = call.in(0).reshaped(shape);
}

Shape expandedShape(const Operands& in)
{
    Shape shape = in.shape(0);
    const std::optional<int64_t> axis = in.toInt(1);
    if (!shape.hasRank())
        return shape;
    const int rank = shape.rank() + 1;
    if (!axis)
        return Shape::ofRank(rank);
    require(*axis >= -rank && *axis < rank, "cannot insert axis {} into shape {}", *axis, shape);
    shape.insert(static_cast<int>(*axis < 0 ? *axis + rank : *axis), 1);
    return shape;
}

struct Squeeze {
    explicit Squeeze(const Node& node)
        : axes(node.attr<std::vector<int64_t>>("squeeze_dims"))
    {
    }

    Shape shape(const Operands& in) const
    {
        const Shape& input = in.shape(0);
        if (!input.hasRank() || (axes.empty() && !input.isKnown()))
            return Shape::unknown();
        std::bitset<Shape::maxRank> named;
        for (const int64_t axis : axes) {
            require(input[axis] == 1 || input[axis] == unknownDim,
                    "cannot squeeze axis {} of shape {}, since its size is not 1", axis, input);
            named.set(input.axis(axis));
        }
        Shape result;
        for (int axis = 0; axis < input.rank(); ++axis) {
            if (axes.empty() ? input[axis] != 1 : !named[axis])
                result.append(input[axis]);
        }
        return result;
    }

    void run(Call& call, const Shape& shape) const { reshape(call, shape); }

    std::vector<int64_t> axes;
};

struct EnsureShape {
    explicit EnsureShape(const Node& node)
        : expected(node.attr<Shape>("shape"))
    {
    }

    Shape shape(const Operands& in) const
    {
        require(in.shape(0).isCompatibleWith(expected), "expected shape {}, but got {}", expected, in.shape(0));
        return merge(in.shape(0), expected);
    }

    void run(Call& call, const Shape&) const { call.out() = call.in(0); }

    Shape expected;
};

struct Bitcast {
    explicit Bitcast(const Node& node)
        : from(node.attr<DType>("T"))
        , to(node.attr<DType>("type"))
    {
        require(isNumeric(from) && isNumeric(to) && to != DType::Bool, "cannot read {} as {}", from, to);
    }

    Shape shape(const Operands& in) const
    {
        const Shape& input = in.shape(0);
        const int64_t fromSize = elementSize(from);
        const int64_t toSize = elementSize(to);
        if (fromSize >= toSize)
            return fromSize == toSize ? input : input + Shape{fromSize / toSize};
        require(!input.isScalar() && (input[-1] == toSize / fromSize || input[-1] == unknownDim),
                "to read {} as {}, the last size must be {}, but the shape is {}", from, to, toSize / fromSize, input);
        return input.slice(0, -1);
    }

    void run(Call& call, const Shape& shape) const { call.out() = call.in(0).reinterpreted(to, shape); }

    DType from;
    DType to;
};

Shape broadcastArgsShape(const Operands& in)
{
    const int64_t first = in.shape(0).withRank(1)[0];
    const int64_t second = in.shape(1).withRank(1)[0];
    return {first == unknownDim || second == unknownDim ? unknownDim : std::max(first, second)};
}

void broadcastArgs(Call& call, const Shape&)
{
    const Operands in(call);
    storeInts(call.out(), call.in(0).dtype(), broadcast(in.asShape(0), in.asShape(1)).dims());
}

void broadcastGradientArgs(Call& call)
{
    const Operands in(call);
    const Shape shapes[] = {in.asShape(0), in.asShape(1)};
    const int rank = broadcast(shapes[0], shapes[1]).rank();
    for (int side = 0; side < 2; ++side) {
        const int added = rank - shapes[side].rank();
        Shape summed;
        for (int axis = 0; axis < rank && shapes[0] != shapes[1]; ++axis) {
            if (axis < added || shapes[side][axis - added] == 1)
                summed.append(axis);
        }
        storeInts(call.out(side), call.in(0).dtype(), summed.dims());
    }
}

} // namespace

void addReshapeOps(OpRegistry& ops)
{
    ops.add({
        opFrom<ShapeOf>("Shape"),
        opFrom<Count>("Size"),
        shaped("Reshape", reshapeShape, reshape),
        shaped("ExpandDims", expandedShape, reshape),
        opFrom<Squeeze>("Squeeze"),
        opFrom<EnsureShape>("EnsureShape"),
        opFrom<Bitcast>("Bitcast"),
        shaped("BroadcastArgs", broadcastArgsShape, broadcastArgs),
        {"BroadcastGradientArgs", always(broadcastGradientArgs), ruleFrom(anyVector)},
    });
    ops.alias("Shape", {"ShapeN", "VariableShape"});
    ops.alias("Size", {"Rank"});
}

} // namespace gs
