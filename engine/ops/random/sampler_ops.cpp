// Candidate samplers, which pick the negative classes of a sampled loss.

#include "engine/ops/array/operands.h"
#include "engine/ops/random/stream_source.h"
#include "engine/ops/random/unigrams.h"

#include <unordered_set>

namespace gs {
namespace {

void samplerShapes(Inference& inference)
{
    const Shape sampled{std::max(unknownDim, inference.node().attr<int64_t>("num_sampled"))};
    inference.set(0, sampled);
    inference.set(1, {inference.shape(0)[0], std::max(unknownDim, inference.node().attr<int64_t>("num_true"))});
    inference.set(2, sampled);
}

class Sampler {
public:
    enum class Kind { Uniform, LogUniform, All, Unigram };

    Sampler(const Node& node, Kind kind)
        : m_node(node)
        , m_source(node)
        , m_kind(kind)
        , m_count(node.attr<int64_t>("num_sampled"))
        , m_trueCount(node.attr<int64_t>("num_true"))
        , m_range(node.attrOr("range_max", m_count))
        , m_isUnique(node.attr<bool>("unique") && kind != Kind::All)
    {
        require(m_count > 0 && m_range > 0 && (!m_isUnique || m_count <= m_range), "cannot sample {} of {} classes",
                m_count, m_range);
    }

    void operator()(Call& call)
    {
        if (m_kind == Kind::Unigram && !m_unigrams)
            m_unigrams.emplace(m_node, call.environment());
        require(call.in(0).shape().withRank(2)[1] == m_trueCount, "num_true is {}, but the true classes have shape {}",
                m_trueCount, call.in(0).shape());
        Ints(call.in(0)).requireBelow(m_range, "class");
        int64_t tries = 0;
        m_source.draw(call, [&](const Philox& stream) {
            RandomWords words(stream);
            std::unordered_set<int64_t> used;
            Tensor classes(DType::Int64, {m_count});
            for (int64_t& picked : classes.mutableValues<int64_t>()) {
                do {
                    require((tries - spareTries) / m_count < triesPerClass,
                            "{} tries found only {} of {} different classes", tries, used.size(), m_count);
                    picked = pick(words, tries++);
                } while (m_isUnique && !used.insert(picked).second);
            }
            return classes;
        });
        call.out(1) = expectedCounts(call.in(0), tries);
        call.out(2) = expectedCounts(call.out(0), tries);
    }

private:
    /// Classes that are never picked must not keep a search for different ones going for ever.
    static constexpr int64_t triesPerClass = 1000;
    static constexpr int64_t spareTries = 10'000'000;

    int64_t pick(RandomWords& words, int64_t number) const
    {
        if (m_kind == Kind::LogUniform)
            return (static_cast<int64_t>(std::exp(words.uniform() * std::log1p(m_range))) - 1) % m_range;
        if (m_unigrams)
            return m_unigrams->pick(words);
        if (m_kind == Kind::All)
            return number;
        const uint64_t low = words();
        return static_cast<int64_t>((uint64_t{words()} << 32 | low) % m_range);
    }

    double chanceOf(int64_t id) const
    {
        if (m_unigrams)
            return m_unigrams->chanceOf(id);
        return m_kind == Kind::LogUniform ? std::log1p(1 / (id + 1.0)) / std::log1p(m_range) : 1.0 / m_range;
    }

    Tensor expectedCounts(const Tensor& classes, int64_t tries) const
    {
        Tensor counts(DType::Float32, classes.shape());
        std::ranges::transform(classes.values<int64_t>(), counts.mutableData<float>(), [&](int64_t id) {
            const double chance = chanceOf(id);
            return static_cast<float>(tries == m_count ? chance * m_count : -std::expm1(tries * std::log1p(-chance)));
        });
        return counts;
    }

    Node m_node;
    std::optional<Unigrams> m_unigrams;
    StreamSource m_source;
    Kind m_kind;
    int64_t m_count;
    int64_t m_trueCount;
    int64_t m_range;
    bool m_isUnique;
};

Op sampler(std::string_view name, Sampler::Kind kind)
{
    return {name, [kind](const Node& node) { return Sampler(node, kind); }, samplerShapes};
}

void accidentalHits(Call& call)
{
    const Ints classes(call.in(0));
    const Ints sampled(call.in(1));
    const int64_t width = call.in(0).shape().withRank(2)[1];
    std::unordered_map<int64_t, int64_t> positions;
    for (int64_t position = 0; position < sampled.size(); ++position)
        positions[sampled[position]] = position;
    std::vector<int64_t> rows;
    std::vector<int64_t> hits;
    for (int64_t at = 0; at < classes.size(); ++at) {
        if (const auto found = positions.find(classes[at]); found != positions.end()) {
            rows.push_back(at / width);
            hits.push_back(found->second);
        }
    }
    storeInts(call.out(0), DType::Int32, rows);
    storeInts(call.out(1), DType::Int64, hits);
    call.out(2) = Tensor::from(std::vector(hits.size(), std::numeric_limits<float>::lowest()));
}

} // namespace

void addSamplerOps(OpRegistry& ops)
{
    ops.add({
        sampler("UniformCandidateSampler", Sampler::Kind::Uniform),
        sampler("LogUniformCandidateSampler", Sampler::Kind::LogUniform),
        sampler("AllCandidateSampler", Sampler::Kind::All),
        sampler("FixedUnigramCandidateSampler", Sampler::Kind::Unigram),
        {"LearnedUnigramCandidateSampler", {}, samplerShapes},
        {"ComputeAccidentalHits", always(accidentalHits), ruleFrom(anyVector)},
    });
    ops.alias("LearnedUnigramCandidateSampler", {"ThreadUnsafeUnigramCandidateSampler"});
}

} // namespace gs
