#include "engine/ops/linalg/tile.h"

#include "engine/ops/math/simd.h"
#include "engine/ops/math/widening.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace gs {
namespace {

template <class T, int width>
void addScaled(T factor, const T* line, T (&sums)[width])
{
    for (int column = 0; column < width; ++column)
        sums[column] += times(factor, line[column]);
}

/// For any dtype and processor: a row and a panel at a time.
template <class T>
void multiplyPlainly(const Tile& tile, int rows)
{
    constexpr int width = panelBytes / sizeof(T);
    const LeftMatrix& left = *tile.left;
    for (int64_t first = 0; first < tile.columns; first += width) {
        for (int row = 0; row < rows; ++row) {
            T sums[width] = {};
            const std::byte* line = tile.panel + first / width * tile.panelStride;
            for (const int64_t segment : left.segments) {
                const T* values = reinterpret_cast<const T*>(left.data) + tile.rowOffsets[row] + segment;
                for (int64_t at = 0; at < left.segmentLength; ++at, line += tile.lineStride) {
                    addScaled(values[at * left.step], reinterpret_cast<const T*>(line), sums);
                }
            }
            std::copy_n(sums, std::min<int64_t>(width, tile.columns - first),
                        reinterpret_cast<T*>(tile.result + row * tile.resultStride) + first);
        }
    }
}

template <class T, int... index>
TileKernels plainKernels(std::integer_sequence<int, index...>)
{
    const std::array<TileKernel, tileRows> kernels{
        [](const Tile& tile) { vectorised<multiplyPlainly<T>>()(tile, index + 1); }...};
    return {kernels, kernels, kernels};
}

#if defined(__x86_64__)

GS_WIDE inline __m256 load(const float* values)
{
    return _mm256_loadu_ps(values);
}
GS_WIDE inline __m256d load(const double* values)
{
    return _mm256_loadu_pd(values);
}
GS_WIDE inline __m256 multiplyAdd(float a, __m256 b, __m256 sum)
{
    return _mm256_fmadd_ps(_mm256_set1_ps(a), b, sum);
}
GS_WIDE inline __m256d multiplyAdd(double a, __m256d b, __m256d sum)
{
    return _mm256_fmadd_pd(_mm256_set1_pd(a), b, sum);
}

/// Masked stores are slow on some processors.
GS_WIDE inline void storeFirst(float* words, __m256 bits, int64_t count)
{
    if (count >= 8)
        return _mm256_storeu_ps(words, bits);
    __m128 part = _mm256_castps256_ps128(bits);
    if (count >= 4) {
        _mm_storeu_ps(words, part);
        part = _mm256_extractf128_ps(bits, 1);
    }
    for (int64_t at = count >= 4 ? 4 : 0; at < count; ++at, part = _mm_permute_ps(part, _MM_SHUFFLE(0, 3, 2, 1)))
        _mm_store_ss(words + at, part);
}

/// The loops over rows and vectors must be unrolled, for the sums to stay in registers.
template <class T, int rows, int vectors>
GS_WIDE void multiplyInRegisters(const Tile& tile)
{
    using Vector = decltype(load(static_cast<const T*>(nullptr)));
    constexpr int lanes = sizeof(Vector) / sizeof(T);
    const LeftMatrix& left = *tile.left;
    Vector sums[rows][vectors] = {};
    const std::byte* line = tile.panel;
    const std::byte* upcoming = tile.upcoming;
    for (const int64_t segment : left.segments) {
        const T* values[rows];
#pragma GCC unroll 8
        for (int row = 0; row < rows; ++row)
            values[row] = reinterpret_cast<const T*>(left.data) + tile.rowOffsets[row] + segment;
        const int64_t end = left.segmentLength * left.step;
        for (int64_t at = 0; at < end; at += left.step, line += tile.lineStride, upcoming += tile.upcomingStride) {
            __builtin_prefetch(upcoming, 0, 2);
#pragma GCC unroll 8
            for (int row = 0; row < rows; ++row) {
#pragma GCC unroll 8
                for (int vector = 0; vector < vectors; ++vector) {
                    const T* weights = reinterpret_cast<const T*>(line + vector / 2 * tile.panelStride);
                    sums[row][vector] =
                        multiplyAdd(values[row][at], load(weights + vector % 2 * lanes), sums[row][vector]);
                }
            }
        }
    }

    // Only the last two vectors can be short.
    const int64_t missing = (vectors * lanes - tile.columns) * static_cast<int64_t>(sizeof(T) / sizeof(int32_t));
    std::byte* target = tile.result;
    const int64_t stride = tile.resultStride;
#pragma GCC unroll 8
    for (int row = 0; row < rows; ++row, target += stride) {
#pragma GCC unroll 8
        for (int vector = 0; vector < vectors; ++vector) {
            auto* words = reinterpret_cast<float*>(target + vector * sizeof(Vector));
            const auto bits = reinterpret_cast<__m256>(sums[row][vector]);
            if (missing == 0 || vector < vectors - 2) [[likely]]
                _mm256_storeu_ps(words, bits);
            else
                storeFirst(words, bits, 8 * (vectors - vector) - missing);
        }
    }
}

template <class T, int... index>
TileKernels registerKernels(std::integer_sequence<int, index...>)
{
    return {{multiplyInRegisters<T, index + 1, 1>...},
            {multiplyInRegisters<T, index + 1, 2>...},
            {multiplyInRegisters<T, index + 1, 2 * panelsOfTile(index + 1)>...}};
}

#endif

template <class T>
TileKernels bestKernels()
{
    constexpr auto rows = std::make_integer_sequence<int, tileRows>();
#if defined(__x86_64__)
    if constexpr (std::is_floating_point_v<T>) {
        if (hasWideVectors())
            return registerKernels<T>(rows);
    }
#endif
    return plainKernels<T>(rows);
}

} // namespace

const TileKernels& tileKernels(DType dtype)
{
    return dispatch<WideNumbers>(dtype, []<class T>() -> const TileKernels& {
        static const TileKernels kernels = bestKernels<T>();
        return kernels;
    });
}

} // namespace gs
