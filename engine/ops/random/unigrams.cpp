#include "engine/ops/random/unigrams.h"

#include "engine/io/files.h"
#include "engine/ops/strings/numbers.h"

namespace gs {
namespace {

/// In a file, each line ends with its word's count, after any comma.
std::vector<float> countsOf(const Node& node, const Environment& environment)
{
    auto counts = node.attr<std::vector<float>>("unigrams");
    const auto file = node.attr<std::string>("vocab_file");
    require(counts.empty() != file.empty(), "exactly one of unigrams and vocab_file must be given");
    const std::string text = file.empty() ? "" : readFile(environment.pathToRead(file));
    for (const std::string_view line : split(text, "\n")) {
        if (withoutBlanks(line).empty())
            continue;
        const std::optional<float> count = numberInText<float>(line.substr(line.rfind(',') + 1));
        require(count.has_value(), "word {} of {} has no count", counts.size() + 1, file);
        counts.push_back(*count);
    }
    return counts;
}

} // namespace

Unigrams::Unigrams(const Node& node, const Environment& environment)
{
    const auto reserved = node.attr<int64_t>("num_reserved_ids");
    const auto shards = node.attr<int64_t>("num_shards");
    const auto shard = node.attr<int64_t>("shard");
    const auto distortion = node.attr<float>("distortion");
    constexpr int64_t mostReserved = 1 << 24;
    require(reserved >= 0 && reserved <= mostReserved && shard >= 0 && shard < shards,
            "cannot take shard {} of {} after {} reserved ids", shard, shards, reserved);
    const std::vector<float> counts = countsOf(node, environment);
    for (int64_t id = 0; id < reserved + std::ssize(counts); ++id) {
        if (id % shards == shard)
            m_total += m_weights.emplace_back(id < reserved ? 0 : std::pow(counts[id - reserved], distortion));
    }
    require(std::ssize(m_weights) == node.attr<int64_t>("range_max") && m_total > 0,
            "range_max is {}, but there are {} classes, which weigh {} together", node.attr<int64_t>("range_max"),
            m_weights.size(), m_total);
    pairClasses();
}

/// Each class that is lighter than the mean is topped up by a heavier one.
void Unigrams::pairClasses()
{
    std::array<std::vector<int64_t>, 2> waiting;
    auto& [heavy, light] = waiting;
    for (int64_t id = 0; id < std::ssize(m_weights); ++id) {
        m_aliases.push_back(id);
        waiting[m_kept.emplace_back(m_weights[id] * static_cast<float>(m_weights.size()) / m_total) < 1].push_back(id);
    }
    while (!heavy.empty() && !light.empty()) {
        const int64_t giver = m_aliases[light.back()] = heavy.back();
        m_kept[giver] -= 1 - m_kept[light.back()];
        heavy.pop_back();
        light.pop_back();
        waiting[m_kept[giver] < 1].push_back(giver);
    }
}

int64_t Unigrams::pick(RandomWords& words) const
{
    const float height = words.uniformFloat();
    const int64_t id = words() % std::ssize(m_weights);
    return height < static_cast<float>(m_kept[id]) ? id : m_aliases[id];
}

} // namespace gs
