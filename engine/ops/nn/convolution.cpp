#include "engine/ops/nn/convolution.h"

#include "engine/ops/math/simd.h"
#include "engine/ops/nn/padding.h"
#include "engine/tensor/dispatch.h"
#include "engine/tensor/parallel.h"

namespace gs {
namespace {

using Convolvable = Types<float, double, int32_t>;

/// The channels fall into groups that do not mix.
struct Groups {
    Groups(const Window& window, const Shape& filter)
        : inputs(filter[-2])
        , count(window.channels / inputs)
        , allOutputs(filter[-1])
        , outputs(allOutputs / count)
        , depth(window.taps() * inputs)
    {
    }

    int64_t inputs;
    int64_t count;
    int64_t allOutputs;
    int64_t outputs;
    int64_t depth; ///< The length of a patch.
};

template <class T>
const std::byte* bytesAt(const Tensor& tensor, int64_t offset)
{
    return reinterpret_cast<const std::byte*>(tensor.data<T>() + offset);
}

template <class T>
void addRun(const T* values, int64_t count, T* sums)
{
    GS_INDEPENDENT
    for (int64_t at = 0; at < count; ++at)
        sums[at] += values[at];
}

/// Adds each of `count` pixels' patch to where it was taken from.
template <class T>
void scatterPatches(const T* patches, const Window& window, int64_t firstPixel, int64_t count, int64_t channels,
                    T* images)
{
    for (int64_t pixel = 0; pixel < count; ++pixel, patches += window.taps() * channels) {
        window.forEachTap(firstPixel + pixel, [&](int64_t tap, int64_t source) {
            addRun(patches + tap * channels, channels, images + source * window.channels);
        });
    }
}

template <class T>
void addInputGradientOfGroup(const Tensor& filter, const Tensor& gradient, const Window& window, int64_t group,
                             T* result)
{
    const Groups groups(window, filter.shape());
    RightMatrix weights{bytesAt<T>(filter, group * groups.outputs), groups.outputs, groups.depth, 1, groups.allOutputs};
    const Tensor packed = packColumns(dtypeOf<T>, weights);
    weights.packed = packed.bytes();
    const int64_t pixels = window.outputPixels();
    const int64_t block = std::min(pixels, std::max<int64_t>(96, (64 << 10) / groups.depth));
    parallelFor(window.batch, 0.05 * pixels * groups.depth * groups.outputs, [&](int64_t begin, int64_t end) {
        Tensor patches(dtypeOf<T>, {block, groups.depth});
        for (int64_t first = begin * pixels; first < end * pixels; first += block) {
            const int64_t count = std::min(block, end * pixels - first);
            auto rows = LeftMatrix::dense(bytesAt<T>(gradient, first * groups.allOutputs + group * groups.outputs),
                                          count, groups.outputs);
            rows.rowStrides.back() = groups.allOutputs;
            multiply(dtypeOf<T>, rows, weights, patches.mutableBytes(), groups.depth,
                     window.batch > 1 ? Threads::One : Threads::All);
            vectorised<scatterPatches<T>>()(patches.data<T>(), window, first, count, groups.inputs,
                                            result + group * groups.inputs);
        }
    });
}

/// Sums over a few rows of the output at a time, which keeps both operands in the cache.
template <class T>
void addFilterGradientOf(const Tensor& input, const Tensor& gradient, const Window& window, Tensor& result)
{
    const Groups groups(window, result.shape());
    const PaddedImages images(input, window);
    const auto& axes = window.axes;
    const auto& steps = images.outputSteps;
    const std::vector<int64_t> rows =
        gridOffsets({window.batch, axes[0].output, axes[1].output}, {steps[0], steps[1], steps[2]});
    const int64_t width = axes[2].output;
    const int64_t block = std::max<int64_t>(1, 512 / width);
    Tensor part(dtypeOf<T>, result.shape());
    for (int64_t first = 0; first < std::ssize(rows); first += block) {
        const int64_t count = std::min(block, std::ssize(rows) - first);
        for (int64_t group = 0; group < groups.count; ++group) {
            const LeftMatrix taps{bytesAt<T>(images.tensor, group * groups.inputs),
                                  {axes[0].size, axes[1].size, axes[2].size, groups.inputs},
                                  {images.tapSteps[0], images.tapSteps[1], images.tapSteps[2], 1},
                                  std::span(rows).subspan(first, count),
                                  width,
                                  steps[3]};
            const RightMatrix errors{bytesAt<T>(gradient, first * width * groups.allOutputs + group * groups.outputs),
                                     count * width, groups.outputs, groups.allOutputs, 1};
            multiply(dtypeOf<T>, taps, errors, part.mutableBytes() + group * groups.outputs * sizeof(T),
                     groups.allOutputs);
        }
        vectorised<addRun<T>>()(part.data<T>(), part.size(), result.mutableData<T>());
    }
}

enum class Operand { Input, Filter };

/// Adds one image's part of a depthwise gradient, given the `other` operand.
template <Operand wanted, class T>
void addDepthwise(const T* other, const T* gradient, const Window& window, int64_t copies, int64_t image, T* result)
{
    const int64_t channels = window.channels;
    const auto walk = [&](int64_t step) {
        for (int64_t pixel = image * window.outputPixels(); pixel < (image + 1) * window.outputPixels(); ++pixel) {
            const T* errors = gradient + pixel * channels * step;
            window.forEachTap(pixel, [=](int64_t tap, int64_t source) {
                for (int64_t copy = 0; copy < step; ++copy) {
                    GS_INDEPENDENT
                    for (int64_t at = 0; at < channels; ++at) {
                        const int64_t inputAt = source * channels + at;
                        const int64_t filterAt = (tap * channels + at) * step + copy;
                        result[wanted == Operand::Input ? inputAt : filterAt] +=
                            errors[at * step + copy] * other[wanted == Operand::Input ? filterAt : inputAt];
                    }
                }
            });
        }
    };
    // With one copy known at compile time, the loops are contiguous.
    copies == 1 ? walk(1) : walk(copies);
}

} // namespace

void convolve(const Tensor& input, const Tensor& filter, const Window& window, WeightCache& cache, Tensor& output)
{
    const DType dtype = output.dtype();
    const size_t width = elementSize(dtype);
    const Groups groups(window, filter.shape());
    const PaddedImages images(input, window);
    const auto& axes = window.axes;
    // The taps of one row of the window are usually one run of memory.
    const int64_t joined = images.tapSteps[2] == groups.inputs ? axes[2].size : 1;
    const std::vector<int64_t> segments =
        gridOffsets({axes[0].size, axes[1].size, axes[2].size / joined}, images.tapSteps);
    std::byte* result = output.mutableBytes();
    for (int64_t group = 0; group < groups.count; ++group) {
        const LeftMatrix patches{images.tensor.bytes() + group * groups.inputs * width,
                                 {window.batch, axes[0].output, axes[1].output, axes[2].output},
                                 images.outputSteps,
                                 segments,
                                 joined * groups.inputs,
                                 1};
        const size_t offset = group * groups.outputs * width;
        const RightMatrix weights{filter.bytes() + offset, groups.depth, groups.outputs, groups.allOutputs, 1};
        multiply(dtype, patches, groups.count == 1 ? cache.withPacking(filter, weights) : weights, result + offset,
                 groups.allOutputs);
    }
}

void addInputGradient(const Tensor& filter, const Tensor& gradient, const Window& window, Tensor& result)
{
    dispatch<Convolvable>(result.dtype(), [&]<class T>() {
        for (int64_t group = 0; group < window.channels / filter.dim(-2); ++group)
            addInputGradientOfGroup(filter, gradient, window, group, result.mutableData<T>());
    });
}

void addFilterGradient(const Tensor& input, const Tensor& gradient, const Window& window, Tensor& result)
{
    dispatch<Floats>(result.dtype(), [&]<class T>() { addFilterGradientOf<T>(input, gradient, window, result); });
}

void addDepthwiseInputGradient(const Tensor& filter, const Tensor& gradient, const Window& window, Tensor& result)
{
    dispatch<Floats>(result.dtype(), [&]<class T>() {
        T* sums = result.mutableData<T>();
        parallelFor(window.batch, 0.2 * window.outputPixels() * filter.size(), [&](int64_t begin, int64_t end) {
            for (int64_t image = begin; image < end; ++image)
                vectorised<addDepthwise<Operand::Input, T>>()(filter.data<T>(), gradient.data<T>(), window,
                                                              filter.dim(-1), image, sums);
        });
    });
}

void addDepthwiseFilterGradient(const Tensor& input, const Tensor& gradient, const Window& window, Tensor& result)
{
    dispatch<Floats>(result.dtype(), [&]<class T>() {
        const int64_t size = result.size();
        Tensor parts = Tensor::zeros(dtypeOf<T>, {window.batch, size});
        T* sums = parts.mutableData<T>();
        parallelFor(window.batch, 0.2 * window.outputPixels() * size, [&](int64_t begin, int64_t end) {
            for (int64_t image = begin; image < end; ++image)
                vectorised<addDepthwise<Operand::Filter, T>>()(input.data<T>(), gradient.data<T>(), window,
                                                               result.dim(-1), image, sums + image * size);
        });
        for (int64_t image = 0; image < window.batch; ++image)
            addRun(sums + image * size, size, result.mutableData<T>());
    });
}

} // namespace gs
