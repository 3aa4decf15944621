// Random numbers. Each distribution is written once, for every way in which an op can name its stream.

#include "engine/ops/array/rows.h"
#include "engine/ops/math/casting.h"
#include "engine/ops/math/vector_library.h"
#include "engine/ops/random/stream_source.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/dispatch.h"
#include "engine/tensor/parallel.h"

namespace gs {
namespace {

using Distribution = Tensor (*)(const Philox&, DType, const Shape&);

struct Sample {
    explicit Sample(const Node& node, Distribution distribution = nullptr)
        : source(node)
        , distribution(distribution)
        , dtype(node.outputTypes.at(0))
        , shapeInput(node.inputNamed("shape"))
    {
    }

    Shape shape(const Operands& in) const { return in.asShape(shapeInput); }

    void run(Call& call, const Shape& shape) const
    {
        source.draw(
            call, [&](const Philox& stream) { return distribution(stream, dtype, shape); }, shape.size());
    }

    StreamSource source;
    Distribution distribution;
    DType dtype;
    int shapeInput;
};

struct UniformInt : Sample {
    using Sample::Sample;

    void run(Call& call, const Shape& shape) const
    {
        const auto make = [&](const Philox& stream) {
            Tensor result = uniformBits(stream, dtype, shape);
            dispatch<Indices>(dtype, [&]<class T>() {
                using Bits = std::make_unsigned_t<T>;
                const T low = call.in(call.inputCount() - 2).item<T>();
                const T high = call.in(call.inputCount() - 1).item<T>();
                require(low < high || result.size() == 0, "minval {} must be less than maxval {}", low, high);
                for (T& value : result.mutableValues<T>())
                    value = low + static_cast<T>(static_cast<Bits>(value) % static_cast<Bits>(high - low));
            });
            return result;
        };
        source.draw(call, make, shape.size());
    }
};

struct Multinomial : Sample {
    using Sample::Sample;

    Shape shape(const Operands& in) const { return {in.shape(0).withRank(2)[0], in.dim(1)}; }

    /// Running totals of the weights. A logit that is not finite has none.
    static void accumulateWeights(std::span<double> logits)
    {
        double highest = std::numeric_limits<double>::lowest();
        for (const double logit : logits)
            highest = std::isfinite(logit) ? std::max(highest, logit) : highest;
        for (double& logit : logits)
            logit = choose(std::isfinite(logit), std::exp(logit - highest), 0.0);
        std::partial_sum(logits.begin(), logits.end(), logits.begin());
    }

    void run(Call& call, const Shape& shape) const
    {
        const int64_t classes = call.in(0).dim(1);
        require(classes > 0, "there are no classes in logits of shape {}", call.in(0).shape());
        Tensor weights;
        castQuickly(weights, call.in(0), DType::Float64);
        const std::span<double> rows = weights.mutableValues<double>();
        parallelFor(shape[0], 3.0 * classes, [&](int64_t begin, int64_t end) {
            for (int64_t row = begin; row < end; ++row)
                vectorised<accumulateWeights>()(rows.subspan(row * classes, classes));
        });
        source.draw(call, [&](const Philox& stream) {
            Tensor result(DType::Int64, shape);
            int64_t* next = result.mutableData<int64_t>();
            RandomWords words(stream);
            for (int64_t row = 0; row < shape[0]; ++row) {
                const std::span<double> totals = rows.subspan(row * classes, classes);
                for (int64_t sample = 0; sample < shape[1]; ++sample)
                    *next++ = std::ranges::upper_bound(totals, words.uniform() * totals.back()) - totals.begin();
            }
            return cast(result, dtype);
        });
    }
};

struct Shuffle : Sample {
    using Sample::Sample;

    Shape shape(const Operands& in) const { return in.shape(0); }

    void run(Call& call, const Shape& shape) const
    {
        source.draw(call, [&](const Philox& stream) {
            if (shape.size() <= 1)
                return call.in(0);
            std::vector<int64_t> order(shape[0]);
            std::iota(order.begin(), order.end(), 0);
            RandomWords(stream).shuffle(order);
            return slicesAt(call.in(0), 0, order);
        });
    }
};

} // namespace

void addRandomOps(OpRegistry& ops)
{
    ops.add({
        opFrom<Sample>("RandomUniform", uniformFloats),
        opFrom<Sample>("RandomStandardNormal", normalFloats),
        opFrom<Sample>("TruncatedNormal", truncatedNormalFloats),
        opFrom<Sample>("StatelessRandomUniformFullInt", uniformBits),
        opFrom<UniformInt>("RandomUniformInt"),
        opFrom<Multinomial>("Multinomial"),
        opFrom<Shuffle>("RandomShuffle"),

    });
    ops.alias("RandomUniform", {"StatelessRandomUniform", "StatelessRandomUniformV2", "StatefulUniform"});
    ops.alias(
        "RandomStandardNormal",
        {"StatelessRandomNormal", "StatelessRandomNormalV2", "StatefulStandardNormal", "StatefulStandardNormalV2"});
    ops.alias("TruncatedNormal", {"StatelessTruncatedNormal", "StatelessTruncatedNormalV2", "StatefulTruncatedNormal"});
    ops.alias("StatelessRandomUniformFullInt",
              {"StatelessRandomUniformFullIntV2", "StatefulUniformFullInt", "NonDeterministicInts"});
    ops.alias("RandomUniformInt", {"StatelessRandomUniformInt", "StatelessRandomUniformIntV2", "StatefulUniformInt"});

    ops.alias("Multinomial", {"StatelessMultinomial"});
    ops.alias("RandomShuffle", {"StatelessShuffle"});
}

} // namespace gs
