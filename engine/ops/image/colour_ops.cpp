// Colour spaces and adjustments.

#include "engine/ops/array/operands.h"
#include "engine/ops/math/functions.h"
#include "engine/ops/math/reduction.h"
#include "engine/ops/math/widening.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/parallel.h"

namespace gs {
namespace {

template <class T>
using Pixel = std::array<T, 3>;

/// In turns of the colour wheel.
template <class T>
T hueOf(Pixel<T> rgb, T low, T high)
{
    const auto [red, green, blue] = rgb;
    const T range = high - low;
    const T start = choose(red == high, T(0), choose(green == high, T(2), T(4)));
    const T sixths = start + choose(red == high, green - blue, choose(green == high, blue - red, red - green)) / range;
    return choose(range > 0, sixths / 6 + choose(sixths < 0, T(1), T(0)), T(0));
}

template <class T>
std::pair<T, T> extremesOf(Pixel<T> rgb)
{
    return {smaller(smaller(rgb[0], rgb[1]), rgb[2]), larger(larger(rgb[0], rgb[1]), rgb[2])};
}

/// The colour of that hue whose channels run from `low` to `high`.
template <class T>
Pixel<T> colourOf(T hue, T low, T high)
{
    const auto channel = [&](T share) { return low + (high - low) * clamped(share, T(0), T(1)); };
    return {channel(std::abs(6 * hue - 3) - 1), channel(2 - std::abs(6 * hue - 2)), channel(2 - std::abs(6 * hue - 4))};
}

constexpr auto toHsv = []<class T>(Pixel<T> rgb, T) -> Pixel<T> {
    const auto [low, high] = extremesOf(rgb);
    return {hueOf(rgb, low, high), choose(high > 0, (high - low) / high, T(0)), high};
};

constexpr auto toRgb = []<class T>(Pixel<T> hsv, T) { return colourOf(hsv[0], (1 - hsv[1]) * hsv[2], hsv[2]); };

constexpr auto turnHue = []<class T>(Pixel<T> rgb, T turn) {
    const auto [low, high] = extremesOf(rgb);
    const T hue = hueOf(rgb, low, high) + turn;
    return colourOf(hue - math::floor(hue), low, high);
};

constexpr auto saturate = []<class T>(Pixel<T> rgb, T factor) {
    Pixel<T> hsv = toHsv(rgb, T());
    hsv[1] = clamped(hsv[1] * factor, T(0), T(1));
    return toRgb(hsv, T());
};

Shape pixelsShape(const Operands& in)
{
    const Shape& shape = in.shape(0);
    require(!shape.isScalar() && (shape[-1] == 3 || shape[-1] == unknownDim),
            "expected 3 channels, but the shape is {}", shape);
    return shape.with(-1, 3);
}

template <class T, class Map>
void mapRun(const T* input, T* output, int64_t count, T amount)
{
    GS_INDEPENDENT
    for (int64_t pixel = 0; pixel < count; ++pixel, input += 3, output += 3) {
        const Pixel<T> mapped = Map()(Pixel<T>{input[0], input[1], input[2]}, amount);
        output[0] = mapped[0];
        output[1] = mapped[1];
        output[2] = mapped[2];
    }
}

template <class T, class Map>
void mapPixels(Call& call)
{
    const T amount = call.inputCount() > 1 ? call.in(1).item<float>() : 0;
    const T* input = call.in(0).data<T>();
    T* output = call.allocate(0, dtypeOf<T>, pixelsShape(call)).template mutableData<T>();
    parallelFor(call.out().size() / 3, 2, [&](int64_t begin, int64_t end) {
        vectorised<mapRun<T, Map>>()(input + 3 * begin, output + 3 * begin, end - begin, amount);
    });
}

template <class Map>
Op pixelOp(std::string_view name, Map)
{
    return {name, [](const Node& node) { return kernelFor<Floats>(node, []<class T>() { return mapPixels<T, Map>; }); },
            ruleFrom(pixelsShape)};
}

/// The first version also clamps its result.
Kernel adjustContrast(const Node& node)
{
    return [dtype = node.outputTypes[0]](Call& call) {
        Tensor images = cast(call.in(0), DType::Float32);
        requireRankAtLeast(images.shape(), 3);
        const AxisSplit split{images.shape().slice(0, -3).size(), images.shape().slice(-3, -1).size(), images.dim(-1)};
        Tensor sums(DType::Float32, {images.size() ? split.outer : 0, split.inner});
        reduceMiddle(Reduction::Sum, images, split, sums);
        const auto factor = call.in(1).item<float>();
        const bool clamps = call.inputCount() > 2;
        const float high = clamps ? call.in(3).item<float>() : std::numeric_limits<float>::infinity();
        const float low = clamps ? call.in(2).item<float>() : -high;
        auto* values = images.mutableData<float>();
        for (int64_t at = 0; at < sums.size(); ++at) {
            const float mean = sums.data<float>()[at] / static_cast<float>(split.length);
            float* value = values + at / split.inner * split.length * split.inner + at % split.inner;
            for (int64_t pixel = 0; pixel < split.length; ++pixel, value += split.inner)
                *value = std::max(std::min((*value - mean) * factor + mean, high), low);
        }
        castInto(call.out(), images, dtype);
    };
}

} // namespace

void addColourOps(OpRegistry& ops)
{
    ops.add({
        pixelOp("RGBToHSV", toHsv),
        pixelOp("HSVToRGB", toRgb),
        pixelOp("AdjustHue", turnHue),
        pixelOp("AdjustSaturation", saturate),
        {"AdjustContrast", adjustContrast, shapeOfInput()},

    });
    ops.alias("AdjustContrast", {"AdjustContrastv2"});
}

} // namespace gs
