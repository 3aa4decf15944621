#include "engine/ops/nn/winograd.h"

#include "engine/ops/linalg/tile.h"
#include "engine/ops/math/simd.h"
#include "engine/tensor/parallel.h"

namespace gs {
namespace {

/// A patch of 4 by 4 input pixels gives 2 by 2 outputs, through a matrix product for each of its 16 points.
constexpr int side = 4;
constexpr int points = side * side;
constexpr int64_t panelWidth = panelBytes / sizeof(float);

/// The room for one point's matrix. Strides that are powers of two would make the points evict each other.
constexpr int64_t spaced(int64_t size)
{
    return (size + panelWidth - 1) / panelWidth * panelWidth | panelWidth;
}

template <size_t size>
using Line = std::array<float, size>;

/// Applies `transform` to the columns and then to the rows of the square that read(row, column) gives.
template <size_t size, class Read, class Transform, class Write>
void transformSquare(Read read, Transform transform, Write write)
{
    using Result = decltype(transform(Line<size>()));
    std::array<Line<size>, Result().size()> halfway;
#pragma GCC unroll 4
    for (size_t column = 0; column < size; ++column) {
        Line<size> line;
#pragma GCC unroll 4
        for (size_t row = 0; row < size; ++row)
            line[row] = read(row, column);
        const Result result = transform(line);
#pragma GCC unroll 4
        for (size_t row = 0; row < result.size(); ++row)
            halfway[row][column] = result[row];
    }
#pragma GCC unroll 4
    for (size_t row = 0; row < halfway.size(); ++row) {
        const Result result = transform(halfway[row]);
#pragma GCC unroll 4
        for (size_t column = 0; column < result.size(); ++column)
            write(row, column, result[column]);
    }
}

/// One panel of output channels, for each input channel and point.
void transformFilterPanel(const float* filter, int64_t inputs, int64_t outputs, float* packed)
{
    const int64_t matrixSize = inputs * outputs;
    for (int64_t input = 0; input < inputs; ++input, filter += outputs, packed += panelWidth) {
        GS_INDEPENDENT
        for (int64_t at = 0; at < panelWidth; ++at) {
            transformSquare<3>([&](size_t row, size_t column) { return filter[(row * 3 + column) * matrixSize + at]; },
                               [](const Line<3>& g) {
                                   return Line<side>{g[0], (g[0] + g[2] + g[1]) / 2, (g[0] + g[2] - g[1]) / 2, g[2]};
                               },
                               [&](size_t row, size_t column, float value) {
                                   packed[(row * side + column) * spaced(matrixSize) + at] = value;
                               });
        }
    }
}

Tensor transformFilter(const Tensor& filter)
{
    const int64_t inputs = filter.dim(-2);
    const int64_t outputs = filter.dim(-1);
    Tensor packed(DType::Float32, {points, spaced(inputs * outputs)});
    auto* target = packed.mutableData<float>();
    parallelFor(outputs / panelWidth, 50.0 * inputs, [&](int64_t begin, int64_t end) {
        for (int64_t first = begin * panelWidth; first < end * panelWidth; first += panelWidth)
            vectorised<transformFilterPanel>()(filter.data<float>() + first, inputs, outputs, target + first * inputs);
    });
    return packed;
}

void transformPatch(std::array<const float*, points> pixels, int64_t channels, float* target, int64_t pointStride)
{
    GS_INDEPENDENT
    for (int64_t at = 0; at < channels; ++at) {
        transformSquare<side>(
            [&](size_t row, size_t column) { return pixels[row * side + column][at]; },
            [](const Line<side>& d) {
                return Line<side>{d[0] - d[2], d[1] + d[2], d[2] - d[1], d[1] - d[3]};
            },
            [&](size_t row, size_t column, float value) { target[(row * side + column) * pointStride + at] = value; });
    }
}

/// `flaws` stays zero while all values are finite.
void restorePatch(const float* source, int64_t pointStride, int64_t channels, std::array<float*, 4> pixels,
                  float* flaws)
{
    GS_INDEPENDENT
    for (int64_t at = 0; at < channels; ++at) {
        float total = 0;
        transformSquare<side>(
            [&](size_t row, size_t column) { return source[(row * side + column) * pointStride + at]; },
            [](const Line<side>& m) {
                return Line<2>{m[0] + m[1] + m[2], m[1] - m[2] - m[3]};
            },
            [&](size_t row, size_t column, float value) { total += pixels[row * 2 + column][at] = value; });
        flaws[at] += total * 0;
    }
}

/// One thread's share of the patches, taken in blocks that stay in the cache.
class Patches {
public:
    Patches(const Window& window, const float* input, const float* weights, float* output, int64_t outputs,
            int64_t count)
        : m_height(window.axes[1])
        , m_width(window.axes[2])
        , m_input(input)
        , m_weights(weights)
        , m_output(output)
        , m_inputs(window.channels)
        , m_outputs(outputs)
        , m_transformed(DType::Float32, {points, spaced(count * m_inputs)})
        , m_products(DType::Float32, {points, spaced(count * outputs)})
        , m_zeros(m_inputs)
        , m_discarded(outputs)
        , m_flaws(outputs)
    {
    }

    void compute(int64_t first, int64_t count)
    {
        auto* transformed = m_transformed.mutableData<float>();
        auto* products = m_products.mutableData<float>();
        for (int64_t at = 0; at < count; ++at)
            vectorised<transformPatch>()(pixelsOf<side>(first + at, m_input, m_inputs, m_zeros.data()), m_inputs,
                                         transformed + at * m_inputs, m_transformed.dim(1));
        for (int point = 0; point < points; ++point) {
            auto weights = RightMatrix::dense(nullptr, m_inputs, m_outputs);
            weights.packed = reinterpret_cast<const std::byte*>(m_weights + point * spaced(m_inputs * m_outputs));
            const auto* rows = reinterpret_cast<const std::byte*>(transformed + point * m_transformed.dim(1));
            multiply(DType::Float32, LeftMatrix::dense(rows, count, m_inputs), weights,
                     reinterpret_cast<std::byte*>(products + point * m_products.dim(1)), m_outputs, Threads::One);
        }
        for (int64_t at = 0; at < count; ++at)
            vectorised<restorePatch>()(products + at * m_outputs, m_products.dim(1), m_outputs,
                                       pixelsOf<2>(first + at, m_output, m_outputs, m_discarded.data()),
                                       m_flaws.data());
    }

    bool isFinite() const
    {
        return std::ranges::all_of(m_flaws, [](float flaw) { return flaw == 0; });
    }

private:
    /// A patch's pixels in the input, or the smaller square in the output, with `outside` for those past the edge.
    template <int size, class T>
    std::array<T*, size * size> pixelsOf(int64_t patch, T* images, int64_t channels,
                                         std::type_identity_t<T>* outside) const
    {
        constexpr bool isInput = size == side;
        const int64_t across = (m_width.output + 1) / 2;
        const int64_t down = (m_height.output + 1) / 2;
        const int64_t height = isInput ? m_height.input : m_height.output;
        const int64_t width = isInput ? m_width.input : m_width.output;
        const int64_t top = patch / across % down * 2 - (isInput ? m_height.before : 0);
        const int64_t left = patch % across * 2 - (isInput ? m_width.before : 0);
        T* image = images + patch / across / down * height * width * channels;
        std::array<T*, size * size> pixels;
        for (int at = 0; at < size * size; ++at) {
            const int64_t y = top + at / size;
            const int64_t x = left + at % size;
            pixels[at] = y >= 0 && y < height && x >= 0 && x < width ? image + (y * width + x) * channels : outside;
        }
        return pixels;
    }

    WindowAxis m_height;
    WindowAxis m_width;
    const float* m_input;
    const float* m_weights;
    float* m_output;
    int64_t m_inputs;
    int64_t m_outputs;
    Tensor m_transformed;
    Tensor m_products;
    std::vector<float> m_zeros;
    std::vector<float> m_discarded;
    std::vector<float> m_flaws;
};

int64_t patchCount(const Window& window)
{
    return window.batch * ((window.axes[1].output + 1) / 2) * ((window.axes[2].output + 1) / 2);
}

} // namespace

bool suitsWinograd(const Window& window, const Tensor& filter)
{
    constexpr int64_t leastChannels = 32;
    constexpr int64_t leastPatches = 36;
    const auto isPlain = [](const WindowAxis& axis) {
        return axis.size == 3 && axis.stride == 1 && axis.dilation == 1 && axis.output > 3;
    };
    return window.rank == 2 && isPlain(window.axes[1]) && isPlain(window.axes[2]) && filter.dtype() == DType::Float32
        && filter.dim(-2) == window.channels && std::min(window.channels, filter.dim(-1)) >= leastChannels
        && filter.dim(-1) % panelWidth == 0 && patchCount(window) >= leastPatches;
}

bool convolveByWinograd(const Tensor& input, const Tensor& filter, const Window& window, WeightCache& cache,
                        Tensor& output)
{
    const Tensor* kept = cache.find(filter, [&] { return transformFilter(filter); });
    const Tensor weights = kept ? *kept : transformFilter(filter);
    const int64_t outputs = filter.dim(-1);
    auto* result = output.mutableData<float>();
    // Small weights stay in the cache beside a small block; large ones are streamed, as seldom as can be.
    const int64_t most = (window.channels * outputs <= 64 * 64 ? 3 : 9) * tileRows;
    std::atomic<bool> isFinite = true;
    parallelFor(patchCount(window), 0.4 * window.channels * outputs, [&](int64_t begin, int64_t end) {
        Patches patches(window, input.data<float>(), weights.data<float>(), result, outputs, most);
        for (int64_t first = begin; first < end; first += most)
            patches.compute(first, std::min(most, end - first));
        if (!patches.isFinite())
            isFinite = false;
    });
    return isFinite;
}

} // namespace gs
