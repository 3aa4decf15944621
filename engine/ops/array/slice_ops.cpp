// Reading and writing a regular part of a tensor.

#include "engine/ops/array/operands.h"
#include "engine/ops/state/variables.h"
#include "engine/tensor/selection.h"

namespace gs {
namespace {

int64_t sliceLength(const Shape& whole, const Ints& begin, const Ints& sizes, int axis)
{
    if (!sizes.isKnown(axis))
        return unknownDim;
    const bool toEnd = sizes[axis] == -1;
    if (!begin.isKnown(axis) || whole[axis] == unknownDim)
        return toEnd ? unknownDim : sizes.dim(axis);
    const int64_t room = whole[axis] - begin[axis];
    if (begin[axis] < 0 || room < 0 || sizes[axis] < -1 || sizes[axis] > room)
        fail("the slice of size {} at {} lies outside shape {}", sizes.toString(), begin.toString(), whole);
    return toEnd ? room : sizes[axis];
}

Shape sliceShape(const Operands& in)
{
    const Shape& whole = in.shape(0);
    const Ints begin = in.ints(1);
    const Ints sizes = in.ints(2);
    const int64_t rank = std::max<int64_t>({whole.rank(), begin.size(), sizes.size()});
    for (const int64_t given : {int64_t{whole.rank()}, begin.size(), sizes.size()}) {
        require(given == rank || given == unknownDim, "shape {} cannot be sliced with {} starts and {} sizes", whole,
                begin.size(), sizes.size());
    }
    Shape result = rank < 0 ? Shape::unknown() : Shape();
    for (int axis = 0; axis < rank; ++axis)
        result.append(sliceLength(whole, begin, sizes, axis));
    return result;
}

void slice(Call& call, const Shape& shape)
{
    View::box(call.in(0).shape(), Operands(call).asShape(1), shape).read(call.out(), call.in(0), shape);
}

/// The subscript that inputs 1 to 3 and the masks spell.
class Masks {
public:
    explicit Masks(const Node& node)
        : m_begin(node.attr<int64_t>("begin_mask"))
        , m_end(node.attr<int64_t>("end_mask"))
        , m_ellipsis(node.attr<int64_t>("ellipsis_mask"))
        , m_newAxis(node.attr<int64_t>("new_axis_mask"))
        , m_shrink(node.attr<int64_t>("shrink_axis_mask"))
    {
    }

    ElementSelection select(const Shape& whole, const Operands& in) const
    {
        constexpr int maxItems = 32;
        const Ints begin = in.ints(1);
        const Ints end = in.ints(2);
        const Ints steps = in.ints(3);
        const int64_t count = mergeDims(mergeDims(begin.size(), end.size()), steps.size());
        if (count == unknownDim)
            return {Shape::unknown(), {}};
        require(count <= maxItems, "a subscript has {} items, and the limit is {}", count, maxItems);
        Subscript items[maxItems];
        for (int position = 0; position < count; ++position)
            items[position] = itemAt(position, begin, end, steps);
        return {whole, std::span(items, count)};
    }

private:
    Subscript itemAt(int position, const Ints& begin, const Ints& end, const Ints& steps) const
    {
        using Kind = Subscript::Kind;
        const auto has = [&](int64_t mask) { return (mask >> position & 1) != 0; };
        const auto number = [&](const Ints& list) { return list.isKnown(position) ? list[position] : 1; };
        if (has(m_ellipsis) || has(m_newAxis))
            return {has(m_ellipsis) ? Kind::Ellipsis : Kind::NewAxis};
        if (has(m_shrink)) {
            require(number(steps) > 0, "a single index needs a positive step, but got {}", number(steps));
            return {.kind = Kind::Index, .isKnown = begin.isKnown(position), .begin = number(begin)};
        }
        const bool isKnown = (has(m_begin) || begin.isKnown(position)) && (has(m_end) || end.isKnown(position))
            && steps.isKnown(position);
        return {Kind::Range, isKnown, !has(m_begin), !has(m_end), number(begin), number(end), number(steps)};
    }

    int64_t m_begin;
    int64_t m_end;
    int64_t m_ellipsis;
    int64_t m_newAxis;
    int64_t m_shrink;
};

struct StridedSlice : Masks {
    using Masks::Masks;

    void infer(Inference& inference) const { inference.set(0, select(inference.shape(0), inference).shape); }

    void run(Call& call) const
    {
        const ElementSelection selection = select(call.in(0).shape(), call);
        selection.view.read(call.out(), call.in(0), selection.shape);
    }
};

struct StridedSliceGrad : Masks {
    using Masks::Masks;

    Shape shape(const Operands& in) const { return in.asShape(0); }

    void run(Call& call, const Shape& shape) const
    {
        const ElementSelection selection = select(shape, call);
        require(selection.shape == call.in(4).shape(), "the slice has shape {}, but its gradient has shape {}",
                selection.shape, call.in(4).shape());
        call.out() = Tensor::zeros(call.in(4).dtype(), shape);
        selection.view.write(call.out(), call.in(4));
    }
};

struct StridedSliceUpdate : Masks {
    using Masks::Masks;

    Shape shape(const Operands& in) const { return in.shape(0); }

    void run(Call& call, const Shape& shape) const
    {
        const ElementSelection selection = select(shape, call);
        Tensor result = call.in(0);
        selection.assign(result, call.in(4));
        call.out() = std::move(result);
    }
};

Kernel stridedSliceAssign(const Node& node)
{
    return [masks = Masks(node)](Call& call) {
        const ElementSelection selection = masks.select(Operands(call).variableShape(0), call);
        selection.assign(editVariable(call), call.in(4));
        forwardReference(call);
    };
}

} // namespace

void addSliceOps(OpRegistry& ops)
{
    ops.add({
        shaped("Slice", sliceShape, slice),
        opFrom<StridedSlice>("StridedSlice"),
        opFrom<StridedSliceGrad>("StridedSliceGrad"),
        opFrom<StridedSliceUpdate>("TensorStridedSliceUpdate"),
        {"StridedSliceAssign", stridedSliceAssign, shapeOfInput()},
    });
    ops.alias("StridedSliceAssign", {"ResourceStridedSliceAssign"});
}

} // namespace gs
