#include "engine/ops/nn/sliding.h"

#include "engine/ops/math/folding.h"
#include "engine/ops/nn/padding.h"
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
    T start; ///< Of each total.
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
        totals[at] = Vector{} + row.start;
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
                totals[at] = totals[at] < value ? value : totals[at];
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

/// The input rows under one output row. Padding only these, as they come, keeps the copies in the nearest cache.
class Band {
public:
    Band(const Tensor& input, const PaddedRows& rows, const Window& window)
        : m_rows(rows)
        , m_axes(window.axes)
        , m_height((m_axes[1].size - 1) * m_axes[1].dilation + 1)
        , m_tensor(rows.differFromImages() ? Tensor(input.dtype(), {m_axes[0].size, m_height, rows.length()}) : input)
        , m_heldRows(rows.differFromImages() ? m_axes[0].size * m_height : 0, -1)
        , m_taps(window.taps())
    {
    }

    const Tensor& tensor() const { return m_tensor; }

    /// The offsets in tensor() of the taps of that output row's first pixel.
    std::span<const int64_t> moveTo(int64_t outputRow)
    {
        const auto& [depth, height, width] = m_axes;
        const int64_t plane = outputRow / height.output;
        const int64_t firstPlane = plane / depth.output * depth.padded() + plane % depth.output * depth.stride;
        const int64_t top = outputRow % height.output * height.stride;
        const int64_t step = width.dilation * m_rows.shape()[4];
        int64_t* tap = m_taps.data();
        for (int64_t k = 0; k < depth.size; ++k) {
            for (int64_t j = 0; j < height.size; ++j) {
                const int64_t row = (firstPlane + k * depth.dilation) * height.padded() + top + j * height.dilation;
                const int64_t start = placeOf(row, k) * m_rows.length();
                for (int64_t i = 0; i < width.size; ++i)
                    *tap++ = start + i * step;
            }
        }
        return m_taps;
    }

private:
    int64_t placeOf(int64_t row, int64_t plane)
    {
        if (m_heldRows.empty())
            return row;
        const int64_t place = plane * m_height + row % m_height;
        if (std::exchange(m_heldRows[place], row) != row)
            m_rows.write(row, m_tensor.mutableBytes() + place * m_rows.length() * elementSize(m_tensor.dtype()));
        return place;
    }

    const PaddedRows& m_rows;
    const std::array<WindowAxis, Window::maxAxes>& m_axes;
    int64_t m_height;
    Tensor m_tensor;
    std::vector<int64_t> m_heldRows;
    std::vector<int64_t> m_taps;
};

template <Fold fold, class T>
void slide(const Tensor& input, const T* weights, const Window& window, Tensor& output, T start = 0)
{
    if (output.size() == 0)
        return;
    const int64_t channels = output.dim(-1);
    const int64_t pixels = window.axes[2].output;
    const PaddedRows rows(input, window, Tensor::scalar(start), channels / window.channels);
    constexpr int lanes = 32 / sizeof(T);
    const auto foldRow = channels >= lanes ? rowFolder<fold, T, lanes>(pixels) : rowFolder<fold, T, 1>(pixels);
    T* result = output.mutableData<T>();
    const double cost = 0.06 * pixels * std::max<int64_t>(channels, lanes) * window.taps();
    parallelFor(output.size() / (pixels * channels), cost, [&](int64_t begin, int64_t end) {
        Band band(input, rows, window);
        for (int64_t row = begin; row < end; ++row) {
            const std::span<const int64_t> taps = band.moveTo(row);
            foldRow({band.tensor().data<T>(), weights, result + row * pixels * channels, taps, pixels,
                     window.axes[2].stride * channels, channels, start});
        }
    });
}

} // namespace

void convolveDepthwise(const Tensor& input, const Tensor& filter, const Window& window, Tensor& output)
{
    dispatch<Floats>(input.dtype(), [&]<class T>() { slide<Fold::Weighted>(input, filter.data<T>(), window, output); });
}

void sumWindows(const Tensor& input, const Window& window, Tensor& output)
{
    dispatch<Floats>(input.dtype(), [&]<class T>() { slide<Fold::Sum, T>(input, nullptr, window, output); });
}

void maxWindows(const Tensor& input, const Window& window, Tensor& output, double least)
{
    dispatch<Types<float, double, int64_t>>(input.dtype(), [&]<class T>() {
        const T start = std::is_integral_v<T> ? MaxOf<T>::identity : static_cast<T>(least);
        slide<Fold::Max, T>(input, nullptr, window, output, start);
    });
}

} // namespace gs
