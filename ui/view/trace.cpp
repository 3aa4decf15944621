#include "ui/view/trace.h"

namespace gs::picture {
namespace {

enum class Way { Up, Down };

/// The cards of what a key names. An embedded node is in every card that reads it.
std::vector<int> cardsOf(const Outline& outline, const std::string& key)
{
    const Flow& flow = outline.flow();
    const int item = outline.findKey(key);
    const int node = outline.index().find(key);
    const bool isEmbedded = node >= 0 && flow.forms()[node] == Form::Embedded;
    const int value = isEmbedded ? flow.forms().sourceOf({outline.index()[node], 0}).node : -1;
    std::vector<int> cards;
    for (const int card : flow.order()) {
        if ((item > 0 && outline.holds(item, outline.itemOf(card)))
            || std::ranges::count(flow.rows(card), value, &Row::node))
            cards.push_back(card);
    }
    return cards;
}

std::vector<bool> reach(const Flow& flow, std::vector<int> pending, Way way)
{
    std::vector<bool> isReached(flow.index().size());
    while (!pending.empty()) {
        const int card = pending.back();
        pending.pop_back();
        if (isReached[card])
            continue;
        isReached[card] = true;
        for (const int link : way == Way::Up ? flow.linksInto(card) : flow.linksOutOf(card))
            pending.push_back(way == Way::Up ? flow.links()[link].from : flow.links()[link].to);
    }
    return isReached;
}

/// Empty where there is nothing to trace.
std::vector<bool> tracedCards(const Outline& outline, const Trace& trace)
{
    const Flow& flow = outline.flow();
    const std::vector<int> first = trace.kind == TraceKind::None ? std::vector<int>{} : cardsOf(outline, trace.first);
    if (first.empty())
        return {};
    if (trace.kind != TraceKind::Between)
        return reach(flow, first, trace.kind == TraceKind::Upstream ? Way::Up : Way::Down);
    const std::vector<int> second = cardsOf(outline, trace.second);
    std::vector<bool> isBetween(flow.index().size());
    for (const auto& [start, goal] : {std::pair(&first, &second), std::pair(&second, &first)}) {
        const std::vector<bool> isAfter = reach(flow, *start, Way::Down);
        const std::vector<bool> isBefore = reach(flow, *goal, Way::Up);
        for (const int card : flow.order())
            isBetween[card] = isBetween[card] || (isAfter[card] && isBefore[card]);
        for (const int card : *start)
            isBetween[card] = true;
    }
    return isBetween;
}

} // namespace

std::vector<bool> shownItems(const Outline& outline, const ViewState& state)
{
    const std::vector<bool> isTraced = tracedCards(outline, state.trace);
    std::vector<bool> isShown(outline.size());
    for (int id = outline.size() - 1; id > 0; --id) {
        const Item& item = outline[id];
        if (item.isCard())
            isShown[id] = (isTraced.empty() || isTraced[item.node]) && (state.showsAsides || !item.isAside);
        if (isShown[id])
            isShown[item.parent] = true;
    }
    isShown[0] = true;
    return isShown;
}

} // namespace gs::picture
