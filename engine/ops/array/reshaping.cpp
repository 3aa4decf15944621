#include "engine/ops/array/reshaping.h"

namespace gs {
namespace {

/// A size of 0 in the request makes the zeros on both sides drop out, so that the others can still be divided.
int64_t missingSize(const Shape& input, const Shape& others)
{
    const bool skipsZeros = others.size() == 0;
    const auto product = [&](const Shape& shape) {
        int64_t result = 1;
        for (const int64_t size : shape)
            result = multiplyDims(result, size == 0 && skipsZeros ? 1 : size);
        return result;
    };
    const int64_t whole = input.hasRank() ? product(input) : unknownDim;
    const int64_t part = product(others);
    return whole == unknownDim || part == unknownDim ? unknownDim : whole / part;
}

} // namespace

Shape shapeAfterReshape(const Shape& input, const Ints& sizes)
{
    if (sizes.size() == unknownDim)
        return Shape::unknown();
    Shape shape;
    int open = -1;
    int wildcards = 0;
    for (int axis = 0; axis < sizes.size(); ++axis) {
        const bool isWildcard = sizes.isKnown(axis) && sizes[axis] == -1;
        shape.append(isWildcard ? unknownDim : sizes.dim(axis));
        wildcards += isWildcard;
        if (shape[axis] == unknownDim)
            open = axis;
    }
    if (wildcards > 1)
        fail("only one size may be -1, but the new shape is {}", sizes.toString());
    if (open >= 0 && (wildcards == 1 || shape.size() != 0))
        shape.set(open, missingSize(input, shape.with(open, 1)));
    if (const int64_t size = input.size(); size != shape.size() && size != unknownDim && shape.isKnown())
        throw Error(fmt::format("cannot reshape {} ({} elements) to {}", input, size, sizes.toString()),
                    "The new shape must hold as many elements as the old.");
    return shape;
}

} // namespace gs
