#include "engine/ops/image/resampling.h"

#include "engine/ops/math/reduction.h"
#include "engine/ops/math/simd.h"
#include "engine/tensor/dispatch.h"
#include "engine/tensor/parallel.h"

#include <cmath>
#include <numbers>

namespace gs {
namespace {

template <class TapsAt>
Weights tabulate(const Sampling& sampling, TapsAt tapsAt)
{
    Weights weights(sampling.output);
    for (int64_t at = 0; at < sampling.output; ++at)
        tapsAt(at, weights[at]);
    return weights;
}

void normalise(std::vector<Tap>& taps)
{
    float total = 0;
    for (const Tap& tap : taps)
        total += tap.weight;
    for (Tap& tap : taps)
        tap.weight *= std::abs(total) >= 1000 * std::numeric_limits<float>::min() ? 1 / total : 0;
}

/// Keys' cubic, whose slope at distance 1 is `a`.
float cubic(float x, float a)
{
    return x <= 1 ? ((a + 2) * x - (a + 3)) * x * x + 1 : x < 2 ? ((a * x - 5 * a) * x + 8 * a) * x - 4 * a : 0;
}

float mitchell(float x)
{
    if (x >= 1)
        return x < 2 ? ((-7.0F / 18 * x + 2) * x - 10.0F / 3) * x + 16.0F / 9 : 0;
    return (7.0F / 6 * x - 2) * x * x + 8.0F / 9;
}

template <int radius>
float lanczos(float x)
{
    const float angle = std::numbers::pi_v<float> * x;
    return x > radius ? 0 : x <= 1e-3F ? 1 : radius * std::sin(angle) * std::sin(angle / radius) / (angle * angle);
}

struct Filter {
    std::string_view name;
    float radius;
    float (*weightAt)(float distance);
};

constexpr Filter filters[] = {
    {"lanczos1", 1, lanczos<1>},
    {"lanczos3", 3, lanczos<3>},
    {"lanczos5", 5, lanczos<5>},
    {"gaussian", 1.5F, [](float x) { return x < 1.5F ? std::exp(-2 * x * x) : 0; }},
    {"box", 1, [](float x) { return x < 0.5F ? 1
                                 : x == 0.5F ? 0.5F
                                             : 0; }},
    {"triangle", 1, [](float x) { return std::max(0.0F, 1 - x); }},
    {"keyscubic", 2, [](float x) { return cubic(x, -0.5F); }},
    {"mitchellcubic", 2, mitchell},
};

/// A `fixedInner` other than 0 is split.inner, known at compile time.
template <class T, int64_t fixedInner>
void resampleLines(const T* input, AxisSplit split, const Weights& weights, int64_t begin, int64_t end, T* output)
{
    const int64_t size = std::ssize(weights);
    const int64_t inner = fixedInner ? fixedInner : split.inner;
    for (int64_t block = begin / size; block * size < end; ++block) {
        for (int64_t line = std::max(begin, block * size); line < std::min(end, (block + 1) * size); ++line) {
            std::array<T, fixedInner> few{};
            T* sums = fixedInner ? few.data() : output + line * inner;
            for (const Tap tap : weights[line - block * size]) {
                const T* source = input + (block * split.length + tap.source) * inner;
                GS_INDEPENDENT
#pragma GCC unroll 3
                for (int64_t at = 0; at < inner; ++at)
                    sums[at] += source[at] * tap.weight;
            }
            std::ranges::copy(few, output + line * inner);
        }
    }
}

} // namespace

Between between(float position, int64_t size)
{
    const Sampling axis{size, size};
    return {axis.inside(std::floor(position)), axis.inside(std::ceil(position)), position - std::floor(position)};
}

std::vector<int64_t> nearestPixels(const Sampling& sampling)
{
    std::vector<int64_t> pixels;
    for (int64_t at = 0; at < sampling.output; ++at) {
        const float position = (static_cast<float>(at) + (sampling.usesCentres ? 0.5F : 0)) * sampling.scale();
        pixels.push_back(sampling.inside(sampling.alignsCorners ? std::round(position) : position));
    }
    return pixels;
}

Weights nearestWeights(const Sampling& sampling)
{
    const std::vector<int64_t> pixels = nearestPixels(sampling);
    return tabulate(sampling, [&](int64_t at, std::vector<Tap>& taps) { taps = {{pixels[at], 1}}; });
}

Weights linearWeights(const Sampling& sampling)
{
    return tabulate(sampling, [&](int64_t at, std::vector<Tap>& taps) {
        const Between point = between(sampling.position(at), sampling.input);
        taps = {{point.low, 1 - point.share}, {point.high, point.share}};
    });
}

/// With pixel centres, taps outside the image are dropped; without, they repeat its edge.
Weights cubicWeights(const Sampling& sampling)
{
    constexpr float tableSize = 1024; // TensorFlow looks the weights up, which rounds the position.
    return tabulate(sampling, [&](int64_t at, std::vector<Tap>& taps) {
        const float base = std::floor(sampling.position(at));
        const float fraction = std::rint((sampling.position(at) - base) * tableSize) / tableSize;
        for (const float shift : {-1.0F, 0.0F, 1.0F, 2.0F}) {
            const int64_t source = sampling.inside(base + shift);
            if (!sampling.usesCentres || static_cast<float>(source) == base + shift)
                taps.push_back({source, cubic(std::abs(shift - fraction), sampling.usesCentres ? -0.5F : -0.75F)});
        }
        if (sampling.usesCentres)
            normalise(taps);
    });
}

Weights areaWeights(const Sampling& sampling)
{
    return tabulate(sampling, [&](int64_t at, std::vector<Tap>& taps) {
        const float begin = sampling.position(at);
        const float end = sampling.position(at + 1);
        for (auto source = static_cast<int64_t>(begin); static_cast<float>(source) < end; ++source) {
            const auto edge = static_cast<float>(source);
            taps.push_back(
                {sampling.inside(edge), (std::min(edge + 1, end) - std::max(edge, begin)) / sampling.scale()});
        }
    });
}

Weights filterWeights(const Sampling& sampling, std::string_view name, float scale, float shift, bool antialias)
{
    const Filter* filter = std::ranges::find(filters, name, &Filter::name);
    require(filter != std::end(filters), "there is no kernel_type {}", name);
    require(scale > 0, "the scale {} must be positive", scale);
    const float step = 1 / scale;
    const float spread = antialias ? std::max(step, 1.0F) : 1;
    const auto size = static_cast<float>(sampling.input);
    return tabulate(sampling, [&](int64_t at, std::vector<Tap>& taps) {
        const float centre = (static_cast<float>(at) + 0.5F) * step - step * shift;
        if (!(centre >= 0 && centre <= size))
            return;
        const int64_t last = sampling.inside(std::min(centre + filter->radius * spread - 0.5F, size));
        for (int64_t source = sampling.inside(std::ceil(centre - filter->radius * spread - 0.5F)); source <= last;
             ++source)
            taps.push_back(
                {source, filter->weightAt(std::abs((static_cast<float>(source) + 0.5F - centre) * (1 / spread)))});
        normalise(taps);
    });
}

Weights reversed(const Weights& weights, int64_t input)
{
    Weights result(input);
    for (int64_t at = 0; at < std::ssize(weights); ++at) {
        for (const Tap& tap : weights[at])
            result[tap.source].push_back({at, tap.weight});
    }
    return result;
}

Tensor resample(const Tensor& images, int axis, const Weights& weights)
{
    const AxisSplit split = splitAround(images.shape(), axis);
    Tensor result = Tensor::zeros(images.dtype(), images.shape().with(axis, std::ssize(weights)));
    dispatch<Floats>(images.dtype(), [&]<class T>() {
        if (result.size() == 0)
            return;
        T* output = result.mutableData<T>();
        constexpr int64_t rgb = 3;
        const auto run = split.inner == rgb ? vectorised<resampleLines<T, rgb>>() : vectorised<resampleLines<T, 0>>();
        parallelFor(result.size() / split.inner, split.inner + 10.0,
                    [&](int64_t begin, int64_t end) { run(images.data<T>(), split, weights, begin, end, output); });
    });
    return result;
}

} // namespace gs
