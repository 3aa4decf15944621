#include "ui/view/folding.h"

namespace gs::picture {
namespace {

constexpr size_t fewestHubConsumers = 8;
constexpr size_t fewestHubSources = 16;
constexpr size_t mostControlNeighbours = 4;
/// A fan this wide is unreadable, even on the main path.
constexpr size_t widestFan = 24;

/// For each box, its links to each neighbour. A source outside counts as a box, with a negative number.
using Neighbours = std::map<int, std::map<int, std::vector<int>>>;

/// An outlier by Tukey's rule, among boxes that have any neighbour.
size_t hubThreshold(const Neighbours& neighbours, int spread, size_t fewest)
{
    std::vector<size_t> degrees;
    for (const auto& [unit, links] : neighbours)
        degrees.push_back(links.size());
    std::ranges::sort(degrees);
    if (degrees.size() < 4)
        return fewest;
    const size_t lower = degrees[(degrees.size() - 1) / 4];
    const size_t upper = degrees[(degrees.size() - 1) * 3 / 4];
    return std::clamp(upper + spread * (upper - lower) + 1, fewest, widestFan);
}

class HubFinder {
public:
    HubFinder(const Siblings& siblings, const Flow& flow, LinkKind kind)
    {
        for (const Tie& tie : siblings.ties) {
            const Link& link = flow.links()[tie.link];
            const int from = tie.from >= 0 ? tie.from : -1 - link.from;
            if (link.kind == kind) {
                m_consumers[from][tie.to].push_back(tie.link);
                m_sources[tie.to][from].push_back(tie.link);
            }
        }
    }

    void cutData(bool sparesPath, std::vector<int>& cut)
    {
        const size_t mostSources = hubThreshold(m_sources, 1, fewestHubSources);
        const size_t mostConsumers = hubThreshold(m_consumers, 4, fewestHubConsumers);
        cutFans(m_consumers, m_sources, mostConsumers, sparesPath ? Spare::First : Spare::None, cut);
        cutFans(m_sources, m_consumers, mostSources, sparesPath ? Spare::Last : Spare::None, cut);
    }

    void cutControl(std::vector<int>& cut)
    {
        cutFans(m_consumers, m_sources, mostControlNeighbours + 1, Spare::None, cut);
        cutFans(m_sources, m_consumers, mostControlNeighbours + 1, Spare::None, cut);
    }

private:
    enum class Spare { None, First, Last };

    static void cutFans(Neighbours& fans, Neighbours& reverse, size_t threshold, Spare spare, std::vector<int>& cut)
    {
        for (auto& [hub, fan] : fans) {
            if (fan.size() < threshold)
                continue;
            const int nearest = spare == Spare::First ? fan.begin()->first : fan.rbegin()->first;
            const bool isTooWide = fan.size() > widestFan;
            std::erase_if(fan, [&, hub = hub](const auto& entry) {
                const auto& [other, links] = entry;
                const bool isOnlyWay = reverse[other].size() == 1 && !isTooWide;
                if (spare != Spare::None && (other == nearest || isOnlyWay))
                    return false;
                std::ranges::copy(links, std::back_inserter(cut));
                reverse[other].erase(hub);
                return true;
            });
        }
    }

    Neighbours m_consumers;
    Neighbours m_sources;
};

} // namespace

std::vector<int> findHubLinks(const Siblings& siblings, const Flow& flow, bool isAside)
{
    std::vector<int> cut;
    if (siblings.ties.size() <= mostControlNeighbours)
        return cut;
    HubFinder(siblings, flow, LinkKind::Control).cutControl(cut);
    if (siblings.units.size() >= 12)
        HubFinder(siblings, flow, LinkKind::Data).cutData(!isAside, cut);
    return cut;
}

} // namespace gs::picture
