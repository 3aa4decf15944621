// Ops that join tensors along an axis, and cut them apart again.

#include "engine/ops/array/rows.h"
#include "engine/tensor/view.h"

namespace gs {
namespace {

void joinInputs(Call& call, const Shape& shape, int axis, int first, int count)
{
    joinInto(call.out(), shape, axis, count,
             [&call, first](int64_t part) -> const Tensor& { return call.in(first + static_cast<int>(part)); });
}

/// Positions [start, start + length) along an axis.
View stretchOf(const Shape& whole, int axis, int64_t start, int64_t length)
{
    const int64_t inner = sizeOfAxes(whole, axis + 1);
    View view(start * inner);
    view.addAxis(sizeOfAxes(whole, 0, axis), whole[axis] * inner).addAxis(length * inner, 1);
    return view;
}

struct Pack {
    explicit Pack(const Node& node)
        : axis(node.attr<int64_t>("axis"))
    {
        require(node.inputCount() > 0, "there is nothing to stack");
    }

    Shape shape(const Operands& in) const
    {
        Shape result = in.shape(0);
        for (int input = 1; input < in.count(); ++input) {
            if (in.shape(input) != result)
                result = merge(result, in.shape(input));
        }
        if (!result.hasRank())
            return result;
        const int rank = result.rank() + 1;
        require(axis >= -rank && axis < rank, "cannot insert axis {} into shape {}", axis, result);
        result.insert(static_cast<int>(axis < 0 ? axis + rank : axis), in.count());
        return result;
    }

    void run(Call& call, const Shape& shape) const { joinInputs(call, shape, shape.axis(axis), 0, call.inputCount()); }

    int64_t axis;
};

struct Unpack {
    explicit Unpack(const Node& node)
        : axis(node.attr<int64_t>("axis"))
        , count(node.outputCount())
    {
    }

    Shape partShape(Shape whole) const
    {
        require(whole[axis] == count || whole[axis] == unknownDim, "cannot unstack axis {} of shape {} into {} tensors",
                axis, whole, count);
        whole.erase(axis);
        return whole;
    }

    void run(Call& call) const
    {
        const Shape& whole = call.in(0).shape();
        const Shape part = partShape(whole);
        for (int output = 0; output < count; ++output)
            stretchOf(whole, whole.axis(axis), output, 1).read(call.out(output), call.in(0), part);
    }

    void infer(Inference& inference) const
    {
        const Shape part = partShape(inference.shape(0));
        for (int output = 0; output < count; ++output)
            inference.set(output, part);
    }

    int64_t axis;
    int count;
};

struct Concat {
    explicit Concat(const Node& node)
        : count(node.inputCount() - 1)
        , first(node.op == "Concat" ? 1 : 0)
        , axisInput(first == 1 ? 0 : count)
    {
        require(count > 0, "there is nothing to concatenate");
    }

    Shape shape(const Operands& in) const
    {
        const std::optional<int64_t> axis = in.toInt(axisInput);
        Shape result = in.shape(first);
        for (int input = first + 1; input < first + count; ++input) {
            const Shape& next = in.shape(input);
            if (axis)
                extend(result, next, *axis);
            else
                result = Shape::ofRank(std::max(result.rank(), next.rank()));
        }
        return result;
    }

    static void extend(Shape& shape, const Shape& next, int64_t axis)
    {
        const int64_t length = addDims(shape[axis], next[axis]);
        const Shape other = next.with(axis, length);
        Shape grown = shape.with(axis, length);
        if (grown != other) {
            require(grown.isCompatibleWith(other), "cannot concatenate shapes {} and {} along axis {}", shape, next,
                    axis);
            grown = merge(grown, other);
        }
        shape = grown;
    }

    void run(Call& call, const Shape& shape) const
    {
        joinInputs(call, shape, shape.axis(call.in(axisInput).toInt()), first, count);
    }

    int count;
    int first;
    int axisInput;
};

struct ParallelConcat {
    explicit ParallelConcat(const Node& node)
        : declared(node.attr<Shape>("shape"))
    {
        require(node.inputCount() > 0, "there is nothing to concatenate");
    }

    Shape shape(const Operands& in) const
    {
        Shape part = declared.with(0, 1);
        for (int input = 0; input < in.count(); ++input)
            part = merge(part, in.shape(input));
        return merge(declared, part.with(0, in.count()));
    }

    void run(Call& call, const Shape& shape) const { joinInputs(call, shape, 0, 0, call.inputCount()); }

    Shape declared;
};

void concatOffset(Call& call)
{
    const Operands in(call);
    const int64_t axis = call.in(0).toInt();
    Shape sofar;
    for (int output = 0; output < call.outputCount(); ++output) {
        call.in(output + 1).shape().withRank(1);
        const Shape part = in.asShape(output + 1);
        if (output == 0)
            sofar = part.with(axis, 0);
        const Shape corner = Shape(std::vector<int64_t>(sofar.rank())).with(axis, sofar[axis]);
        Concat::extend(sofar, part, axis);
        storeInts(call.out(output), call.in(1).dtype(), corner.dims());
    }
}

void concatOffsetShapes(Inference& inference)
{
    for (int output = 0; output < inference.outputCount(); ++output)
        inference.set(output, inference.shape(output + 1));
}

/// Split and SplitV.
struct Split {
    explicit Split(const Node& node)
        : count(node.outputCount())
        , isEven(node.op == "Split")
        , valueInput(isEven ? 1 : 0)
        , axisInput(isEven ? 0 : 2)
    {
        require(count > 0, "cannot split into 0 parts");
    }

    /// The length of an even part, or of the part whose length is given as -1.
    int64_t impliedLength(const Operands& in, int64_t axis) const
    {
        const Shape& whole = in.shape(valueInput);
        const int64_t total = whole[axis];
        if (isEven) {
            require(total == unknownDim || total % count == 0, "cannot split axis {} of shape {} into {} equal parts",
                    axis, whole, count);
            return total == unknownDim ? unknownDim : total / count;
        }
        const Ints lengths = in.ints(1);
        require(lengths.size() == count || lengths.size() == unknownDim, "expected {} lengths, but got {}", count,
                lengths.size());
        if (!lengths.isKnown() || total == unknownDim)
            return unknownDim;
        int64_t rest = total;
        int open = 0;
        for (int part = 0; part < count && rest >= 0; ++part) {
            open += lengths[part] == -1;
            rest -= lengths[part] == -1 ? 0 : lengths.dim(part);
        }
        if (rest < 0 || open > 1 || (open == 0 && rest != 0))
            fail("cannot split axis {} of shape {} into lengths {}", axis, whole, lengths.toString());
        return rest;
    }

    int64_t lengthOf(const Operands& in, int part, int64_t implied) const
    {
        if (isEven)
            return implied;
        const Ints lengths = in.ints(1);
        return lengths.isKnown(part) && lengths[part] == -1 ? implied : lengths.dim(part);
    }

    void run(Call& call) const
    {
        const Tensor& value = call.in(valueInput);
        const int axis = value.shape().axis(call.in(axisInput).toInt());
        const int64_t implied = impliedLength(call, axis);
        int64_t start = 0;
        for (int part = 0; part < count; ++part) {
            const int64_t length = lengthOf(call, part, implied);
            stretchOf(value.shape(), axis, start, length).read(call.out(part), value, value.shape().with(axis, length));
            start += length;
        }
    }

    void infer(Inference& inference) const
    {
        const Shape& whole = inference.shape(valueInput);
        const std::optional<int64_t> axis = inference.toInt(axisInput);
        const int64_t implied = axis ? impliedLength(inference, *axis) : unknownDim;
        for (int part = 0; part < count; ++part) {
            const Shape unplaced = count == 1 ? whole : Shape::ofRank(whole.rank());
            inference.set(part, axis ? whole.with(*axis, lengthOf(inference, part, implied)) : unplaced);
        }
    }

    int count;
    bool isEven;
    int valueInput;
    int axisInput;
};

} // namespace

void addJoinOps(OpRegistry& ops)
{
    ops.add({
        opFrom<Pack>("Pack"),
        opFrom<Unpack>("Unpack"),
        opFrom<Concat>("ConcatV2"),
        opFrom<ParallelConcat>("ParallelConcat"),
        {"ConcatOffset", always(concatOffset), concatOffsetShapes},
        opFrom<Split>("Split"),
    });
    ops.alias("ConcatV2", {"Concat"});
    ops.alias("Split", {"SplitV"});
}

} // namespace gs
