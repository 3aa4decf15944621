// Sampling images at computed points: crops of boxes, and projective transforms.

#include "engine/ops/array/operands.h"
#include "engine/ops/image/resampling.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/parallel.h"

namespace gs {
namespace {

/// Where a box's crop samples one axis of its image; nothing where that is outside.
std::vector<std::optional<Between>> cropPoints(float from, float to, int64_t count, int64_t size, bool isNearest)
{
    const auto last = static_cast<float>(size - 1);
    const float step = count > 1 ? (to - from) * last / static_cast<float>(count - 1) : 0;
    std::vector<std::optional<Between>> points(count);
    for (int64_t at = 0; at < count; ++at) {
        const float position = count > 1 ? from * last + static_cast<float>(at) * step : 0.5F * (from + to) * last;
        if (position >= 0 && position <= last)
            points[at] = between(isNearest ? std::round(position) : position, size);
    }
    return points;
}

class Crops {
public:
    explicit Crops(const Node& node)
        : m_isNearest(choiceOf(node, "method", {"bilinear", "nearest"}) == 1)
    {
    }

protected:
    static int64_t boxCount(const Operands& in)
    {
        const bool isEmpty = in.shape(1).size() == 0 && in.shape(2).size() == 0;
        return isEmpty ? 0 : merge(in.shape(1), {in.shape(2).withRank(1)[0], 4})[0];
    }

    /// Calls visit(cropOffset, topRowOffset, bottomRowOffset, shareOfBottom, x) for each point inside its image.
    template <class Visit>
    void forEachPoint(const Call& call, const Shape& images, const Shape& crops, int64_t box, Visit visit) const
    {
        require(std::min({images[1], images[2], crops[1], crops[2]}) > 0, "cannot take crops {} from images {}", crops,
                images);
        const int64_t image = Ints(call.in(2))[box];
        require(image >= 0 && image < images[0], "box {} is of image {}, but there are {}", box, image, images[0]);
        const float* corners = call.in(1).data<float>() + 4 * box;
        require(std::all_of(corners, corners + 4, [](float at) { return std::isfinite(at); }), "box {} is not finite",
                box);
        const auto columns = cropPoints(corners[1], corners[3], crops[2], images[2], m_isNearest);
        const int64_t channels = images[3];
        const int64_t rowSize = images[2] * channels;
        int64_t offset = box * crops[1] * crops[2] * channels;
        for (const auto& y : cropPoints(corners[0], corners[2], crops[1], images[1], m_isNearest)) {
            for (const auto& x : columns) {
                if (y && x)
                    visit(offset, (image * images[1] + y->low) * rowSize, (image * images[1] + y->high) * rowSize,
                          y->share, *x);
                offset += channels;
            }
        }
    }

    bool m_isNearest;
};

struct CropAndResize : Crops {
    explicit CropAndResize(const Node& node)
        : Crops(node)
        , outside(node.attr<float>("extrapolation_value"))
    {
    }
    static Shape shape(const Operands& in)
    {
        return Shape{boxCount(in)} + in.asShape(3).withRank(2) + in.shape(0).withRank(4).slice(3);
    }
    void run(Call& call, const Shape& shape) const
    {
        const Tensor images = cast(call.in(0), DType::Float32);
        const auto* pixels = images.data<float>();
        const std::span<float> result = call.allocate(0, DType::Float32, shape).mutableValues<float>();
        std::ranges::fill(result, outside);
        const int64_t channels = shape[3];
        parallelFor(shape[0], static_cast<double>(shape.slice(1).size()), [&](int64_t begin, int64_t end) {
            for (int64_t box = begin; box < end; ++box) {
                forEachPoint(call, images.shape(), shape, box,
                             [&](int64_t at, int64_t top, int64_t bottom, float share, Between x) {
                                 if (m_isNearest)
                                     std::copy_n(pixels + top + x.low * channels, channels, result.data() + at);
                                 else
                                     interpolate(pixels + top, pixels + bottom, share, x, channels, result.data() + at);
                             });
            }
        });
    }

    float outside;
};

struct CropGradient : Crops {
    explicit CropGradient(const Node& node)
        : Crops(node)
        , dtype(node.outputTypes[0])
    {
    }
    static Shape shape(const Operands& in)
    {
        const Shape images = in.asShape(3).withRank(4);
        merge(in.shape(0), {boxCount(in), unknownDim, unknownDim, images[3]});
        return images;
    }
    void run(Call& call, const Shape& shape) const
    {
        Tensor result = Tensor::zeros(DType::Float32, shape);
        auto* sums = result.mutableData<float>();
        const auto* gradient = call.in(0).data<float>();
        const int64_t channels = shape[3];
        const auto spread = [&](int64_t from, int64_t row, float share, Between x) {
            for (int64_t at = 0; at < channels; ++at) {
                sums[row + x.low * channels + at] += gradient[from + at] * share * (1 - x.share);
                sums[row + x.high * channels + at] += gradient[from + at] * share * x.share;
            }
        };
        for (int64_t box = 0; box < call.in(0).dim(0); ++box) {
            forEachPoint(call, shape, call.in(0).shape(), box,
                         [&](int64_t at, int64_t top, int64_t bottom, float share, Between x) {
                             spread(at, top, 1 - share, x);
                             spread(at, bottom, share, x);
                         });
        }
        castInto(call.out(), result, dtype);
    }

    DType dtype;
};

class Projection {
public:
    explicit Projection(const Node& node)
        : m_isNearest(choiceOf(node, "interpolation", {"BILINEAR", "NEAREST"}) == 1)
        , m_fill(static_cast<Fill>(choiceOf(node, "fill_mode", {"CONSTANT", "NEAREST", "WRAP", "REFLECT"})))
    {
    }
    static Shape shape(const Operands& in)
    {
        const Shape images = in.shape(0).withRank(4);
        merge(in.shape(1), {in.shape(1)[0] == 1 ? 1 : images[0], coefficients});
        return images.slice(0, 1) + in.asShape(2).withRank(2) + images.slice(3);
    }
    void run(Call& call, const Shape& shape) const
    {
        const Tensor images = cast(call.in(0), DType::Float64);
        const double outside = call.inputCount() > 3 ? call.in(3).item<float>() : 0;
        Tensor result(DType::Float64, shape);
        auto* target = result.mutableData<double>();
        const int64_t width = shape[2];
        const int64_t pixels = shape[1] * width;
        parallelFor(result.size() ? shape[0] * pixels : 0, 30, [&](int64_t begin, int64_t end) {
            for (int64_t pixel = begin; pixel < end; ++pixel) {
                const float* t = call.in(1).data<float>() + pixel / pixels % call.in(1).dim(0) * coefficients;
                const auto x = static_cast<float>(pixel % width);
                const int64_t row = pixel % pixels / width;
                const auto y = static_cast<float>(row);
                const float depth = t[6] * x + t[7] * y + 1;
                sample(images, pixel / pixels, folded((t[3] * x + t[4] * y + t[5]) / depth, images.dim(1)),
                       folded((t[0] * x + t[1] * y + t[2]) / depth, images.dim(2)), outside, target + pixel * shape[3]);
            }
        });
        castInto(call.out(), result, call.in(0).dtype());
    }

private:
    static constexpr int64_t coefficients = 8;
    enum class Fill { Constant, Nearest, Wrap, Reflect };

    float folded(float position, int64_t size) const
    {
        const auto length = static_cast<float>(size);
        if (m_fill == Fill::Constant || !std::isfinite(position) || size == 0)
            return position;
        if (m_fill == Fill::Wrap && position < 0)
            position += length * (std::trunc(-position / (length - 1)) + 1);
        else if (m_fill == Fill::Wrap && position > length - 1)
            position -= length * std::trunc(position / (length - 1));
        else if (m_fill == Fill::Reflect) {
            position = std::fmod(position, 2 * length);
            position += position < -length ? 2 * length : 0;
            position = position < 0 ? -position - 1 : position >= length ? 2 * length - position - 1 : position;
        }
        return size == 1 ? 0 : std::clamp(position, 0.0F, length - 1);
    }

    void sample(const Tensor& images, int64_t image, float y, float x, double outside, double* result) const
    {
        const int64_t height = images.dim(1);
        const int64_t width = images.dim(2);
        const int64_t channels = images.dim(3);
        for (int64_t channel = 0; channel < channels; ++channel) {
            const auto read = [&](double row, double column) {
                if (!(row >= 0 && row < static_cast<double>(height) && column >= 0
                      && column < static_cast<double>(width)))
                    return outside;
                const int64_t pixel =
                    (image * height + static_cast<int64_t>(row)) * width + static_cast<int64_t>(column);
                return images.data<double>()[pixel * channels + channel];
            };
            const float left = std::floor(x);
            const float top = std::floor(y);
            const auto along = [&](float row) { return std::lerp(read(row, left), read(row, left + 1), x - left); };
            result[channel] = m_isNearest || !std::isfinite(x + y) ? read(std::round(y), std::round(x))
                                                                   : std::lerp(along(top), along(top + 1), y - top);
        }
    }

    bool m_isNearest;
    Fill m_fill;
};

} // namespace

void addWarpOps(OpRegistry& ops)
{
    ops.add({
        opFrom<CropAndResize>("CropAndResize"),
        opFrom<CropGradient>("CropAndResizeGradImage"),
        {"CropAndResizeGradBoxes", {}, shapeOfInput(2)},
        opFrom<Projection>("ImageProjectiveTransformV2"),
        opFrom<Projection>("ImageProjectiveTransformV3"),
    });
}

} // namespace gs
