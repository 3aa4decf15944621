#include "engine/ops/nn/ctc.h"

#include <map>

namespace gs {
namespace {

constexpr double never = -std::numeric_limits<double>::infinity();

double either(double a, double b)
{
    return std::min(a, b) == never ? std::max(a, b) : std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

/// Of the paths that spell a prefix: all of them, and those that end in a blank or in its last label.
struct Odds {
    double total = never;
    double blank = never;
    double label = never;
};

struct Prefix {
    int64_t parent;
    int64_t label;
    Odds before;
    Odds now;
};

class Beam {
public:
    explicit Beam(int64_t width)
        : m_width(width)
        , m_prefixes{{-1, -1, {}, {0, 0, never}}}
        , m_beam{{0, 0}}
    {
    }

    void advance(const Emissions& emissions, int64_t step)
    {
        const Ranking previous = std::exchange(m_beam, {});
        for (const auto& [score, id] : previous)
            m_prefixes[id].before = m_prefixes[id].now;
        for (const auto& [score, id] : previous)
            prolong(id, emissions, step);
        for (const auto& [score, id] : previous) {
            if (!admits(m_prefixes[id].before.total))
                continue;
            for (int64_t label = 0; label < emissions.blank(); ++label)
                extend(id, label, entering(id, label) + emissions.at(step, label));
        }
    }

    std::vector<ScoredLabels> results() const
    {
        std::vector<ScoredLabels> found;
        for (const auto& [score, last] : m_beam) {
            LabelSequence labels;
            for (int64_t id = last; id > 0; id = m_prefixes[id].parent)
                labels.push_back(m_prefixes[id].label);
            std::ranges::reverse(labels);
            found.push_back({std::move(labels), score});
        }
        return found;
    }

private:
    using Ranking = std::multimap<double, int64_t, std::greater<>>;

    bool admits(double score) const
    {
        return score > never && (std::ssize(m_beam) < m_width || score > m_beam.rbegin()->first);
    }

    /// A label can follow itself only across a blank.
    double entering(int64_t id, int64_t label) const
    {
        return m_prefixes[id].label == label ? m_prefixes[id].before.blank : m_prefixes[id].before.total;
    }

    void prolong(int64_t id, const Emissions& emissions, int64_t step)
    {
        Prefix& prefix = m_prefixes[id];
        if (prefix.parent >= 0) {
            if (m_prefixes[prefix.parent].now.total > never)
                prefix.now.label = either(prefix.now.label, entering(prefix.parent, prefix.label));
            prefix.now.label += emissions.at(step, prefix.label);
        }
        prefix.now.blank = prefix.before.total + emissions.at(step, emissions.blank());
        prefix.now.total = either(prefix.now.blank, prefix.now.label);
        m_beam.emplace(prefix.now.total, id);
    }

    void extend(int64_t parent, int64_t label, double score)
    {
        auto child = m_children.find({parent, label});
        if (child != m_children.end() && m_prefixes[child->second].now.total > never)
            return;
        if (!admits(score)) {
            if (child != m_children.end())
                m_prefixes[child->second].before = {};
            return;
        }
        if (child == m_children.end()) {
            child = m_children.emplace(std::pair(parent, label), std::ssize(m_prefixes)).first;
            m_prefixes.push_back({parent, label});
        }
        if (std::ssize(m_beam) == m_width)
            m_prefixes[m_beam.extract(std::prev(m_beam.end())).mapped()].now = {};
        m_prefixes[child->second].now = {score, never, score};
        m_beam.emplace(score, child->second);
    }

    int64_t m_width;
    std::vector<Prefix> m_prefixes;
    std::map<std::pair<int64_t, int64_t>, int64_t> m_children;
    Ranking m_beam;
};

/// The log-probability of arriving in each state at each step, before that step's emission. Walking `backwards`, both
/// the steps and the states are counted from their ends.
Tensor arrivals(const Emissions& emissions, LabelSequence states, bool mergesRepeats, bool backwards)
{
    if (backwards)
        std::ranges::reverse(states);
    const int64_t count = std::ssize(states);
    Tensor table(DType::Float64, {emissions.steps(), count});
    std::ranges::fill(table.mutableValues<double>(), never);
    auto* row = table.mutableData<double>();
    std::fill_n(row, std::min<int64_t>(count, 2), 0.0);
    for (int64_t step = 0; step + 1 < emissions.steps(); ++step, row += count) {
        double* next = row + count;
        for (int64_t at = 0; at < count; ++at) {
            const double leaving = row[at] + emissions.at(backwards ? emissions.steps() - 1 - step : step, states[at]);
            const bool isBlank = at % 2 == 0;
            const bool maySkip = !isBlank && at + 2 < count && !(mergesRepeats && states[at] == states[at + 2]);
            for (int64_t to = at + (isBlank || mergesRepeats ? 0 : 1); to < std::min(count, at + (maySkip ? 3 : 2));
                 ++to)
                next[to] = either(next[to], leaving);
        }
    }
    return table;
}

} // namespace

std::vector<ScoredLabels> beamSearch(const Emissions& emissions, int64_t width)
{
    Beam beam(width);
    for (int64_t step = 0; step < emissions.steps(); ++step)
        beam.advance(emissions, step);
    return beam.results();
}

double ctcLoss(const Emissions& emissions, const LabelSequence& labels, bool mergesRepeats,
               std::vector<double>& gradient)
{
    LabelSequence states{emissions.blank()};
    for (const int64_t label : labels)
        states.insert(states.end(), {label, emissions.blank()});
    const int64_t count = std::ssize(states);
    const Tensor forward = arrivals(emissions, states, mergesRepeats, false);
    const Tensor backward = arrivals(emissions, states, mergesRepeats, true);
    const auto through = [&](int64_t at) {
        return forward.data<double>()[at] + emissions.at(at / count, states[at % count])
            + backward.data<double>()[backward.size() - 1 - at];
    };
    double total = never;
    for (int64_t at = 0; at < count; ++at)
        total = either(total, through(at));
    gradient = emissions.values;
    for (double& value : gradient)
        value = std::exp(value);
    for (int64_t at = 0; at < forward.size() && total > never; ++at)
        gradient[at / count * emissions.classes + states[at % count]] -= std::exp(through(at) - total);
    return -total;
}

} // namespace gs
