// Normal numbers between given bounds, by Robert's rejection methods, as TensorFlow draws them on one thread.

#include "engine/ops/array/operands.h"
#include "engine/ops/math/precision.h"
#include "engine/ops/random/stream_source.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/dispatch.h"
#include "engine/tensor/view.h"

namespace gs {
namespace {

/// Standard normal numbers between two bounds, of which the lower is finite and the upper is not below zero.
template <class T>
class Truncated {
public:
    Truncated(T low, T high)
        : m_low(low)
        , m_high(high)
        , m_rate((low + std::sqrt(low * low + 4)) / 2)
    {
    }

    /// Appends the numbers that one round of proposals gives.
    void propose(RandomWords& words, std::vector<T>& accepted) const
    {
        constexpr T wide = 1.3;
        if ((m_low < -wide && m_high >= 0) || (m_high > wide && m_low <= 0))
            std::ranges::copy_if(normalGroup<T>(words.block()), std::back_inserter(accepted),
                                 [&](T z) { return z >= m_low && z <= m_high; });
        else if (m_high - m_low < std::exp(T(0.5) + m_low * (m_low - m_rate) / 2) / m_rate)
            proposeUniform(words, accepted);
        else
            proposeExponential(words, accepted);
    }

private:
    void proposeUniform(RandomWords& words, std::vector<T>& accepted) const
    {
        const Group<T> places = uniformGroup<T>(words.block());
        const Group<T> heights = uniformGroup<T>(words.block());
        const T peak = std::max(m_low, T(0));
        for (size_t at = 0; at < places.size(); ++at) {
            if (const T z = places[at] * (m_high - m_low) + m_low; heights[at] <= std::exp((peak * peak - z * z) / 2))
                accepted.push_back(z);
        }
    }

    void proposeExponential(RandomWords& words, std::vector<T>& accepted) const
    {
        const Group<T> pairs = uniformGroup<T>(words.block());
        for (size_t at = 0; at < pairs.size(); at += 2) {
            const T z = m_low - std::log(pairs[at]) / m_rate;
            if (z < m_high && pairs[at + 1] <= std::exp(-(z - m_rate) * (z - m_rate) / 2))
                accepted.push_back(z);
        }
    }

    T m_low;
    T m_high;
    T m_rate; ///< Of the exponential distribution that fits best.
};

template <class T>
void fillTruncated(RandomWords& words, std::array<T, 4> parameters, std::span<T> values)
{
    constexpr int mostFailures = 1000;
    auto [mean, deviation, low, high] = parameters;
    require(deviation > 0 && low < high && (std::isfinite(low) || std::isfinite(high)),
            "cannot draw between {} and {} with a deviation of {}", low, high, deviation);
    if (std::isinf(low) || high < mean) {
        std::swap(low, high);
        deviation = -deviation;
    }
    const Truncated<T> standard((low - mean) / deviation, (high - mean) / deviation);
    std::vector<T> accepted;
    for (int failures = 0; accepted.size() < values.size();) {
        const size_t before = accepted.size();
        standard.propose(words, accepted);
        failures = accepted.size() > before ? 0 : failures + 1;
        require(failures < mostFailures, "the bounds {} and {} are too far from the mean {}", low, high, mean);
    }
    for (size_t at = 0; at < values.size(); ++at)
        values[at] = accepted[at] * deviation + mean;
}

/// The parameters belong to the result's first axis, or in the stateless op to its last axes.
class ParameterizedTruncated {
public:
    explicit ParameterizedTruncated(const Node& node)
        : m_source(node)
        , m_dtype(node.outputTypes[0])
        , m_firstParameter(node.inputNamed("means"))
        , m_isStateless(node.op.starts_with("Stateless"))
    {
    }

    static Shape shape(const Operands& in) { return in.asShape(0); }

    void run(Call& call, const Shape& shape) const
    {
        Shape batch;
        for (int input = m_firstParameter; input < call.inputCount(); ++input)
            batch = broadcast(batch, call.in(input).shape());
        // With one set of parameters, the stateful op still starts afresh after each hundred.
        const bool isShared = !m_isStateless && batch.size() == 1 && call.in(3).rank() + call.in(4).rank() == 0;
        if (m_isStateless)
            merge(shape.slice(std::max(shape.rank() - batch.rank(), 0)), batch);
        else
            batch = isShared ? Shape{(shape.size() + 99) / 100} : Shape{shape[0]};
        const int64_t samples = isShared ? 100 : shape.size() / std::max<int64_t>(batch.size(), 1);
        m_source.draw(call, [&](const Philox& stream) {
            const Tensor rows = dispatch<Floats>(workingType(m_dtype),
                                                 [&]<class T>() { return rowsFor<T>(call, stream, batch, samples); });
            return cast((m_isStateless ? withAxes(rows, Shape{1, 0}.dims()) : rows).window(0, shape), m_dtype);
        });
    }

private:
    template <class T>
    Tensor rowsFor(const Call& call, const Philox& stream, const Shape& batch, int64_t samples) const
    {
        Tensor rows(dtypeOf<T>, {batch.size(), samples});
        std::array<Tensor, 4> inputs;
        for (int at = 0; at < 4; ++at)
            inputs[at] = repeated(cast(call.in(m_firstParameter + at), dtypeOf<T>), batch);
        RandomWords words(stream);
        for (int64_t row = 0; rows.size() > 0 && row < rows.dim(0); ++row) {
            std::array<T, 4> parameters;
            std::ranges::transform(inputs, parameters.begin(),
                                   [&](const Tensor& input) { return input.data<T>()[row]; });
            fillTruncated(words, parameters, rows.mutableValues<T>().subspan(row * samples, samples));
        }
        return rows;
    }

    StreamSource m_source;
    DType m_dtype;
    int m_firstParameter;
    bool m_isStateless;
};

} // namespace

void addTruncatedNormalOps(OpRegistry& ops)
{
    ops.add(opFrom<ParameterizedTruncated>("ParameterizedTruncatedNormal"));
    ops.alias("ParameterizedTruncatedNormal", {"StatelessParameterizedTruncatedNormal"});
}

} // namespace gs
