// Ops that put the same elements in another order.

#include "engine/ops/array/rows.h"
#include "engine/ops/math/conjugate.h"
#include "engine/ops/math/reduction.h"
#include "engine/tensor/view.h"

namespace gs {
namespace {

void transposedShape(Inference& inference)
{
    const Shape& input = inference.shape(0);
    if (const auto order = inference.toInts(1))
        inference.set(0, permuted(input, *order));
    else if (input.hasRank())
        inference.set(0, input.rank() <= 1 ? input : Shape::ofRank(input.rank()));
    else
        inference.set(0, Shape::ofRank(inference.shape(1).size()));
}

void transpose(Call& call)
{
    const Ints axes(call.in(1));
    call.in(1).shape().withRank(1);
    Shape order;
    for (int64_t axis = 0; axis < axes.size(); ++axis)
        order.append(axes[axis]);
    transposeInto(call.out(), call.in(0), order.dims());
}

void conjugateTranspose(Call& call)
{
    transpose(call);
    conjugate(call.out());
}

void invertPermutation(Call& call)
{
    const Ints order(call.in(0));
    call.in(0).shape().withRank(1);
    order.requireBelow(order.size());
    std::vector<int64_t> inverse(order.size(), -1);
    for (int64_t position = 0; position < order.size(); ++position) {
        require(inverse[order[position]] < 0, "{} occurs twice in a permutation", order[position]);
        inverse[order[position]] = position;
    }
    storeInts(call.out(), call.in(0).dtype(), inverse);
}

Shape vectorLikeInput(const Operands& in)
{
    return in.shape(0).withRank(1);
}

void reverseAxes(Call& call, const AxisSet& reversed)
{
    const Shape& shape = call.in(0).shape();
    const Strides strides(shape);
    View view;
    for (int axis = 0; axis < shape.rank(); ++axis) {
        view.addAxis(shape[axis], reversed[axis] ? -strides[axis] : strides[axis]);
        view.skip(reversed[axis] ? (shape[axis] - 1) * strides[axis] : 0);
    }
    view.read(call.out(), call.in(0), shape);
}

void reverseByFlags(Call& call)
{
    const std::span<const bool> flags = call.in(1).values<bool>();
    require(std::ssize(flags) == call.in(0).rank(), "shape {} needs one flag for each axis, but got {}",
            call.in(0).shape(), flags.size());
    AxisSet reversed;
    for (size_t axis = 0; axis < flags.size(); ++axis)
        reversed[axis] = flags[axis];
    reverseAxes(call, reversed);
}

void reverseByAxes(Call& call)
{
    const Ints axes(call.in(1));
    AxisSet reversed;
    for (int64_t index = 0; index < axes.size(); ++index) {
        const int axis = call.in(0).shape().axis(axes[index]);
        require(!reversed[axis], "axis {} is named twice", axis);
        reversed.set(axis);
    }
    reverseAxes(call, reversed);
}

struct ReverseSequence {
    explicit ReverseSequence(const Node& node)
        : timeAxis(node.attr<int64_t>("seq_dim"))
        , batchAxis(node.attr<int64_t>("batch_dim"))
    {
        require(timeAxis != batchAxis && timeAxis >= 0 && batchAxis >= 0,
                "seq_dim {} and batch_dim {} must be two different axes", timeAxis, batchAxis);
    }

    Shape shape(const Operands& in) const
    {
        const Shape& input = in.shape(0);
        requireRankAtLeast(input, static_cast<int>(std::min<int64_t>(timeAxis, Shape::maxRank)) + 1);
        return input.with(batchAxis, mergeDims(input[batchAxis], in.shape(1).withRank(1)[0]));
    }

    void run(Call& call, const Shape& shape) const
    {
        const Ints lengths(call.in(1));
        lengths.requireBelow(shape[timeAxis] + 1, "length");
        const int lastAxis = static_cast<int>(std::max(timeAxis, batchAxis));
        const Shape outer = shape.slice(0, lastAxis + 1);
        const Strides strides(outer);
        std::vector<int64_t> rows(shape.size() == 0 ? 0 : outer.size());
        for (int64_t row = 0; row < std::ssize(rows); ++row) {
            const int64_t time = row / strides[timeAxis] % shape[timeAxis];
            const int64_t length = lengths[row / strides[batchAxis] % shape[batchAxis]];
            rows[row] = time < length ? row + (length - 1 - 2 * time) * strides[timeAxis] : row;
        }
        takeSlices(call.out(), call.in(0).reshaped({outer.size(), sizeOfAxes(shape, lastAxis + 1)}), 0, rows, shape);
    }

    int64_t timeAxis;
    int64_t batchAxis;
};

void roll(Call& call)
{
    const Ints shifts(call.in(1));
    const Ints axes(call.in(2));
    require(shifts.size() == axes.size(), "there are {} shifts for {} axes", shifts.size(), axes.size());
    Tensor result = call.in(0);
    std::map<int, int64_t> totals;
    for (int64_t index = 0; index < axes.size() && result.size() > 0; ++index)
        totals[result.shape().axis(axes[index])] += shifts[index] % result.dim(axes[index]);
    for (const auto& [axis, shift] : totals) {
        const int64_t size = result.dim(axis);
        std::vector<int64_t> sources(size);
        std::iota(sources.begin(), sources.end(), 0);
        std::rotate(sources.begin(), sources.begin() + (size - shift % size) % size, sources.end());
        result = slicesAt(result, axis, sources);
    }
    call.out() = std::move(result);
}

/// DepthToSpace and SpaceToDepth.
struct DepthBlocks {
    explicit DepthBlocks(const Node& node)
        : block(node.attr<int64_t>("block_size"))
        , toSpace(node.op == "DepthToSpace")
        , channelsFirst(choiceOf(node, "data_format", {"NHWC", "NCHW"}) == 1)
        , height(channelsFirst ? 2 : 1)
        , depth(channelsFirst ? 1 : 3)
    {
        require(block >= 2, "block_size must be at least 2, but is {}", block);
    }

    Shape shape(const Operands& in) const
    {
        Shape result = in.shape(0).withRank(4);
        const auto scale = [&](int axis, int64_t factor, bool grows) {
            const int64_t size = result[axis];
            require(grows || size == unknownDim || size % factor == 0, "axis {} of shape {} is not a multiple of {}",
                    axis, in.shape(0), factor);
            result.set(axis, grows ? multiplyDims(size, factor) : size == unknownDim ? size : size / factor);
        };
        scale(height, block, toSpace);
        scale(height + 1, block, toSpace);
        scale(depth, multiplyDims(block, block), !toSpace);
        return result;
    }

    void run(Call& call, const Shape& shape) const
    {
        const Shape& deep = toSpace ? call.in(0).shape() : shape;
        const int64_t channels = deep[depth] / (block * block);
        const Strides strides(deep);
        // The deep tensor, in the order of the wide one.
        View view;
        view.addAxis(deep[0], strides[0]).addAxis(channelsFirst ? channels : 1, strides[depth]);
        view.addAxis(deep[height], strides[height]).addAxis(block, block * channels * strides[depth]);
        view.addAxis(deep[height + 1], strides[height + 1]).addAxis(block, channels * strides[depth]);
        view.addAxis(channelsFirst ? 1 : channels, 1);
        if (toSpace)
            view.read(call.out(), call.in(0), shape);
        else
            view.write(call.allocate(0, call.in(0).dtype(), shape), call.in(0));
    }

    int64_t block;
    bool toSpace;
    bool channelsFirst;
    int height;
    int depth;
};

} // namespace

void addPermuteOps(OpRegistry& ops)
{
    ops.add({
        {"Transpose", always(transpose), transposedShape},
        {"ConjugateTranspose", always(conjugateTranspose), transposedShape},
        {"InvertPermutation", always(invertPermutation), ruleFrom(vectorLikeInput)},
        {"Reverse", always(reverseByFlags), shapeOfInput()},
        {"ReverseV2", always(reverseByAxes), shapeOfInput()},
        opFrom<ReverseSequence>("ReverseSequence"),
        {"Roll", always(roll), shapeOfInput()},
        opFrom<DepthBlocks>("DepthToSpace"),
    });
    ops.alias("DepthToSpace", {"SpaceToDepth"});
}

} // namespace gs
