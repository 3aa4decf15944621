// Batch normalisation and its gradient.

#include "engine/ops/math/elementwise.h"
#include "engine/ops/math/reduction.h"
#include "engine/ops/nn/window.h"
#include "engine/tensor/parallel.h"

namespace gs {
namespace {

template <class T>
const T* perChannel(const Tensor& vector, int64_t channels, std::string_view name)
{
    require(vector.rank() == 1 && vector.size() == channels, "the {} has the shape {}, but there are {} channels", name,
            vector.shape(), channels);
    return vector.data<T>();
}

int64_t channelsOf(const Shape& images)
{
    require(images.rank() == 4 || images.rank() == 5, "expected 4 or 5 axes, but the shape is {}", images);
    return images[-1];
}

/// (x - centre) * gain + shift, for each channel.
template <class T>
class ChannelMap {
public:
    /// The gain is scale / sqrt(variance + epsilon). A null centre or shift is 0, and a null scale is 1.
    ChannelMap(int64_t channels, const T* centre, const T* scale, const T* variance, T epsilon, const T* shift)
        : m_channels(channels)
        , m_length(channels ? channels * ((leastRun + channels - 1) / channels) : 0)
        , m_table(dtypeOf<T>, {3, m_length})
    {
        T* table = m_table.mutableData<T>();
        T* gain = table + m_length;
        centre ? std::copy_n(centre, channels, table) : std::fill_n(table, channels, T(0));
        scale ? std::copy_n(scale, channels, gain) : std::fill_n(gain, channels, T(1));
        shift ? std::copy_n(shift, channels, gain + m_length) : std::fill_n(gain + m_length, channels, T(0));
        vectorised<divideByDeviation>()(gain, variance, epsilon, channels);
        for (T* row : {table, gain, gain + m_length}) {
            for (int64_t at = channels; at < m_length; at += channels)
                std::copy_n(row, channels, row + at);
        }
    }

    void apply(const T* input, int64_t size, T* output) const
    {
        parallelFor(size ? size / m_channels : 0, 0.25 * m_channels, [&](int64_t begin, int64_t end) {
            vectorised<mapRuns>()(m_table.data<T>(), m_length, input + begin * m_channels, (end - begin) * m_channels,
                                  output + begin * m_channels);
        });
    }
    Tensor operator()(const Tensor& input) const
    {
        Tensor output(dtypeOf<T>, input.shape());
        apply(input.data<T>(), input.size(), output.mutableData<T>());
        return output;
    }

private:
    /// Few channels are repeated, so that the inner loop is long.
    static constexpr int64_t leastRun = 192;

    static void divideByDeviation(T* gain, const T* variance, T epsilon, int64_t channels)
    {
        GS_INDEPENDENT
        for (int64_t at = 0; at < channels; ++at)
            gain[at] *= 1 / std::sqrt(variance[at] + epsilon);
    }

    static void mapRuns(const T* table, int64_t length, const T* input, int64_t size, T* output)
    {
        for (; size > 0; size -= length, input += length, output += length) {
            const int64_t count = std::min(length, size);
            GS_INDEPENDENT
            for (int64_t at = 0; at < count; ++at)
                output[at] = (input[at] - table[at]) * table[length + at] + table[2 * length + at];
        }
    }

    int64_t m_channels;
    int64_t m_length;
    Tensor m_table;
};

/// The sum for each channel of term(index, channel), divided by `divisor`.
template <class T, class Term>
Tensor channelSums(int64_t rows, int64_t channels, T divisor, Term term)
{
    constexpr int64_t piece = 128;
    const int64_t pieces = (rows + piece - 1) / piece;
    Tensor partials = Tensor::zeros(dtypeOf<T>, {pieces, channels});
    T* partial = partials.mutableData<T>();
    parallelFor(pieces, 0.3 * piece * channels, [=](int64_t begin, int64_t end) {
        for (int64_t row = begin * piece; row < std::min(rows, end * piece); ++row) {
            GS_INDEPENDENT
            for (int64_t at = 0; at < channels; ++at)
                partial[row / piece * channels + at] += term(row * channels + at, at);
        }
    });
    Tensor sums(dtypeOf<T>, {channels});
    reduceMiddle(Reduction::Sum, partials, {1, pieces, channels}, sums);
    for (T& sum : sums.mutableValues<T>())
        sum /= divisor;
    return sums;
}

template <class T>
class FusedBatchNorm {
public:
    explicit FusedBatchNorm(const Node& node)
        : m_epsilon(node.attr<float>("epsilon"))
        , m_momentum(1 - node.attrOr("exponential_avg_factor", 1.0F))
        , m_isTraining(node.attrOr("is_training", false))
    {
    }

    void operator()(Call& call) const
    {
        const Shape shape = call.in(0).shape();
        const int64_t channels = channelsOf(shape);
        if (m_isTraining) {
            measure(call, shape.slice(0, -1).size(), channels);
        } else {
            call.out(1) = call.out(3) = call.in(3);
            call.out(2) = call.out(4) = call.in(4);
        }
        const ChannelMap<T> map(
            channels, perChannel<T>(call.out(3), channels, "mean"), perChannel<T>(call.in(1), channels, "scale"),
            perChannel<T>(call.out(4), channels, "variance"), m_epsilon, perChannel<T>(call.in(2), channels, "offset"));
        const T* x = call.in(0).data<T>();
        map.apply(x, shape.size(), reuseOrAllocate(call, 1, dtypeOf<T>, shape).template mutableData<T>());
        if (call.outputCount() > 5)
            call.out(5) = Tensor::scalar(T(0));
    }

private:
    /// Outputs 3 and 4 are the batch's moments. Outputs 1 and 2 are the running ones, with an unbiased variance.
    void measure(Call& call, int64_t rows, int64_t channels) const
    {
        const T* x = call.in(0).data<T>();
        const auto count = static_cast<T>(rows);
        call.out(3) = channelSums(rows, channels, count, [=](int64_t at, int64_t) { return x[at]; });
        const T* mean = call.out(3).data<T>();
        call.out(4) = channelSums(rows, channels, count, [=](int64_t at, int64_t channel) {
            return (x[at] - mean[channel]) * (x[at] - mean[channel]);
        });
        for (const int moment : {0, 1}) {
            const T correction = moment == 1 && rows > 1 ? count / (count - 1) : 1;
            const T* previous =
                m_momentum != 0 ? perChannel<T>(call.in(3 + moment), channels, "running moment") : nullptr;
            call.out(1 + moment) = call.out(3 + moment);
            for (T& value : call.out(1 + moment).mutableValues<T>())
                value = (1 - m_momentum) * correction * value + (previous ? m_momentum * *previous++ : 0);
        }
    }

    T m_epsilon;
    T m_momentum;
    bool m_isTraining;
};

template <class T>
void fusedBatchNormGrad(Call& call, T epsilon, bool isTraining)
{
    const Shape& shape = call.in(1).shape();
    expectGradientShape(call.in(0).shape(), shape);
    const int64_t channels = channelsOf(shape);
    const int64_t rows = shape.slice(0, -1).size();
    const T* dy = call.in(0).data<T>();
    const T* variance = perChannel<T>(call.in(4), channels, "variance");
    const T* mean = perChannel<T>(call.in(3), channels, "mean");
    Tensor work = ChannelMap<T>(channels, mean, nullptr, variance, epsilon, nullptr)(call.in(1));
    T* normal = work.mutableData<T>();
    call.out(1) = channelSums(rows, channels, T(1), [=](int64_t at, int64_t) { return dy[at] * normal[at]; });
    call.out(2) = channelSums(rows, channels, T(1), [=](int64_t at, int64_t) { return dy[at]; });
    call.out(3) = call.out(4) = Tensor(dtypeOf<T>, {0});

    // In training the moments depend on x too, which takes out the gradient's parts along them.
    const T* scaleGradient = call.out(1).data<T>();
    const T* offsetGradient = call.out(2).data<T>();
    const T share = 1 / static_cast<T>(rows);
    parallelFor(isTraining ? rows : 0, 0.3 * channels, [=](int64_t begin, int64_t end) {
        for (int64_t first = begin * channels; first < end * channels; first += channels) {
            GS_INDEPENDENT
            for (int64_t at = 0; at < channels; ++at)
                normal[first + at] =
                    dy[first + at] - (offsetGradient[at] + normal[first + at] * scaleGradient[at]) * share;
        }
    });
    ChannelMap<T>(channels, nullptr, perChannel<T>(call.in(2), channels, "scale"), variance, epsilon, nullptr)
        .apply(isTraining ? normal : dy, work.size(), normal);
    call.out(0) = std::move(work);
}

Kernel fusedBatchNormGradKernel(const Node& node)
{
    return withChannelsLast(node, {0, 1}, kernelFor<Floats>(node, [&]<class T>() {
                                return [epsilon = node.attr<float>("epsilon"),
                                        isTraining = node.attr<bool>("is_training")](Call& call) {
                                    fusedBatchNormGrad<T>(call, epsilon, isTraining);
                                };
                            }));
}

Kernel globalNormalization(const Node& node)
{
    return kernelFor<Floats>(node, [&]<class T>() {
        return [epsilon = node.attr<float>("variance_epsilon"),
                isScaled = node.attr<bool>("scale_after_normalization")](Call& call) {
            const int64_t channels = channelsOf(call.in(0).shape());
            const ChannelMap<T> map(channels, perChannel<T>(call.in(1), channels, "mean"),
                                    isScaled ? perChannel<T>(call.in(4), channels, "gamma") : nullptr,
                                    perChannel<T>(call.in(2), channels, "variance"), epsilon,
                                    perChannel<T>(call.in(3), channels, "beta"));
            call.out() = map(call.in(0));
        };
    });
}

/// Output 0 is like the images, and the next `vectors` outputs are like input `scale`.
void setNormalizedShapes(const Inference& inference, int scale, int vectors)
{
    const Node& node = inference.node();
    const int axis = hasChannelsFirst(node) ? 1 : -1;
    const Shape images = inference.shape(0).withRank(node.attrOr<std::string>("data_format", "").size() == 5 ? 5 : 4);
    const int64_t channels = mergeDims(images[axis], inference.shape(scale).withRank(1)[0]);
    inference.set(0, images.with(axis, channels));
    for (int output = 1; output <= vectors; ++output)
        inference.set(output, {channels});
}

void gradientShapes(Inference& inference)
{
    setNormalizedShapes(inference, 2, 2);
    inference.set(3, {0});
    inference.set(4, {0});
}

} // namespace

void addBatchNormOps(OpRegistry& ops)
{
    ops.add({
        {"FusedBatchNorm", [](const Node& node) { return withChannelsLast(node, {0}, typed<FusedBatchNorm>(node)); },
         [](Inference& inference) { setNormalizedShapes(inference, 1, 4); }},
        {"FusedBatchNormGrad", fusedBatchNormGradKernel, gradientShapes},
        {"BatchNormWithGlobalNormalization", globalNormalization,
         [](Inference& inference) { setNormalizedShapes(inference, 1, 0); }},
    });
    ops.alias("FusedBatchNorm", {"FusedBatchNormV2", "FusedBatchNormV3"});
    ops.alias("FusedBatchNormGrad", {"FusedBatchNormGradV2", "FusedBatchNormGradV3"});
}

} // namespace gs
