// Projective transforms of images.

#include "engine/ops/array/operands.h"
#include "engine/ops/math/simd.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/parallel.h"

namespace gs {
namespace {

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
        const double fill = call.inputCount() > 3 ? cast(call.in(3).reshaped({}), call.in(0).dtype()).toDouble() : 0;
        Tensor result(DType::Float64, shape);
        const std::vector<double> outside(result.size() ? shape[3] : 0, fill);
        auto* target = result.mutableData<double>();
        parallelFor(result.size() ? shape[0] * shape[1] : 0, 20.0 * shape[2], [&](int64_t begin, int64_t end) {
            for (int64_t line = begin; line < end; ++line) {
                const float* transform = call.in(1).data<float>() + line / shape[1] % call.in(1).dim(0) * coefficients;
                vectorised<projectRow>()(this, &images, line / shape[1], transform, static_cast<float>(line % shape[1]),
                                         shape[2], outside.data(), target + line * shape[2] * shape[3]);
            }
        });
        castInto(call.out(), result, call.in(0).dtype());
    }

private:
    static constexpr int64_t coefficients = 8;
    enum class Fill { Constant, Nearest, Wrap, Reflect };

    /// Products are fused as in TensorFlow, here and in sample(), since integer pixels are then truncated.
    static void projectRow(const Projection* self, const Tensor* images, int64_t image, const float* t, float y,
                           int64_t width, const double* outside, double* result)
    {
        for (int64_t column = 0; column < width; ++column, result += images->dim(3)) {
            const auto mapped = [&](int first) {
                return std::fma(t[first], static_cast<float>(column), t[first + 1] * y);
            };
            const float depth = mapped(6) + 1;
            self->sample(*images, image, self->folded((mapped(3) + t[5]) / depth, images->dim(1)),
                         self->folded((mapped(0) + t[2]) / depth, images->dim(2)), outside, result);
        }
    }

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

    void sample(const Tensor& images, int64_t image, float y, float x, const double* outside, double* result) const
    {
        const int64_t height = images.dim(1);
        const int64_t width = images.dim(2);
        const int64_t channels = images.dim(3);
        const auto pixelAt = [&](double row, double column) {
            if (!(row >= 0 && row < static_cast<double>(height) && column >= 0 && column < static_cast<double>(width)))
                return outside;
            return images.data<double>()
                + ((image * height + static_cast<int64_t>(row)) * width + static_cast<int64_t>(column)) * channels;
        };
        if (m_isNearest || !std::isfinite(x + y)) {
            std::copy_n(pixelAt(std::round(y), std::round(x)), channels, result);
            return;
        }
        const float left = std::floor(x);
        const float top = std::floor(y);
        const std::array corners{pixelAt(top, left), pixelAt(top, left + 1), pixelAt(top + 1, left),
                                 pixelAt(top + 1, left + 1)};
        for (int64_t channel = 0; channel < channels; ++channel) {
            const auto along = [&](int first) {
                return std::fma(x - left, static_cast<float>(corners[first + 1][channel]),
                                (left + 1 - x) * static_cast<float>(corners[first][channel]));
            };
            result[channel] = std::fma(top + 1 - y, along(0), (y - top) * along(2));
        }
    }

    bool m_isNearest;
    Fill m_fill;
};

} // namespace

void addWarpOps(OpRegistry& ops)
{
    ops.add({
        opFrom<Projection>("ImageProjectiveTransformV2"),
        opFrom<Projection>("ImageProjectiveTransformV3"),
    });
}

} // namespace gs
