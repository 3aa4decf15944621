// A picture as a network takes it: resized, with its channels in order, and normalised.

#include "engine/io/feeds/sources.h"
#include "engine/io/media/image.h"
#include "engine/tensor/view.h"

namespace gs {
namespace {

/// What the target's shape says about a picture.
struct Layout {
    int64_t height = unknownDim;
    int64_t width = unknownDim;
    int64_t channels = unknownDim;
    bool hasChannelsFirst = false;
};

bool isChannelCount(int64_t size)
{
    return size >= 1 && size <= 4;
}

/// A flat input such as [?,784] holds a square.
Layout flatLayout(int64_t size)
{
    for (const int64_t channels : {1, 3}) {
        const int64_t side = std::llround(std::sqrt(std::max<int64_t>(size, 0) / channels));
        if (side > 0 && side * side * channels == size)
            return {side, side, channels};
    }
    return {};
}

Layout layoutFor(const Shape& shape)
{
    if (shape.rank() <= 0)
        return {};
    if (shape.rank() == 1 || (shape.rank() == 2 && shape[0] <= 1 && shape[1] != unknownDim))
        return flatLayout(shape[-1]);
    if (shape.rank() == 2 || (shape.rank() == 3 && shape[2] > 4 && shape[0] != 3))
        return {shape[-2], shape[-1], 1};
    if (!isChannelCount(shape[-1]) && isChannelCount(shape[-3]))
        return {shape[-2], shape[-1], shape[-3], true};
    return {shape[-3], shape[-2], shape[-1]};
}

/// Where one output row or column takes its values from.
struct Tap {
    int64_t before;
    int64_t after;
    float share; ///< Of `after`.
};

/// With pixel centres at halves, as tf.image.resize has them.
std::vector<Tap> tapsFor(int64_t start, int64_t length, int64_t count, bool isNearest)
{
    const float scale = static_cast<float>(length) / static_cast<float>(count);
    const auto inside = [&](float place) {
        return start + std::clamp<int64_t>(static_cast<int64_t>(place), 0, length - 1);
    };
    std::vector<Tap> taps;
    for (int64_t index = 0; index < count; ++index) {
        const float centre = (static_cast<float>(index) + 0.5F) * scale;
        const float place = isNearest ? std::floor(centre) : centre - 0.5F;
        taps.push_back({inside(std::floor(place)), inside(std::ceil(place)), place - std::floor(place)});
    }
    return taps;
}

/// From 16-bit pixels to floats from 0 to 255.
Tensor resized(const Tensor& image, int64_t height, int64_t width, const FeedText& feed)
{
    Tensor result(DType::Float32, {height, width, image.dim(2)});
    int64_t usedHeight = image.dim(0);
    int64_t usedWidth = image.dim(1);
    if (feed.choice("fit", {"stretch", "crop"}) == "crop") {
        usedHeight = std::clamp<int64_t>(image.dim(1) * height / width, 1, usedHeight);
        usedWidth = std::clamp<int64_t>(image.dim(0) * width / height, 1, usedWidth);
    }
    const bool isNearest = feed.choice("method", {"bilinear", "nearest"}) == "nearest";
    const std::vector<Tap> columns = tapsFor((image.dim(1) - usedWidth) / 2, usedWidth, width, isNearest);
    const int64_t channels = image.dim(2);
    float* target = result.mutableData<float>();
    for (const Tap& row : tapsFor((image.dim(0) - usedHeight) / 2, usedHeight, height, isNearest)) {
        const auto along = [&](int64_t y, const Tap& column, int64_t channel) {
            const uint16_t* line = image.data<uint16_t>() + y * image.dim(1) * channels + channel;
            const float left = static_cast<float>(line[column.before * channels]) / 257;
            return left + (static_cast<float>(line[column.after * channels]) / 257 - left) * column.share;
        };
        for (const Tap& column : columns) {
            for (int64_t channel = 0; channel < channels; ++channel) {
                const float top = along(row.before, column, channel);
                *target++ = top + (along(row.after, column, channel) - top) * row.share;
            }
        }
    }
    return result;
}

std::vector<double> perChannel(const FeedText& feed, const std::string& key, int64_t channels, double fallback)
{
    std::vector<double> numbers = feed.numbers(key);
    require(numbers.size() <= 1 || std::ssize(numbers) == channels,
            "{}= has {} numbers, but the picture has {} channels", key, numbers.size(), channels);
    numbers.resize(channels, numbers.empty() ? fallback : numbers[0]);
    return numbers;
}

void normalise(Tensor& pixels, const FeedText& feed, DType dtype)
{
    const int64_t channels = pixels.dim(2);
    const bool isWhole = isInteger(storageOf(dtype)) || dtype == DType::Bool;
    const auto [low, high] = feed.span("scale").value_or(std::pair(0.0, dtype == DType::UInt16 ? 65535.0 : 255.0));
    const std::vector<double> means = perChannel(feed, "mean", channels, 0);
    const std::vector<double> deviations = perChannel(feed, "std", channels, 1);
    require(std::ranges::count(deviations, 0.0) == 0, "std= cannot be 0");
    const bool isSwapped = feed.choice("order", {"rgb", "bgr"}) == "bgr" && channels >= 3;
    for (float *pixel = pixels.mutableData<float>(), *end = pixel + pixels.size(); pixel != end; pixel += channels) {
        if (isSwapped)
            std::swap(pixel[0], pixel[2]);
        for (int64_t channel = 0; channel < channels; ++channel) {
            const double value = (low + pixel[channel] * (high - low) / 255 - means[channel]) / deviations[channel];
            pixel[channel] = static_cast<float>(isWhole ? std::round(value) : value);
        }
    }
}

} // namespace

Tensor pictureFeed(std::string_view bytes, const FeedText& feed, const FeedTarget& target)
{
    Layout layout = layoutFor(target.shape);
    if (const std::vector<double> size = feed.numbers("resize", "x"); !size.empty()) {
        const auto isSide = [](double side) { return side >= 1 && side <= 1 << 20 && side == std::floor(side); };
        require(size.size() == 2 && std::ranges::all_of(size, isSide),
                "resize= takes WIDTHxHEIGHT, as in 224x224, not {:?}", feed.option("resize"));
        layout.width = static_cast<int64_t>(size[0]);
        layout.height = static_cast<int64_t>(size[1]);
        if (layout.channels == unknownDim && target.shape.rank() > 0
            && target.shape[-1] == layout.width * layout.height)
            layout.channels = 1;
    }
    Tensor image = decodeImage(
        bytes,
        {.channels = isChannelCount(layout.channels) ? static_cast<int>(layout.channels) : 3, .sixteenBits = true});
    image = image.rank() == 4 ? image.row(0) : image;
    Tensor pixels = resized(image, layout.height > 0 ? layout.height : image.dim(0),
                            layout.width > 0 ? layout.width : image.dim(1), feed);
    normalise(pixels, feed, target.dtype);
    if (layout.hasChannelsFirst)
        return withAxes(pixels, std::array<int64_t, 3>{2, 0, 1});
    const Shape grey = pixels.shape().slice(0, 2);
    for (const Shape& shape : {pixels.shape(), grey, Shape{pixels.size()}}) {
        if (shape.size() == pixels.size()
            && (shape.isCompatibleWith(target.shape) || (Shape{1} + shape).isCompatibleWith(target.shape)))
            return pixels.reshaped(shape);
    }
    return pixels;
}

} // namespace gs
