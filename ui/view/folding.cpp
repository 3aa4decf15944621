#include "ui/view/folding.h"

namespace gs::picture {
namespace {

bool isDigit(char letter)
{
    return letter >= '0' && letter <= '9';
}

/// Folds the units that share a non-empty key, where at least `fewest` do but not all. `titleOf` is given
/// the first and last of them.
void foldByKey(Siblings& siblings, const Unit& parent, const Flow& flow, Kind kind,
               const std::vector<std::string>& keys, int fewest,
               const std::function<std::string(int first, int last)>& titleOf)
{
    std::unordered_map<std::string_view, std::vector<int>> members;
    for (int unit = 0; unit < std::ssize(keys); ++unit) {
        if (!keys[unit].empty())
            members[keys[unit]].push_back(unit);
    }
    std::erase_if(members, [&](const auto& entry) {
        return std::ssize(entry.second) < fewest || entry.second.size() == keys.size();
    });
    if (members.empty())
        return;
    std::vector<Unit> merged;
    std::vector<int> target(keys.size());
    for (int unit = 0; unit < std::ssize(keys); ++unit) {
        const auto fold = members.find(keys[unit]);
        if (fold != members.end() && fold->second.front() != unit) {
            target[unit] = target[fold->second.front()];
            continue;
        }
        target[unit] = static_cast<int>(merged.size());
        if (fold == members.end()) {
            merged.push_back(siblings.units[unit]);
            merged.back().cards.clear();
        } else {
            const int count = static_cast<int>(fold->second.size());
            merged.push_back({kind, parent.scope, {}, titleOf(unit, fold->second.back()), count});
        }
    }
    siblings.merge(std::move(merged), target, flow);
}

/// "conv2" of "conv2_block1_add": up to the first number after `from` that an underscore follows.
std::string blockName(const std::string& title, size_t from)
{
    for (size_t at = title.find('_', from + 1); at != std::string::npos; at = title.find('_', at + 1)) {
        if (isDigit(title[at - 1]))
            return title.substr(0, at);
    }
    return {};
}

std::string stemOf(std::string title)
{
    while (!title.empty() && (isDigit(title.back()) || title.back() == '_'))
        title.pop_back();
    return title;
}

std::string spanTitle(const Siblings& siblings, int first, int last)
{
    return siblings.units[first].title + " … " + siblings.units[last].title;
}

/// For each unit, how many ties pass from earlier units to it or to later ones.
std::vector<int> crossingsBefore(const Siblings& siblings)
{
    std::vector<int> crossings(siblings.units.size() + 1);
    for (const Tie& tie : siblings.ties) {
        if (tie.from >= 0) {
            ++crossings[tie.from + 1];
            --crossings[tie.to + 1];
        }
    }
    std::partial_sum(crossings.begin(), crossings.end(), crossings.begin());
    return crossings;
}

} // namespace

void foldBlocks(Siblings& siblings, const Unit& parent, const Flow& flow)
{
    const bool isNested = parent.kind == Kind::Block;
    if (siblings.units.size() < (isNested ? 16 : 40))
        return;
    std::vector<std::string> keys;
    for (const Unit& unit : siblings.units)
        keys.push_back(blockName(unit.title, isNested ? parent.title.size() : 0));
    foldByKey(siblings, parent, flow, Kind::Block, keys, 4, [&](int first, int) { return keys[first]; });
}

void foldSeries(Siblings& siblings, const Unit& parent, const Flow& flow)
{
    if (siblings.units.size() <= 16 || parent.kind == Kind::Series)
        return;
    // Units equally far from the start cannot feed each other.
    const std::vector<int> levels = siblings.levels();
    std::vector<std::string> keys;
    for (const Unit& unit : siblings.units) {
        size_t ops = 0;
        for (const int card : unit.cards)
            ops += flow.index().opHash(card);
        const bool isPlain = unit.kind != Kind::Card || flow.forms()[unit.cards.front()] == Form::Op;
        keys.push_back(isPlain ? fmt::format("{} {} {}", levels[keys.size()], ops, stemOf(unit.title)) : "");
    }
    foldByKey(siblings, parent, flow, Kind::Series, keys, 5,
              [&](int first, int last) { return spanTitle(siblings, first, last); });
}

void foldSections(Siblings& siblings, const Unit& parent, const Flow& flow)
{
    const int count = static_cast<int>(siblings.units.size());
    if (count <= maxSiblings)
        return;
    constexpr int usualLength = 80;
    constexpr int mostSections = 140; // With more, sections nest.
    const int length = count <= mostSections * usualLength ? usualLength : count / 25;
    const std::vector<int> crossings = crossingsBefore(siblings);
    std::vector<std::string> keys;
    for (int start = 0; start < count;) {
        int end = count;
        if (count - start > length * 3 / 2) {
            const auto window = crossings.begin() + start + length * 3 / 4;
            end = static_cast<int>(std::min_element(window, window + length / 2) - crossings.begin());
        }
        // Asides stay where they can be seen.
        for (int unit = start; unit < end; ++unit)
            keys.push_back(siblings.units[unit].kind == Kind::Aside ? "" : std::to_string(start));
        start = end;
    }
    foldByKey(siblings, parent, flow, Kind::Section, keys, 2,
              [&](int first, int last) { return spanTitle(siblings, first, last); });
}

} // namespace gs::picture
