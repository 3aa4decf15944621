#include "engine/debug/pairing.h"

#include <re2/re2.h>

namespace gs {
namespace {

using Names = std::vector<std::string>;

Names withoutWrappers(Names names)
{
    static const RE2 wrapper(R"((?:^|/)(?:import|Func|(?:Stateful)?PartitionedCall)(?:_\d+)?(?:\[call\])?/)");
    for (std::string& name : names) {
        while (RE2::Replace(&name, wrapper, "/")) { }
        name.erase(0, name.find_first_not_of('/'));
    }
    return names;
}

/// import_graph_def(name="prefix") puts every node into one scope.
Names withoutCommonScope(Names names)
{
    const std::string scope = names.empty() ? "" : names.front().substr(0, names.front().find('/') + 1);
    if (std::ranges::all_of(names, [&](const std::string& name) { return name.starts_with(scope); })) {
        for (std::string& name : names)
            name.erase(0, scope.size());
    }
    return names;
}

/// Pairs what is still single, where a name belongs to just one on each side.
void pairEqual(const Names& ours, const Names& theirs, std::vector<int>& partners)
{
    std::vector<bool> taken(theirs.size());
    std::unordered_map<std::string_view, std::pair<std::vector<int>, std::vector<int>>> bearers;
    for (int index = 0; index < std::ssize(ours); ++index) {
        if (partners[index] < 0)
            bearers[ours[index]].first.push_back(index);
        else
            taken[partners[index]] = true;
    }
    for (int index = 0; index < std::ssize(theirs); ++index) {
        if (!taken[index])
            bearers[theirs[index]].second.push_back(index);
    }
    for (const auto& [name, sides] : bearers) {
        if (sides.first.size() == 1 && sides.second.size() == 1)
            partners[sides.first.front()] = sides.second.front();
    }
}

} // namespace

std::vector<int> pairNames(const Names& ours, const Names& theirs, const std::map<std::string, std::string>& given)
{
    std::vector<int> partners(ours.size(), -1);
    for (const auto& [our, their] : given) {
        const auto from = std::ranges::find(ours, our);
        const auto to = std::ranges::find(theirs, their);
        require(from != ours.end() && to != theirs.end(), "cannot pair {} with {}: {} does not exist", our, their,
                from == ours.end() ? our : their);
        partners[from - ours.begin()] = static_cast<int>(to - theirs.begin());
    }
    pairEqual(ours, theirs, partners);
    if (std::ranges::count(partners, -1) == 0)
        return partners;
    const Names ourBare = withoutWrappers(ours);
    const Names theirBare = withoutWrappers(theirs);
    pairEqual(ourBare, theirBare, partners);
    pairEqual(withoutCommonScope(ourBare), theirBare, partners);
    pairEqual(ourBare, withoutCommonScope(theirBare), partners);
    pairEqual(withoutCommonScope(ourBare), withoutCommonScope(theirBare), partners);
    return partners;
}

} // namespace gs
