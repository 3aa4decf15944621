// Resizing images, and the gradients of that.

#include "engine/ops/array/rows.h"
#include "engine/ops/image/resampling.h"
#include "engine/ops/math/simd.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/parallel.h"

namespace gs {
namespace {

using WeightsFor = Weights (*)(const Sampling&);

class Resize {
public:
    explicit Resize(const Node& node)
        : m_dtype(node.outputTypes[0])
        , m_alignsCorners(node.attrOr("align_corners", node.attrOr("resize_align_corners", false)))
        , m_usesCentres(node.attrOr("half_pixel_centers", false))
    {
        require(!(m_alignsCorners && m_usesCentres), "align_corners and half_pixel_centers cannot both be set");
    }

    static Shape shape(const Operands& in)
    {
        const Shape images = in.shape(0).withRank(4);
        return images.slice(0, 1) + in.asShape(1).withRank(2) + images.slice(3);
    }

protected:
    Sampling sampling(const Shape& from, const Shape& to, int axis) const
    {
        constexpr int64_t longestSide = 1 << 24; // Positions are float32.
        require(std::min(from[axis], to[axis]) > 0 && std::max(from[axis], to[axis]) <= longestSide,
                "cannot resize images of shape {} to {}", from, to);
        return {from[axis], to[axis], m_alignsCorners, m_usesCentres};
    }

    /// weightsOf(axis) serves axes 1 and 2.
    template <class WeightsOf>
    void resampleInto(Call& call, WeightsOf weightsOf) const
    {
        const Tensor images = cast(call.in(0), m_dtype == DType::Float64 ? m_dtype : DType::Float32);
        const std::array weights{weightsOf(1), weightsOf(2)};
        // The pass along the width is the slow one, so it runs where the images are shorter.
        const int first = std::ssize(weights[0]) < images.dim(1) ? 1 : 2;
        castInto(call.out(), resample(resample(images, first, weights[first - 1]), 3 - first, weights[2 - first]),
                 m_dtype);
    }

    DType m_dtype;

private:
    bool m_alignsCorners;
    bool m_usesCentres;
};

struct Nearest : Resize {
    using Resize::Resize;
    void run(Call& call, const Shape& shape) const
    {
        const Shape& from = call.in(0).shape();
        const Tensor wide = slicesAt(call.in(0), 2, nearestPixels(sampling(from, shape, 2)));
        call.out() = slicesAt(wide, 1, nearestPixels(sampling(from, shape, 1)));
    }
};

/// Not a weighted sum, so that a flat region keeps its exact value.
struct Bilinear : Resize {
    using Resize::Resize;
    void run(Call& call, const Shape& shape) const
    {
        const Tensor images = cast(call.in(0), DType::Float32);
        const Sampling down = sampling(images.shape(), shape, 1);
        const Sampling across = sampling(images.shape(), shape, 2);
        Tensor result(DType::Float32, shape);
        std::vector<Between> columns;
        for (int64_t x = 0; x < across.output; ++x)
            columns.push_back(between(across.position(x), across.input));
        const int64_t channels = shape[3];
        auto* target = result.mutableData<float>();
        parallelFor(channels ? shape[0] * shape[1] : 0, shape[2] * (3.0 + channels), [&](int64_t begin, int64_t end) {
            for (int64_t row = begin; row < end; ++row) {
                const Between y = between(down.position(row % down.output), down.input);
                const auto line = [&](int64_t at) {
                    return images.data<float>() + (row / down.output * down.input + at) * across.input * channels;
                };
                vectorised<interpolateRow>()(line(y.low), line(y.high), y.share, columns, channels,
                                             target + row * across.output * channels);
            }
        });
        castInto(call.out(), result, m_dtype);
    }

    static void interpolateRow(const float* top, const float* bottom, float share, std::span<const Between> columns,
                               int64_t channels, float* result)
    {
        constexpr int64_t rgb = 3;
        for (const Between& x : columns) {
            if (channels == rgb)
                interpolate(top, bottom, share, x, rgb, result);
            else
                interpolate(top, bottom, share, x, channels, result);
            result += channels;
        }
    }
};

template <WeightsFor weightsFor>
struct Weighted : Resize {
    using Resize::Resize;
    void run(Call& call, const Shape& shape) const
    {
        resampleInto(call, [&](int axis) { return weightsFor(sampling(call.in(0).shape(), shape, axis)); });
    }
};

/// From a gradient and the images that were resized.
Shape originalShape(const Operands& in)
{
    return merge(in.shape(1), in.shape(0).withRank(4).with(1, unknownDim).with(2, unknownDim));
}

/// The second input is the original images, or their size.
template <WeightsFor weightsFor, bool takesSize = false>
struct Gradient : Resize {
    using Resize::Resize;
    static Shape shape(const Operands& in) { return takesSize ? Resize::shape(in) : originalShape(in); }
    void run(Call& call, const Shape& shape) const
    {
        resampleInto(call, [&](int axis) {
            return reversed(weightsFor(sampling(shape, call.in(0).shape(), axis)), shape[axis]);
        });
    }
};

struct ScaleAndTranslate : Resize {
    explicit ScaleAndTranslate(const Node& node)
        : Resize(node)
        , filter(node.attr<std::string>("kernel_type"))
        , antialias(node.attr<bool>("antialias"))
    {
    }
    Weights weightsOf(const Call& call, const Sampling& sampling, int axis) const
    {
        merge(merge(call.in(2).shape(), call.in(3).shape()), {2});
        return filterWeights(sampling, filter, call.in(2).data<float>()[axis - 1], call.in(3).data<float>()[axis - 1],
                             antialias);
    }

    void run(Call& call, const Shape& shape) const
    {
        resampleInto(call, [&](int axis) { return weightsOf(call, sampling(call.in(0).shape(), shape, axis), axis); });
    }

    std::string filter;
    bool antialias;
};

struct ScaleAndTranslateGradient : ScaleAndTranslate {
    using ScaleAndTranslate::ScaleAndTranslate;

    static Shape shape(const Operands& in) { return originalShape(in); }

    void run(Call& call, const Shape& shape) const
    {
        resampleInto(call, [&](int axis) {
            return reversed(weightsOf(call, sampling(shape, call.in(0).shape(), axis), axis), shape[axis]);
        });
    }
};

} // namespace

void addResizeOps(OpRegistry& ops)
{
    ops.add({
        opFrom<Nearest>("ResizeNearestNeighbor"),
        opFrom<Bilinear>("ResizeBilinear"),
        opFrom<Weighted<cubicWeights>>("ResizeBicubic"),
        opFrom<Weighted<areaWeights>>("ResizeArea"),
        opFrom<ScaleAndTranslate>("ScaleAndTranslate"),
        opFrom<ScaleAndTranslateGradient>("ScaleAndTranslateGrad"),
        opFrom<Gradient<nearestWeights, true>>("ResizeNearestNeighborGrad"),
        opFrom<Gradient<linearWeights>>("ResizeBilinearGrad"),
        opFrom<Gradient<cubicWeights>>("ResizeBicubicGrad"),
    });
}

} // namespace gs
