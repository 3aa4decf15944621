// Fourier transforms over the last one to three axes.

#include "engine/ops/array/operands.h"
#include "engine/ops/signal/fourier.h"
#include "engine/tensor/view.h"

namespace gs {
namespace {

int transformedAxes(const Node& node)
{
    return node.op.ends_with("3D") ? 3 : node.op.ends_with("2D") ? 2 : 1;
}

template <Direction direction>
Kernel complexTransform(const Node& node)
{
    return [axes = transformedAxes(node)](Call& call) {
        requireRankAtLeast(call.in(0).shape(), axes);
        call.out() = call.take(0);
        for (int axis = -axes; axis < 0; ++axis)
            transformAxis(call.out(), axis, direction);
    };
}

/// The sizes of a real signal's spectrum.
Shape halved(const Shape& lengths)
{
    return lengths[-1] > 0 ? lengths.with(-1, lengths[-1] / 2 + 1) : lengths;
}

Shape resultShape(const Shape& input, const Shape& lengths, int axes, Direction direction)
{
    requireRankAtLeast(input, axes);
    require(lengths.rank() == axes || !lengths.hasRank(), "fft_length {} must have {} entries", lengths, axes);
    return input.slice(0, -axes) + (direction == Direction::Forward ? halved(lengths) : lengths).withRank(axes);
}

/// Cuts the last axes down to `sizes`.
Tensor cropped(const Tensor& values, const Shape& sizes)
{
    for (int axis = -sizes.rank(); axis < 0; ++axis)
        require(values.dim(axis) >= sizes[axis], "an input of shape {} is too small for fft_length, which needs {}",
                values.shape(), sizes);
    const Shape shape = values.shape().slice(0, -sizes.rank()) + sizes;
    return View::box(values.shape(), std::vector<int64_t>(shape.rank()), shape).read(values, shape);
}

template <Direction direction>
Kernel realTransform(const Node& node)
{
    return [axes = transformedAxes(node), dtype = node.outputTypes[0]](Call& call) {
        const Shape lengths = call.in(1).toInts();
        require(lengths.isKnown(), "fft_length {} must not be negative", lengths);
        const Shape shape = resultShape(call.in(0).shape(), lengths, axes, direction);
        if (call.in(0).size() == 0 || shape.size() == 0) {
            call.out() = Tensor::zeros(dtype, shape);
            return;
        }
        constexpr bool isForward = direction == Direction::Forward;
        Tensor spectrum =
            isForward ? transformRealRows(cropped(call.in(0), lengths)) : cropped(call.in(0), halved(lengths));
        for (int axis = -axes; axis < -1; ++axis)
            transformAxis(spectrum, axis, direction);
        call.out() = isForward ? spectrum : restoreRealRows(spectrum, lengths[-1]);
    };
}

template <Direction direction>
void realTransformShape(Inference& inference)
{
    inference.set(0,
                  resultShape(inference.shape(0), inference.asShape(1), transformedAxes(inference.node()), direction));
}

} // namespace

void addFourierOps(OpRegistry& ops)
{
    ops.add({
        {"FFT", complexTransform<Direction::Forward>, shapeOfInput()},
        {"IFFT", complexTransform<Direction::Inverse>, shapeOfInput()},
        {"RFFT", realTransform<Direction::Forward>, realTransformShape<Direction::Forward>},
        {"IRFFT", realTransform<Direction::Inverse>, realTransformShape<Direction::Inverse>},
    });
    ops.alias("FFT", {"FFT2D", "FFT3D", "BatchFFT", "BatchFFT2D", "BatchFFT3D"});
    ops.alias("IFFT", {"IFFT2D", "IFFT3D", "BatchIFFT", "BatchIFFT2D", "BatchIFFT3D"});
    ops.alias("RFFT", {"RFFT2D", "RFFT3D"});
    ops.alias("IRFFT", {"IRFFT2D", "IRFFT3D"});
}

} // namespace gs
