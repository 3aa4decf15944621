#include "ui/view/outline.h"

#include "ui/view/folding.h"
#include "ui/view/labels.h"

namespace gs::picture {
namespace {

uint64_t combine(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15;
    return hash ^ (hash >> 29);
}

bool isFold(Kind kind)
{
    return kind == Kind::Block || kind == Kind::Series || kind == Kind::Section;
}

/// Joins the names of a wrapper and what it holds, leaving out a repeat and the names that tf.function gives calls.
void extendTitle(std::string& title, std::string_view name)
{
    const auto isCall = [](std::string_view text) {
        return (text.starts_with("PartitionedCall") || text.starts_with("StatefulPartitionedCall"))
            && text.find('/') == std::string_view::npos;
    };
    if (isCall(name) || lastSegment(title) == name)
        return;
    title = isCall(title) ? std::string(name) : fmt::format("{}/{}", title, name);
}

} // namespace

class OutlineBuilder {
public:
    explicit OutlineBuilder(Outline& outline)
        : m_outline(outline)
        , m_items(outline.m_items)
        , m_flow(outline.m_flow)
        , m_options(outline.m_simplifications)
        , m_scopes(m_flow, m_options)
        , m_isUnrelated(m_flow.links().size())
        , m_finder(m_flow, m_scopes, m_isUnrelated)
        , m_itemOfScope(m_scopes.all.size(), -1)
        , m_hashes(m_flow.index().size())
    {
        cutUnrelatedLinks();
        m_pending.emplace_back(Unit{.kind = Kind::Root, .cards = m_flow.order()}, -1);
        while (!m_pending.empty()) {
            auto [unit, parent] = std::move(m_pending.back());
            m_pending.pop_back();
            add(unit, parent);
        }
        for (int item = outline.size() - 1; item > 0; --item)
            m_items[m_items[item].parent].end = std::max(m_items[m_items[item].parent].end, m_items[item].end);
        placeHiddenNodes();
    }

private:
    void cutUnrelatedLinks()
    {
        const auto asideOf = [&](int card) {
            const int top = m_scopes.childHolding(0, card);
            return m_scopes.all[top].kind == Kind::Aside ? top : 0;
        };
        std::vector<int> asides(m_flow.index().size());
        for (const int card : m_flow.order())
            asides[card] = asideOf(card);
        for (const Link& link : m_flow.links()) {
            const Cut cut = link.kind == LinkKind::Implied || link.from == link.to ? Cut::Implied
                : asides[link.from] != asides[link.to]                             ? Cut::Aside
                                                                                   : Cut::None;
            m_isUnrelated[m_outline.m_cuts.size()] = cut != Cut::None;
            m_outline.m_cuts.push_back(cut);
        }
    }

    void add(Unit& unit, int parent)
    {
        const int id = m_outline.size();
        const bool isAside = unit.kind == Kind::Aside || (parent >= 0 && m_items[parent].isAside);
        Item item{.kind = unit.kind, .isAside = isAside, .parent = parent, .end = id + 1, .title = unit.title};
        if (unit.kind != Kind::Card && !isFold(unit.kind))
            adoptScope(item, unit.scope);
        if (m_options.mergesWrappers)
            mergeWrappers(item, unit);
        if (item.isCard()) {
            item.node = unit.cards.front();
            m_outline.m_itemOfNode[item.node] = id;
        } else {
            item.path = m_scopes.all[unit.scope].path;
            item.members = unit.members;
            item.part = unit.part;
            item.partCount = unit.partCount;
            item.structure = structureOf(unit.cards);
            addChildren(unit, isAside);
        }
        m_items.push_back(std::move(item));
    }

    /// Lets the item that is being added stand for a scope.
    void adoptScope(Item& item, int id)
    {
        const Scope& scope = m_scopes.all[id];
        m_itemOfScope[id] = m_outline.size();
        if (scope.kind >= Kind::Scope && scope.kind <= Kind::Cond)
            m_outline.m_itemsOfScopes.emplace_back(scope.path, m_outline.size());
        if (scope.node >= 0 && (item.node < 0 || scope.kind != Kind::Call))
            item.node = scope.node;
    }

    /// A scope or call that holds one thing becomes that thing, under both names.
    void mergeWrappers(Item& item, Unit& unit)
    {
        const bool isTitled = item.kind == Kind::Branch || item.kind == Kind::Aside;
        while (isTitled || item.kind == Kind::Scope || item.kind == Kind::Call) {
            const int first = unit.cards.front();
            const int inner = m_scopes.childHolding(unit.scope, first);
            if (inner == unit.scope) {
                if (unit.cards.size() == 1 && !isTitled) {
                    item.kind = Kind::Card;
                    extendTitle(item.title, m_scopes.leafOf[first]);
                }
                return;
            }
            const Scope& scope = m_scopes.all[inner];
            const auto isInner = [&](int card) { return m_scopes.childHolding(unit.scope, card) == inner; };
            if ((isTitled && scope.kind != Kind::Scope) || !std::ranges::all_of(unit.cards, isInner))
                return;
            unit.scope = inner;
            adoptScope(item, inner);
            if (!isTitled)
                extendTitle(item.title, scope.segment);
            if (scope.kind != Kind::Scope)
                item.kind = scope.kind;
        }
    }

    void addChildren(const Unit& unit, bool isAside)
    {
        Siblings siblings = m_finder.find(unit);
        if (m_options.cutsHubs)
            cut(findHubLinks(siblings, m_flow, isAside));
        if (m_options.foldsRepeats) {
            foldBlocks(siblings, unit, m_flow);
            foldSeries(siblings, unit, m_flow);
        }
        foldSections(siblings, unit, m_flow);
        std::erase_if(siblings.ties, [&](const Tie& tie) { return m_outline.cut(tie.link) != Cut::None; });
        if (m_options.cutsHubs)
            cut(findCrowdedLinks(siblings, m_flow));
        for (auto child = siblings.units.rbegin(); child != siblings.units.rend(); ++child)
            m_pending.emplace_back(std::move(*child), m_outline.size());
    }

    void cut(const std::vector<int>& links)
    {
        for (const int link : links) {
            if (!isWired(m_flow.links()[link].from) && !isWired(m_flow.links()[link].to))
                m_outline.m_cuts[link] = Cut::Hub;
        }
    }

    bool isWired(int card) const
    {
        return std::ranges::any_of(m_options.wiredNodes, [&](const std::string& name) {
            const std::string path = m_flow.index()[card].path();
            return path == name || (name.ends_with('/') && (path + '/').starts_with(name));
        });
    }

    /// Each card's hash takes in those of its inputs among the cards, so equal sums mean equal wiring.
    uint64_t structureOf(const std::vector<int>& cards)
    {
        uint64_t sum = 0;
        for (const int card : cards) {
            uint64_t hash = m_flow.index().opHash(card);
            for (const int link : m_flow.linksInto(card))
                hash = combine(hash, m_hashes[m_flow.links()[link].from]);
            sum += m_hashes[card] = hash;
        }
        for (const int card : cards)
            m_hashes[card] = 0;
        return sum;
    }

    void placeHiddenNodes()
    {
        const NodeIndex& index = m_flow.index();
        std::vector<int>& itemOf = m_outline.m_itemOfNode;
        for (int node = 0; node < index.size(); ++node) {
            if (m_flow.forms()[node] == Form::Caller)
                itemOf[node] = std::max(m_itemOfScope[m_scopes.scopeOf[node]], 0);
            else if (m_flow.host(node) >= 0)
                itemOf[node] = itemOf[m_flow.host(node)];
            else if (const NodeRef caller = index[node].site->caller)
                itemOf[node] = itemOf[index.idOf(caller)];
        }
    }

    Outline& m_outline;
    std::vector<Item>& m_items;
    const Flow& m_flow;
    const Simplifications& m_options;
    const Scopes m_scopes;
    std::vector<bool> m_isUnrelated;
    SiblingFinder m_finder;
    std::vector<std::pair<Unit, int>> m_pending; ///< With their parents.
    std::vector<int> m_itemOfScope;
    std::vector<uint64_t> m_hashes;
};

Outline::Outline(NodeIndexPtr index, Simplifications simplifications)
    : m_simplifications(std::move(simplifications))
    , m_flow(index, m_simplifications)
    , m_itemOfNode(index->size())
{
    const OutlineBuilder builder(*this);
    measureItems(m_items, *this);
    chooseFirstView(m_items, *this);
}

} // namespace gs::picture
