#include "engine/ops/nn/sliding.h"

#include "engine/ops/math/folding.h"
#include "engine/tensor/dispatch.h"
#include "engine/tensor/parallel.h"

namespace gs {
namespace {

enum class Fold { Weighted, Sum, Max };

template <class T>
struct Row {
    const T* input;
    const T* weights;
    T* output;
    std::span<const int64_t> taps;
    int64_t pixels;
    int64_t inputStep; ///< Between output pixels.
    int64_t channels;
};

template <class T, int lanes>
struct VectorOf {
    using Type [[gnu::vector_size(lanes * sizeof(T))]] = T;
};

/// Several pixels at once share the loads of the weights, and hide the latency of each other's sums.
template <Fold fold, class T, int lanes, int pixels>
void foldTile(const Row<T>& row, int64_t pixel, int64_t channel)
{
    using Vector = typename VectorOf<T, lanes>::Type;
    const T* input = row.input + pixel * row.inputStep + channel;
    Vector totals[pixels];
#pragma GCC unroll 8
    for (int at = 0; at < pixels; ++at)
        totals[at] = Vector{} + (fold == Fold::Max ? MaxOf<T>::identity : T(0));
    int64_t weightAt = channel;
    for (const int64_t tap : row.taps) {
        Vector weight{};
        if constexpr (fold == Fold::Weighted)
            std::memcpy(&weight, row.weights + weightAt, sizeof weight);
        weightAt += row.channels;
#pragma GCC unroll 8
        for (int at = 0; at < pixels; ++at) {
            Vector value;
            std::memcpy(&value, input + tap + at * row.inputStep, sizeof value);
            if constexpr (fold == Fold::Max)
                totals[at] = (totals[at] < value) | (value != value) ? value : totals[at];
            else
                totals[at] += fold == Fold::Weighted ? value * weight : value;
        }
    }
    T* output = row.output + pixel * row.channels + channel;
    const int64_t channels = row.channels;
#pragma GCC unroll 8
    for (int at = 0; at < pixels; ++at) {
        const Vector total = totals[at];
        std::memcpy(output + at * channels, &total, sizeof total);
    }
}

/// A last tile that would stick out is moved back instead, and computes some elements again.
template <Fold fold, class T, int lanes, int pixels>
void foldRowInTiles(const Row<T>& shared)
{
    const Row<T> row = shared;
    for (int64_t pixel = 0; pixel < row.pixels; pixel += pixels) {
        for (int64_t channel = 0; channel < row.channels; channel += lanes)
            foldTile<fold, T, lanes, pixels>(row, std::min(pixel, row.pixels - pixels),
                                             std::min(channel, row.channels - lanes));
    }
}

template <Fold fold, class T, int lanes>
auto rowFolder(int64_t pixels)
{
    // Most networks' widths are multiples of 7.
    constexpr int many = 7;
    constexpr int few = 4;
    if (pixels % many == 0 || pixels > 4 * many)
        return vectorised<foldRowInTiles<fold, T, lanes, many>>();
    return pixels >= few ? vectorised<foldRowInTiles<fold, T, lanes, few>>()
                         : vectorised<foldRowInTiles<fold, T, lanes, 1>>();
}

template <Fold fold, class T>
void slide(const PaddedImages& images, const T* weights, const Window& window, Tensor& output)
{
    const auto& axes = window.axes;
    const int64_t channels = output.dim(-1);
    const int64_t pixels = axes[2].output;
    const std::vector<int64_t> taps = gridOffsets({axes[0].size, axes[1].size, axes[2].size}, images.tapSteps);
    constexpr int lanes = 32 / sizeof(T);
    const auto foldRow = channels >= lanes ? rowFolder<fold, T, lanes>(pixels) : rowFolder<fold, T, 1>(pixels);
    const T* input = images.tensor.data<T>();
    T* result = output.mutableData<T>();
    const double cost = 0.06 * pixels * std::max<int64_t>(channels, lanes) * std::ssize(taps);
    parallelFor(output.size() / (pixels * channels), cost, [&](int64_t begin, int64_t end) {
        for (int64_t row = begin; row < end; ++row) {
            const int64_t plane = row / axes[1].output;
            const int64_t offset = plane / axes[0].output * images.outputSteps[0]
                + plane % axes[0].output * images.outputSteps[1] + row % axes[1].output * images.outputSteps[2];
            foldRow({input + offset, weights, result + row * pixels * channels, taps, pixels, images.outputSteps[3],
                     channels});
        }
    });
}

} // namespace

void convolveDepthwise(const Tensor& input, const Tensor& filter, const Window& window, Tensor& output)
{
    dispatch<Floats>(input.dtype(), [&]<class T>() {
        if (output.size() > 0)
            slide<Fold::Weighted>(PaddedImages(input, window, {}, output.dim(-1) / window.channels), filter.data<T>(),
                                  window, output);
    });
}

void sumWindows(const Tensor& input, const Window& window, Tensor& output)
{
    dispatch<Floats>(input.dtype(), [&]<class T>() {
        if (output.size() > 0)
            slide<Fold::Sum, T>(PaddedImages(input, window), nullptr, window, output);
    });
}

void maxWindows(const Tensor& input, const Window& window, Tensor& output)
{
    dispatch<Types<float, double, int64_t>>(input.dtype(), [&]<class T>() {
        if (output.size() > 0)
            slide<Fold::Max, T>(PaddedImages(input, window, Tensor::scalar(MaxOf<T>::identity)), nullptr, window,
                                output);
    });
}

} // namespace gs
