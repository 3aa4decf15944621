// Crops of boxes, resized, and their gradients.

#include "engine/ops/array/operands.h"
#include "engine/ops/image/resampling.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/parallel.h"

namespace gs {
namespace {

class Crops {
public:
    explicit Crops(const Node& node)
        : m_isNearest(choiceOf(node, "method", {"bilinear", "nearest"}) == 1)
        , m_boxesInput(node.inputNamed("boxes"))
    {
    }

protected:
    int64_t boxCount(const Operands& in) const
    {
        const Shape& boxes = in.shape(m_boxesInput);
        const Shape& owners = in.shape(m_boxesInput + 1);
        return boxes.size() == 0 && owners.size() == 0 ? 0 : merge(boxes, {owners.withRank(1)[0], 4})[0];
    }

    /// Where a box's crop samples one axis of its image; nothing where that is outside.
    std::vector<std::optional<Between>> cropPoints(float from, float to, int64_t count, int64_t size) const
    {
        const auto last = static_cast<float>(size - 1);
        const auto gaps = static_cast<float>(count - 1);
        // Rounding decides whether a point on the image's edge is inside, so it is TensorFlow's, which differs in
        // the gradient for the boxes.
        const float step = m_boxesInput == 1 ? (to - from) * last / gaps : (to - from) * (last / gaps);
        std::vector<std::optional<Between>> points(count);
        for (int64_t at = 0; at < count; ++at) {
            const float position =
                count > 1 ? std::fma(from, last, static_cast<float>(at) * step) : 0.5F * (from + to) * last;
            if (position >= 0 && position <= last)
                points[at] = between(m_isNearest ? std::round(position) : position, size);
        }
        return points;
    }

    /// Calls visit(cropOffset, topRowOffset, bottomRowOffset, shareOfBottom, x) for each point inside its image.
    template <class Visit>
    void forEachPoint(const Call& call, const Shape& images, const Shape& crops, int64_t box, Visit visit) const
    {
        require(std::min({images[1], images[2], crops[1], crops[2]}) > 0, "cannot take crops {} from images {}", crops,
                images);
        const int64_t image = Ints(call.in(m_boxesInput + 1))[box];
        require(image >= 0 && image < images[0], "box {} is of image {}, but there are {}", box, image, images[0]);
        const float* corners = call.in(m_boxesInput).data<float>() + 4 * box;
        require(std::all_of(corners, corners + 4, [](float at) { return std::isfinite(at); }), "box {} is not finite",
                box);
        const auto columns = cropPoints(corners[1], corners[3], crops[2], images[2]);
        const int64_t channels = images[3];
        const int64_t rowSize = images[2] * channels;
        int64_t offset = box * crops[1] * crops[2] * channels;
        for (const auto& y : cropPoints(corners[0], corners[2], crops[1], images[1])) {
            for (const auto& x : columns) {
                if (y && x)
                    visit(offset, (image * images[1] + y->low) * rowSize, (image * images[1] + y->high) * rowSize,
                          y->share, *x);
                offset += channels;
            }
        }
    }

    bool m_isNearest;
    int m_boxesInput;
};

struct CropAndResize : Crops {
    explicit CropAndResize(const Node& node)
        : Crops(node)
        , outside(node.attr<float>("extrapolation_value"))
    {
    }
    Shape shape(const Operands& in) const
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
    Shape shape(const Operands& in) const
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

struct BoxGradient : Crops {
    using Crops::Crops;

    Shape shape(const Operands& in) const
    {
        merge(in.shape(0), {boxCount(in), unknownDim, unknownDim, in.shape(1).withRank(4)[3]});
        return {boxCount(in), 4};
    }

    void run(Call& call, const Shape& shape) const
    {
        require(!m_isNearest, "only the bilinear method has a gradient for the boxes");
        const Tensor images = cast(call.in(1), DType::Float32);
        call.out() = Tensor::zeros(DType::Float32, shape);
        for (int64_t box = 0; box < shape[0]; ++box)
            addGradient(call, images, box, call.out().mutableData<float>() + 4 * box);
    }

    void addGradient(const Call& call, const Tensor& images, int64_t box, float* corners) const
    {
        const Shape& crops = call.in(0).shape();
        const int64_t channels = crops[3];
        // A point moves with each of its box's two edges along an axis, and more with the nearer.
        const auto share = [&](int axis, int64_t point, float slope) {
            const auto last = static_cast<float>(images.dim(axis) - 1);
            const float fraction =
                crops[axis] > 1 ? static_cast<float>(point % crops[axis]) / static_cast<float>(crops[axis] - 1) : 0.5F;
            corners[axis - 1] += slope * last * (1 - fraction);
            corners[axis + 1] += slope * last * fraction;
        };
        forEachPoint(
            call, images.shape(), crops, box, [&](int64_t at, int64_t top, int64_t bottom, float down, Between x) {
                for (int64_t channel = 0; channel < channels; ++channel) {
                    const auto pixel = [&](int64_t row, int64_t column) {
                        return images.data<float>()[row + column * channels + channel];
                    };
                    const auto rise = [&](int64_t column) { return pixel(bottom, column) - pixel(top, column); };
                    const auto run = [&](int64_t row) { return pixel(row, x.high) - pixel(row, x.low); };
                    const float gradient = call.in(0).data<float>()[at + channel];
                    share(1, at / channels / crops[2],
                          gradient * ((1 - x.share) * rise(x.low) + x.share * rise(x.high)));
                    share(2, at / channels, gradient * ((1 - down) * run(top) + down * run(bottom)));
                }
            });
    }
};

} // namespace

void addCropOps(OpRegistry& ops)
{
    ops.add({
        opFrom<CropAndResize>("CropAndResize"),
        opFrom<CropGradient>("CropAndResizeGradImage"),
        opFrom<BoxGradient>("CropAndResizeGradBoxes"),
    });
}

} // namespace gs
