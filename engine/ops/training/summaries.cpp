#include "engine/ops/training/summaries.h"

#include "engine/graph/attr.h"
#include "engine/io/media/image.h"
#include "engine/io/media/wav.h"
#include "engine/tensor/cast.h"
#include "proto/event.pb.h"

namespace gs {
namespace {

using tensorflow::Summary;

Summary::Value& addValue(Summary& summary, const std::string& tag)
{
    Summary::Value& value = *summary.add_value();
    value.set_tag(tag);
    return value;
}

/// Buckets that grow by a tenth, on both sides of zero.
std::vector<double> bucketLimits()
{
    std::vector<double> limits{0};
    for (double limit = 1e-12; limit < 1e20; limit *= 1.1)
        limits.insert(limits.end(), {limit, -limit});
    limits.insert(limits.end(), {std::numeric_limits<double>::max(), std::numeric_limits<double>::lowest()});
    std::ranges::sort(limits);
    return limits;
}

std::string numberedTag(const std::string& tag, std::string_view kind, int64_t index, int64_t limit)
{
    return limit > 1 ? fmt::format("{}/{}/{}", tag, kind, index) : fmt::format("{}/{}", tag, kind);
}

/// Scales floats so that the largest becomes 255, or so that 0 becomes 128 if any is negative.
Tensor normalized(const Tensor& image, const Tensor& badColour)
{
    const Tensor floats = cast(image, DType::Float32);
    const int64_t channels = image.dim(2);
    require(badColour.size() >= channels, "bad_color needs {} channels, but has {}", channels, badColour.size());
    const auto pixelOf = [&](int64_t at) { return floats.values<float>().subspan(at - at % channels, channels); };
    const auto isGood = [&](int64_t at) {
        return std::ranges::all_of(pixelOf(at), [](float value) { return std::isfinite(value); });
    };
    const float* values = floats.data<float>();
    float lowest = 0;
    float largest = 0;
    for (int64_t at = 0; at < floats.size(); ++at) {
        lowest = isGood(at) ? std::min(lowest, values[at]) : lowest;
        largest = isGood(at) ? std::max(largest, std::abs(values[at])) : largest;
    }
    const float scale = largest < 1e-6F ? 0 : (lowest < 0 ? 127 : 255) / largest;
    Tensor result(DType::UInt8, image.shape());
    for (int64_t at = 0; uint8_t & level : result.mutableValues<uint8_t>()) {
        level = isGood(at) ? static_cast<uint8_t>(values[at] * scale + (lowest < 0 ? 128 : 0))
                           : badColour.data<uint8_t>()[at % channels];
        ++at;
    }
    return result;
}

} // namespace

void addScalar(Summary& summary, const std::string& tag, double value)
{
    addValue(summary, tag).set_simple_value(static_cast<float>(value));
}

void addHistogram(Summary& summary, const std::string& tag, const Tensor& values)
{
    static const std::vector<double> limits = bucketLimits();
    const Tensor numbers = cast(values, DType::Float64);
    tensorflow::HistogramProto& histogram = *addValue(summary, tag).mutable_histo();
    histogram.set_min(limits.back());
    histogram.set_max(limits.front());
    histogram.set_num(static_cast<double>(values.size()));
    std::vector<double> counts(limits.size());
    for (const double number : numbers.values<double>()) {
        require(std::isfinite(number), "the histogram {} got the value {}", tag, number);
        ++counts[std::upper_bound(limits.begin(), limits.end() - 1, number) - limits.begin()];
        histogram.set_min(std::min(histogram.min(), number));
        histogram.set_max(std::max(histogram.max(), number));
        histogram.set_sum(histogram.sum() + number);
        histogram.set_sum_squares(histogram.sum_squares() + number * number);
    }
    for (size_t bucket = 0; bucket < limits.size(); ++bucket) {
        // A run of empty buckets is written as one.
        if (counts[bucket] > 0 || bucket + 1 == limits.size() || counts[bucket + 1] > 0) {
            histogram.add_bucket_limit(limits[bucket]);
            histogram.add_bucket(counts[bucket]);
        }
    }
}

void addImages(Summary& summary, const std::string& tag, const Tensor& images, int64_t limit, const Tensor& badColour)
{
    const int64_t channels = images.shape().withRank(4)[3];
    require(channels == 1 || channels == 3 || channels == 4, "images need 1, 3 or 4 channels, but have shape {}",
            images.shape());
    for (int64_t index = 0; index < std::min(limit, images.dim(0)); ++index) {
        const Tensor pixels = images.row(index);
        Summary::Image& image = *addValue(summary, numberedTag(tag, "image", index, limit)).mutable_image();
        image.set_height(static_cast<int>(pixels.dim(0)));
        image.set_width(static_cast<int>(pixels.dim(1)));
        image.set_colorspace(static_cast<int>(channels));
        image.set_encoded_image_string(encodePng(isFloat(pixels.dtype()) ? normalized(pixels, badColour) : pixels));
    }
}

void addSounds(Summary& summary, const std::string& tag, const Tensor& sounds, int64_t limit, float rate)
{
    const Tensor batch = sounds.rank() == 2 ? sounds.reshaped(sounds.shape() + Shape{1}) : sounds;
    batch.shape().withRank(3);
    require(rate > 0 && rate < 1e9F, "the sample rate cannot be {}", rate);
    for (int64_t index = 0; index < std::min(limit, batch.dim(0)); ++index) {
        Summary::Audio& audio = *addValue(summary, numberedTag(tag, "audio", index, limit)).mutable_audio();
        audio.set_sample_rate(rate);
        audio.set_num_channels(batch.dim(2));
        audio.set_length_frames(batch.dim(1));
        audio.set_content_type("audio/wav");
        audio.set_encoded_audio_string(encodeWav(batch.row(index), std::max(1L, std::lrint(rate))));
    }
}

void addTensor(Summary& summary, const std::string& tag, const Tensor& tensor, const std::string& metadata)
{
    Summary::Value& value = addValue(summary, tag);
    tensorToProto(tensor, *value.mutable_tensor());
    require(value.mutable_metadata()->ParseFromString(metadata), "the metadata of the summary {} is damaged", tag);
}

} // namespace gs
