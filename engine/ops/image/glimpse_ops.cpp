// Cutting a window out of each image. What lies beyond the image is noise, which is the same in every run.

#include "engine/ops/array/operands.h"
#include "engine/ops/random/philox.h"
#include "engine/tensor/statistics.h"
#include "engine/tensor/view.h"

namespace gs {
namespace {

class Glimpse {
public:
    explicit Glimpse(const Node& node)
        : m_isCentred(node.attr<bool>("centered"))
        , m_isNormalized(node.attr<bool>("normalized"))
        , m_namesMiddle(node.op == "ExtractGlimpse" || (m_isCentred && m_isNormalized))
        , m_noise(static_cast<Noise>(choiceOf(node, "noise", {"uniform", "gaussian", "zero", ""})))
    {
        if (m_noise == Noise::Unnamed)
            m_noise = node.attr<bool>("uniform_noise") ? Noise::Uniform : Noise::Gaussian;
    }

    static Shape shape(const Operands& in)
    {
        const Shape images = in.shape(0).withRank(4);
        return merge(in.shape(2), {images[0], 2}).slice(0, 1) + in.asShape(1).withRank(2) + images.slice(3);
    }

    void run(Call& call, const Shape& shape) const
    {
        Tensor& result = call.allocate(0, DType::Float32, shape);
        const Shape window = shape.slice(1);
        for (int64_t index = 0; result.size() > 0 && index < shape[0]; ++index) {
            const Tensor image = call.in(0).row(index);
            Shape from{0, 0, 0};
            Shape to = from;
            Shape size = window;
            for (const int axis : {0, 1}) {
                const int64_t start =
                    startOf(call.in(2).data<float>()[2 * index + axis], image.dim(axis), window[axis]);
                from.set(axis, std::max<int64_t>(start, 0));
                to.set(axis, from[axis] - start);
                size.set(axis, std::min(image.dim(axis), start + window[axis]) - from[axis]);
            }
            Tensor glimpse =
                size == window ? Tensor(DType::Float32, window) : noiseLike(image, window, Philox::fromSeeds(index, 0));
            View::box(window, to, size).write(glimpse, View::box(image.shape(), from, size).read(image, size));
            copyElements(result, index * glimpse.size(), glimpse, 0, glimpse.size());
        }
    }

private:
    enum class Noise { Uniform, Gaussian, Zero, Unnamed };

    /// At most a whole window outside the image.
    int64_t startOf(float offset, int64_t size, int64_t window) const
    {
        require(!std::isnan(offset), "an offset is NaN");
        offset *= m_isNormalized ? static_cast<float>(size) : 1;
        if (m_isCentred)
            offset = offset / (m_namesMiddle ? 2.0F : 1.0F) + static_cast<float>(size) / 2;
        offset -= m_namesMiddle ? static_cast<float>(window) / 2 : 0;
        return static_cast<int64_t>(std::clamp<double>(offset, -window, size));
    }

    /// Uniform over the image's range, or normal like each of its channels.
    Tensor noiseLike(const Tensor& image, const Shape& shape, const Philox& stream) const
    {
        if (m_noise == Noise::Zero || image.size() == 0)
            return Tensor::zeros(DType::Float32, shape);
        const bool isUniform = m_noise == Noise::Uniform;
        Tensor noise = (isUniform ? uniformFloats : normalFloats)(stream, DType::Float32, shape);
        const std::span<float> values = noise.mutableValues<float>();
        const int64_t groups = isUniform ? 1 : shape[2];
        for (int64_t group = 0; group < groups; ++group) {
            const int64_t count = image.size() / groups;
            const Statistics like = statisticsOf(View(group).addAxis(count, groups).read(image, {count}));
            for (int64_t at = group; at < noise.size(); at += groups) {
                const double value =
                    isUniform ? std::lerp(like.min, like.max, values[at]) : like.mean + values[at] * like.deviation;
                values[at] = static_cast<float>(std::clamp(value, like.min, like.max));
            }
        }
        return noise;
    }

    bool m_isCentred;
    bool m_isNormalized;
    bool m_namesMiddle; ///< An offset is that of the window's middle, and not of its corner.
    Noise m_noise;
};

} // namespace

void addGlimpseOps(OpRegistry& ops)
{
    ops.add({opFrom<Glimpse>("ExtractGlimpse"), opFrom<Glimpse>("ExtractGlimpseV2")});
}

} // namespace gs
