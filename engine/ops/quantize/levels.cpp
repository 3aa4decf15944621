#include "engine/ops/quantize/levels.h"

#include "engine/tensor/dispatch.h"

namespace gs {

Levels Levels::of(DType dtype)
{
    if (!isNumeric(dtype) || storageOf(dtype) == dtype)
        failOnDType(dtype);
    return ofBits(8 * static_cast<int64_t>(elementSize(dtype)), !isUnsigned(storageOf(dtype)), false);
}

Levels Levels::ofBits(int64_t bits, bool isSigned, bool isNarrow)
{
    require(bits > 0 && bits < 63, "num_bits {} must be between 1 and 62", bits);
    const double count = std::ldexp(1.0, static_cast<int>(bits));
    const double lowest = isSigned ? -count / 2 : 0;
    return {lowest + (isNarrow ? 1 : 0), lowest + count - 1};
}

AxisSplit channelsOf(const Shape& shape, int64_t axis, const Tensor& min, const Tensor& max)
{
    const AxisSplit split = axis == -1 ? AxisSplit{1, 1, shape.size()} : splitAround(shape, axis);
    require(min.size() == split.length && max.size() == split.length,
            "the range has the shapes {} and {}, but needs {} values for an input of shape {}", min.shape(),
            max.shape(), split.length, shape);
    return split;
}

} // namespace gs
