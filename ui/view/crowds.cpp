#include "ui/view/folding.h"

namespace gs::picture {
namespace {

/// The ranks that all of a box's edges may pass by. Graphviz's time grows steeply with them.
constexpr int mostLanePoints = 700;
/// The tensors that may pass through one side of a box.
constexpr size_t mostPorts = 40;

/// Cuts the edges that pass the most ranks, until few enough are passed. No box loses the input just above it.
void cutLongLinks(const Siblings& siblings, const Flow& flow, std::vector<int>& cut)
{
    const std::vector<int> levels = siblings.levels();
    const auto spanOf = [&](const Tie& tie) { return levels[tie.to] - (tie.from < 0 ? -1 : levels[tie.from]) - 1; };
    std::vector<Tie> ties = siblings.ties;
    std::ranges::stable_sort(ties, {}, spanOf);
    std::unordered_map<int, int> laneLengths; // The edges from one card share a lane.
    int points = 0;
    for (const Tie& tie : ties) {
        points += spanOf(tie) - std::exchange(laneLengths[flow.links()[tie.link].from], spanOf(tie));
        if (points > mostLanePoints)
            cut.push_back(tie.link);
    }
}

/// Leaves one edge between two boxes where either has too many. `side` says which end is counted.
void cutBundles(const Siblings& siblings, const Flow& flow, int Tie::*side, std::vector<int>& cut)
{
    std::unordered_map<int, std::unordered_set<int>> sources;
    for (const Tie& tie : siblings.ties) {
        if (tie.*side >= 0 && siblings.units[tie.*side].kind != Kind::Card)
            sources[tie.*side].insert(flow.links()[tie.link].from);
    }
    std::set<std::pair<int, int>> joined;
    for (const Tie& tie : siblings.ties) {
        if (sources[tie.*side].size() > mostPorts && !joined.emplace(tie.from, tie.to).second)
            cut.push_back(tie.link);
    }
}

} // namespace

std::vector<int> findCrowdedLinks(const Siblings& siblings, const Flow& flow)
{
    std::vector<int> cut;
    if (siblings.ties.size() > mostPorts) {
        cutLongLinks(siblings, flow, cut);
        cutBundles(siblings, flow, &Tie::from, cut);
        cutBundles(siblings, flow, &Tie::to, cut);
    }
    return cut;
}

} // namespace gs::picture
