// A recording as numbers.

#include "engine/io/feeds/sources.h"
#include "engine/io/media/wav.h"
#include "engine/tensor/strings.h"
#include "engine/tensor/view.h"

namespace gs {
namespace {

Tensor oneChannel(const Tensor& samples, const std::string& channel)
{
    const int64_t channels = samples.dim(1);
    if (channel != "mix") {
        const int64_t number = parseNumber<int64_t>(channel).value_or(0);
        require(number >= 1 && number <= channels, "channel= takes mix or a number from 1 to {}, not {:?}", channels,
                channel);
        return View(number - 1).addAxis(samples.dim(0), channels).read(samples, {samples.dim(0), 1});
    }
    Tensor mixed(DType::Float32, {samples.dim(0), 1});
    for (const float* frame = samples.data<float>(); float& sample : mixed.mutableValues<float>()) {
        sample = std::accumulate(frame, frame + channels, 0.0F) / static_cast<float>(channels);
        frame += channels;
    }
    return mixed;
}

Tensor cutOrPadded(const Tensor& samples, const std::string& length)
{
    const int64_t frames = parseNumber<int64_t>(length).value_or(-1);
    require(frames >= 0, "length= takes a number of samples, not {:?}", length);
    Tensor result = Tensor::zeros(DType::Float32, samples.shape().with(0, frames));
    copyElements(result, 0, samples, 0, std::min(result.size(), samples.size()));
    return result;
}

} // namespace

Tensor soundFeed(std::string_view bytes, const FeedText& feed, const FeedTarget& target)
{
    Tensor samples = decodeWav(bytes).samples;
    if (feed.has("channel"))
        samples = oneChannel(samples, feed.option("channel"));
    if (feed.has("length"))
        samples = cutOrPadded(samples, feed.option("length"));
    if (isInteger(target.dtype)) {
        for (float& sample : samples.mutableValues<float>())
            sample = std::clamp(std::round(sample * 32768), -32768.0F, 32767.0F);
    }
    // Two open axes are a batch and time, not time and channels.
    const bool isBatch = samples.dim(1) == 1 && target.shape == Shape::ofRank(2);
    samples = isBatch ? samples.reshaped({1, samples.size()}) : arranged(samples, target.shape);
    if (!samples.shape().isCompatibleWith(target.shape))
        throw Error(fmt::format("it has {} samples in {} channels, but {} takes the shape {}", samples.dim(0),
                                samples.dim(1), target.name, target.shape),
                    "Add ?length=N to cut or pad it, and channel=mix for one channel.");
    return samples;
}

} // namespace gs
