// Ops that add a border, and those that move padded blocks between space and the batch.

#include "engine/ops/array/rows.h"
#include "engine/tensor/view.h"

namespace gs {
namespace {

/// Pairs of amounts, before and after, for some axes in a row.
class Borders {
public:
    Borders(const Operands& in, int input, int64_t axes, int firstAxis = 0)
        : m_amounts(in.ints(input))
        , m_firstAxis(firstAxis)
    {
        require(in.shape(input).isCompatibleWith({axes, 2}), "the paddings must have shape {}, but have shape {}",
                Shape{axes, 2}, in.shape(input));
        m_axes = axes == unknownDim ? in.shape(input)[0] : axes;
    }

    int64_t axes() const { return m_axes; }
    int64_t before(int axis) const { return amount(axis, 0); }
    int64_t after(int axis) const { return amount(axis, 1); }

    Shape addedTo(Shape shape) const
    {
        for (int axis = 0; axis < shape.rank(); ++axis)
            shape.set(axis, addDims(shape[axis], addDims(before(axis), after(axis))));
        return shape;
    }

    Shape removedFrom(const Shape& shape) const
    {
        Shape result = shape;
        for (int axis = 0; axis < shape.rank(); ++axis) {
            const int64_t both = addDims(before(axis), after(axis));
            const bool isKnown = both != unknownDim && shape[axis] != unknownDim;
            require(!isKnown || both <= shape[axis], "cannot remove {} from axis {} of shape {}", both, axis, shape);
            result.set(axis, isKnown ? shape[axis] - both : unknownDim);
        }
        return result;
    }

    Shape corner(Shape shape) const
    {
        for (int axis = 0; axis < shape.rank(); ++axis)
            shape.set(axis, before(axis));
        return shape;
    }

private:
    int64_t amount(int axis, int side) const
    {
        if (axis < m_firstAxis || axis - m_firstAxis >= m_axes)
            return 0;
        const int64_t size = m_amounts.dim(2 * (axis - m_firstAxis) + side);
        require(size <= maxTensorBytes, "a padding of {} is too large", size);
        return size;
    }

    Ints m_amounts;
    int m_firstAxis;
    int64_t m_axes;
};

/// Writes each element once: the inside, then two slabs of border for each axis.
void padInto(Tensor& result, const Tensor& input, const Borders& borders, const Tensor& filler)
{
    const Shape shape = borders.addedTo(input.shape());
    if (shape == input.shape()) {
        result = input;
        return;
    }
    result.reset(input.dtype(), shape);
    Shape corner = borders.corner(shape);
    Shape size = input.shape();
    View::box(shape, corner, size).write(result, input);
    for (int axis = shape.rank() - 1; axis >= 0; --axis) {
        const int64_t end = shape[axis] - borders.after(axis);
        View::box(shape, corner.with(axis, end), size.with(axis, borders.after(axis))).write(result, filler);
        corner.set(axis, 0);
        View::box(shape, corner, size.with(axis, borders.before(axis))).write(result, filler);
        size.set(axis, shape[axis]);
    }
}

Shape paddedShape(const Operands& in)
{
    const Borders borders(in, 1, in.shape(0).rank());
    return borders.addedTo(in.shape(0).hasRank() ? in.shape(0) : Shape::ofRank(borders.axes()));
}

void pad(Call& call, const Shape& shape)
{
    const Tensor filler = call.inputCount() > 2 ? call.in(2) : Tensor::zeros(call.in(0).dtype(), {});
    filler.shape().withRank(0);
    padInto(call.out(), call.in(0), Borders(call, 1, shape.rank()), filler);
}

struct Mirror {
    explicit Mirror(const Node& node)
        : skipped(choiceOf(node, "mode", {"SYMMETRIC", "REFLECT"}))
    {
    }

    /// For each position along a padded axis, the one inside that it copies.
    std::vector<int64_t> sources(const Shape& inside, const Borders& borders, int axis) const
    {
        const int64_t size = inside[axis];
        const int64_t widest = std::max(borders.before(axis), borders.after(axis));
        require(widest <= size - skipped, "a mirrored padding of {} is too wide for axis {} of shape {}", widest, axis,
                inside);
        std::vector<int64_t> result;
        for (int64_t at = -borders.before(axis); at < size + borders.after(axis) && inside.size() > 0; ++at)
            result.push_back(at < 0 ? skipped - 1 - at : at < size ? at : 2 * size - 1 - skipped - at);
        return result;
    }

    int skipped; ///< 1 if the edge itself is not repeated.
};

struct MirrorPad : Mirror {
    using Mirror::Mirror;

    Shape shape(const Operands& in) const { return paddedShape(in); }

    void run(Call& call, const Shape& shape) const
    {
        const Borders borders(call, 1, shape.rank());
        Tensor result = call.in(0);
        for (int axis = shape.rank() - 1; axis >= 0; --axis) {
            if (shape[axis] != result.dim(axis))
                result = slicesAt(result, axis, sources(call.in(0).shape(), borders, axis));
        }
        call.out() = result.reshaped(shape);
    }
};

struct MirrorPadGrad : Mirror {
    using Mirror::Mirror;

    Shape shape(const Operands& in) const
    {
        const Borders borders(in, 1, in.shape(0).rank());
        return borders.removedFrom(in.shape(0).hasRank() ? in.shape(0) : Shape::ofRank(borders.axes()));
    }

    void run(Call& call, const Shape& shape) const
    {
        const Borders borders(call, 1, shape.rank());
        Tensor result = call.in(0);
        for (int axis = 0; axis < shape.rank(); ++axis) {
            if (shape[axis] == result.dim(axis))
                continue;
            const std::vector<int64_t> targets = sources(shape, borders, axis);
            std::vector<int64_t> rows;
            for (int64_t outer = 0; !targets.empty() && outer < sizeOfAxes(shape, 0, axis); ++outer) {
                for (const int64_t target : targets)
                    rows.push_back(outer * shape[axis] + target);
            }
            Tensor folded = Tensor::zeros(result.dtype(), result.shape().with(axis, shape[axis]));
            combineRows(folded, rows, sizeOfAxes(result.shape(), axis + 1), result, Combine::Add);
            result = std::move(folded);
        }
        call.out() = std::move(result);
    }
};

/// What SpaceToBatch and BatchToSpace share. Their first versions have one block size for two axes.
struct BatchBlocks {
    explicit BatchBlocks(const Node& node)
        : square(node.attrOr<int64_t>("block_size", 0))
        , bordersInput(node.inputCount() - 1)
    {
    }

    Shape blocksOf(const Operands& in) const
    {
        const Shape blocks = bordersInput == 1 ? Shape{square, square} : in.asShape(1);
        require(square >= 0 && blocks.size() != 0, "block sizes must be positive, but are {}", blocks);
        requireRankAtLeast(in.shape(0), blocks.rank() + 1);
        return blocks;
    }

    Shape inputOf(const Operands& in) const { return bordersInput == 1 ? in.shape(0).withRank(4) : in.shape(0); }
    Borders bordersOf(const Operands& in, const Shape& blocks) const { return {in, bordersInput, blocks.rank(), 1}; }

    static int64_t divided(const Shape& shape, int axis, int64_t divisor)
    {
        if (shape[axis] == unknownDim || divisor == unknownDim)
            return unknownDim;
        require(shape[axis] % divisor == 0, "axis {} of shape {} is not a multiple of {}", axis, shape, divisor);
        return shape[axis] / divisor;
    }

    /// The batched tensor, in the order of the spatial one with its borders.
    static View spatialOrder(const Shape& batched, const Shape& blocks)
    {
        const Strides strides(batched);
        const Strides blockStrides(blocks);
        const int64_t batch = batched[0] / blocks.size();
        View view;
        view.addAxis(batch, strides[0]);
        for (int axis = 0; axis < blocks.rank(); ++axis) {
            view.addAxis(batched[axis + 1], strides[axis + 1]);
            view.addAxis(blocks[axis], blockStrides[axis] * batch * strides[0]);
        }
        return view.addAxis(strides[blocks.rank()], 1);
    }

    int64_t square;
    int bordersInput;
};

struct SpaceToBatch : BatchBlocks {
    using BatchBlocks::BatchBlocks;

    Shape shape(const Operands& in) const
    {
        const Shape blocks = blocksOf(in);
        if (!blocks.hasRank())
            return Shape::ofRank(in.shape(0).rank());
        const Shape padded = bordersOf(in, blocks).addedTo(inputOf(in));
        Shape result = padded.with(0, multiplyDims(padded[0], blocks.size()));
        for (int axis = 0; axis < blocks.rank(); ++axis)
            result.set(axis + 1, divided(padded, axis + 1, blocks[axis]));
        return result;
    }

    void run(Call& call, const Shape& shape) const
    {
        const Shape blocks = blocksOf(call);
        Tensor padded;
        padInto(padded, call.in(0), bordersOf(call, blocks), Tensor::zeros(call.in(0).dtype(), {}));
        spatialOrder(shape, blocks).write(call.allocate(0, padded.dtype(), shape), padded);
    }
};

struct BatchToSpace : BatchBlocks {
    using BatchBlocks::BatchBlocks;

    static Shape uncropped(const Shape& input, const Shape& blocks)
    {
        Shape result = input.with(0, divided(input, 0, blocks.size()));
        for (int axis = 0; axis < blocks.rank(); ++axis)
            result.set(axis + 1, multiplyDims(input[axis + 1], blocks[axis]));
        return result;
    }

    Shape shape(const Operands& in) const
    {
        const Shape blocks = blocksOf(in);
        if (!blocks.hasRank())
            return Shape::ofRank(in.shape(0).rank());
        return bordersOf(in, blocks).removedFrom(uncropped(inputOf(in), blocks));
    }

    void run(Call& call, const Shape& shape) const
    {
        const Tensor& input = call.in(0);
        const Shape blocks = blocksOf(call);
        const Tensor whole = spatialOrder(input.shape(), blocks).read(input, uncropped(input.shape(), blocks));
        View::box(whole.shape(), bordersOf(call, blocks).corner(shape), shape).read(call.out(), whole, shape);
    }
};

} // namespace

void addPadOps(OpRegistry& ops)
{
    ops.add({
        shaped("Pad", paddedShape, pad),
        opFrom<MirrorPad>("MirrorPad"),
        opFrom<MirrorPadGrad>("MirrorPadGrad"),
        opFrom<SpaceToBatch>("SpaceToBatchND"),
        opFrom<BatchToSpace>("BatchToSpaceND"),
    });
    ops.alias("Pad", {"PadV2"});
    ops.alias("SpaceToBatchND", {"SpaceToBatch"});
    ops.alias("BatchToSpaceND", {"BatchToSpace"});
}

} // namespace gs
