#pragma once

#include "engine/tensor/tensor.h"

#include <cmath>

namespace gs {

/// Where the pixels of a resized axis lie in the original.
struct Sampling {
    float scale() const
    {
        const int64_t ends = alignsCorners && output > 1 ? 1 : 0;
        return static_cast<float>(input - ends) / static_cast<float>(output - ends);
    }
    float position(int64_t at) const
    {
        return usesCentres ? std::fma(static_cast<float>(at) + 0.5F, scale(), -0.5F) : static_cast<float>(at) * scale();
    }
    int64_t inside(float position) const { return std::min(static_cast<int64_t>(std::max(position, 0.0F)), input - 1); }

    int64_t input;
    int64_t output;
    bool alignsCorners = false;
    bool usesCentres = false;
};

/// A point between two pixels.
struct Between {
    int64_t low;
    int64_t high;
    float share; ///< Of the high one.
};

Between between(float position, int64_t size);

/// Interpolates every channel at a point between two rows.
inline void interpolate(const float* top, const float* bottom, float share, Between x, int64_t channels, float* result)
{
    const int64_t left = x.low * channels;
    const int64_t right = x.high * channels;
    for (int64_t at = 0; at < channels; ++at) {
        const float above = top[left + at] + (top[right + at] - top[left + at]) * x.share;
        const float below = bottom[left + at] + (bottom[right + at] - bottom[left + at]) * x.share;
        result[at] = above + (below - above) * share;
    }
}

struct Tap {
    int64_t source;
    float weight;
};
/// For each pixel of a resized axis, the original ones that it is a weighted sum of.
using Weights = std::vector<std::vector<Tap>>;

std::vector<int64_t> nearestPixels(const Sampling& sampling);
Weights nearestWeights(const Sampling& sampling);
Weights linearWeights(const Sampling& sampling);
Weights cubicWeights(const Sampling& sampling);
Weights areaWeights(const Sampling& sampling);
/// For ScaleAndTranslate. Throws on an unknown `filter`.
Weights filterWeights(const Sampling& sampling, std::string_view filter, float scale, float shift, bool antialias);

/// The weights that send a gradient back to an axis of that size.
Weights reversed(const Weights& weights, int64_t input);

/// Resizes one axis of a float32 or float64 tensor.
Tensor resample(const Tensor& images, int axis, const Weights& weights);

} // namespace gs
