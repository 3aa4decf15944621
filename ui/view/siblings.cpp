#include "ui/view/siblings.h"

#include <queue>

namespace gs::picture {
namespace {

using Adjacency = std::vector<std::vector<int>>;

/// An order in which ties run forward, and otherwise lower numbers come first. It is short if there is a cycle.
std::vector<int> sortUnits(size_t count, const std::vector<Tie>& ties)
{
    std::vector<int> order(count);
    if (std::ranges::all_of(ties, [](const Tie& tie) { return tie.from < tie.to; })) {
        std::iota(order.begin(), order.end(), 0);
        return order;
    }
    Adjacency after(count);
    std::vector<int> waiting(count);
    for (const Tie& tie : ties) {
        if (tie.from >= 0) {
            after[tie.from].push_back(tie.to);
            ++waiting[tie.to];
        }
    }
    std::priority_queue<int, std::vector<int>, std::greater<>> ready;
    for (size_t unit = 0; unit < count; ++unit) {
        if (waiting[unit] == 0)
            ready.push(unit);
    }
    for (order.clear(); !ready.empty();) {
        order.push_back(ready.top());
        ready.pop();
        for (const int next : after[order.back()]) {
            if (--waiting[next] == 0)
                ready.push(next);
        }
    }
    return order;
}

/// Splits units into parts without a cycle. It "runs" whole units while it can, and else as much of the unit
/// with the earliest card as is ready. Parts are numbered in the order of their runs.
class Splitter {
public:
    Splitter(const std::vector<int>& unitOf, size_t unitCount, const std::vector<Tie>& cardTies)
        : m_unitOf(unitOf)
        , m_after(unitOf.size())
        , m_cardWaits(unitOf.size())
        , m_unitWaits(unitCount)
        , m_readyCards(unitCount)
        , m_partsOf(unitCount)
        , m_partOf(unitOf.size(), -1)
    {
        for (const Tie& tie : cardTies) {
            if (tie.from < 0)
                continue;
            m_after[tie.from].push_back(tie.to);
            ++m_cardWaits[tie.to];
            m_unitWaits[unitOf[tie.to]] += unitOf[tie.from] != unitOf[tie.to];
        }
        for (size_t card = 0; card < unitOf.size(); ++card) {
            if (m_cardWaits[card] == 0)
                m_readyCards[unitOf[card]].push_back(card);
        }
        for (size_t unit = 0; unit < unitCount; ++unit) {
            if (m_unitWaits[unit] == 0)
                m_wholeUnits.push(unit);
        }
    }

    std::vector<int> split()
    {
        for (size_t earliest = 0; earliest < m_unitOf.size();) {
            if (m_partOf[earliest] >= 0) {
                ++earliest;
            } else if (m_wholeUnits.empty()) {
                run(m_unitOf[earliest]);
            } else {
                run(m_wholeUnits.front());
                m_wholeUnits.pop();
            }
        }
        for (int card = std::ssize(m_unitOf) - 1; card >= 0; --card)
            postpone(card);
        return m_partOf;
    }

private:
    void run(int unit)
    {
        const int part = m_partCount++;
        m_partsOf[unit].push_back(part);
        while (!m_readyCards[unit].empty()) {
            const int card = m_readyCards[unit].back();
            m_readyCards[unit].pop_back();
            m_partOf[card] = part;
            for (const int next : m_after[card]) {
                if (--m_cardWaits[next] == 0)
                    m_readyCards[m_unitOf[next]].push_back(next);
                if (m_unitOf[next] != unit && --m_unitWaits[m_unitOf[next]] == 0)
                    m_wholeUnits.push(m_unitOf[next]);
            }
        }
    }

    /// A card that merely was ready early joins the last part that is still in time for its consumers.
    void postpone(int card)
    {
        if (m_after[card].empty())
            return;
        int limit = m_partCount;
        for (const int next : m_after[card])
            limit = std::min(limit, m_partOf[next]);
        m_partOf[card] = *std::prev(std::ranges::upper_bound(m_partsOf[m_unitOf[card]], limit));
    }

    const std::vector<int>& m_unitOf;
    Adjacency m_after;
    std::vector<int> m_cardWaits;
    std::vector<int> m_unitWaits;
    Adjacency m_readyCards;
    Adjacency m_partsOf;
    std::queue<int> m_wholeUnits;
    std::vector<int> m_partOf;
    int m_partCount = 0;
};

/// Makes `merged` the units, sorted, and carries the ties over to them. False if they have a cycle.
bool regroup(Siblings& siblings, std::vector<Unit> merged, const std::vector<int>& target)
{
    std::vector<Tie> ties;
    for (const Tie& tie : siblings.ties) {
        const int from = tie.from < 0 ? -1 : target[tie.from];
        if (from != target[tie.to])
            ties.push_back({from, target[tie.to], tie.link});
    }
    const std::vector<int> order = sortUnits(merged.size(), ties);
    if (order.size() < merged.size())
        return false;
    std::vector<int> position(order.size());
    siblings.units.clear();
    for (const int unit : order) {
        position[unit] = static_cast<int>(siblings.units.size());
        siblings.units.push_back(std::move(merged[unit]));
    }
    for (Tie& tie : ties)
        tie = {tie.from < 0 ? -1 : position[tie.from], position[tie.to], tie.link};
    siblings.ties = std::move(ties);
    return true;
}

/// Turns units into their parts, and `unitOf` likewise.
std::vector<Unit> splitUnits(const std::vector<Unit>& units, std::vector<int>& unitOf, const std::vector<int>& cards,
                             const std::vector<Tie>& cardTies)
{
    const std::vector<int> partOf = Splitter(unitOf, units.size(), cardTies).split();
    std::vector<Unit> parts;
    std::unordered_map<int, int> positions;
    for (size_t card = 0; card < cards.size(); ++card) {
        const auto [position, isNew] = positions.try_emplace(partOf[card], parts.size());
        if (isNew) {
            const Unit& whole = units[unitOf[card]];
            parts.push_back({.kind = whole.kind, .scope = whole.scope, .title = whole.title});
        }
        unitOf[card] = position->second;
        parts[position->second].cards.push_back(cards[card]);
    }
    return parts;
}

void numberParts(std::vector<Unit>& units)
{
    std::unordered_map<int, int> counts;
    const auto isPart = [](const Unit& unit) { return unit.cards.size() > 1; };
    for (Unit& unit : units)
        unit.part = isPart(unit) ? ++counts[unit.scope] : 0;
    for (Unit& unit : units)
        unit.partCount = isPart(unit) ? counts[unit.scope] : 0;
}

} // namespace

std::vector<int> Siblings::levels() const
{
    std::vector<int> result(units.size());
    std::vector<Tie> sorted = ties;
    std::ranges::sort(sorted, {}, &Tie::to);
    for (const Tie& tie : sorted) {
        if (tie.from >= 0)
            result[tie.to] = std::max(result[tie.to], result[tie.from] + 1);
    }
    return result;
}

bool Siblings::merge(std::vector<Unit> merged, const std::vector<int>& target, const Flow& flow)
{
    for (size_t unit = 0; unit < units.size(); ++unit)
        std::ranges::copy(units[unit].cards, std::back_inserter(merged[target[unit]].cards));
    for (Unit& unit : merged)
        std::ranges::sort(unit.cards, {}, [&](int card) { return flow.position(card); });
    return regroup(*this, std::move(merged), target);
}

SiblingFinder::SiblingFinder(const Flow& flow, const Scopes& scopes, const std::vector<bool>& isUnrelated)
    : m_flow(flow)
    , m_scopes(scopes)
    , m_isUnrelated(isUnrelated)
    , m_localOf(flow.index().size(), -1)
{
}

Siblings SiblingFinder::find(const Unit& parent)
{
    std::vector<Unit> units;
    std::vector<int> unitOf;
    std::unordered_map<int, int> unitOfScope;
    for (const int card : parent.cards) {
        m_localOf[card] = static_cast<int>(unitOf.size());
        const int scope = m_scopes.childHolding(parent.scope, card);
        const bool isLeaf = scope == parent.scope;
        const int unit = isLeaf ? units.size() : unitOfScope.try_emplace(scope, units.size()).first->second;
        if (unit == std::ssize(units)) {
            units.push_back({.kind = isLeaf ? Kind::Card : m_scopes.all[scope].kind,
                             .scope = scope,
                             .title = std::string(isLeaf ? m_scopes.leafOf[card] : m_scopes.all[scope].segment)});
        }
        units[unit].cards.push_back(card);
        unitOf.push_back(unit);
    }

    Siblings siblings;
    for (const int card : parent.cards) {
        for (const int link : m_flow.linksInto(card)) {
            const int from = m_localOf[m_flow.links()[link].from];
            if (!m_isUnrelated[link])
                siblings.ties.push_back({std::min(from, m_localOf[card]), std::max(from, m_localOf[card]), link});
        }
    }
    for (const int card : parent.cards)
        m_localOf[card] = -1;

    if (!regroup(siblings, units, unitOf)) {
        std::vector<Unit> parts = splitUnits(units, unitOf, parent.cards, siblings.ties);
        regroup(siblings, std::move(parts), unitOf);
        numberParts(siblings.units);
    }
    return siblings;
}

} // namespace gs::picture
