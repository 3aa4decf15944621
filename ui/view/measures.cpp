#include "engine/analysis/cost.h"
#include "ui/view/category.h"
#include "ui/view/outline.h"

namespace gs::picture {
namespace {

/// Smaller boxes are alike too often for that to be news.
constexpr int fewestRepeatedCards = 4;

/// Lower for the categories that say more about a box.
int rankOf(Category category)
{
    constexpr Category ranked[] = {Category::Layer, Category::Normalization, Category::Activation, Category::Input,
                                   Category::Data,  Category::Pooling,       Category::State,      Category::Math,
                                   Category::Shape, Category::Control,       Category::Other};
    return static_cast<int>(std::ranges::find(ranked, category) - ranked);
}

void measureCard(Item& card, const Outline& outline)
{
    const NodeRef node = outline.index()[card.node];
    const bool isOp = outline.flow().forms()[card.node] == Form::Op;
    card.category = !isOp || node->hasCallees() ? Category::Control
        : node->role == Role::Argument          ? Category::Input
                                                : categoryOf(node->op);
    card.cardCount = 1;
    card.layerCount = card.category == Category::Layer && !node->op.starts_with("BiasAdd");
    card.flops = flopsOf(node, outline.index().model().shapes());
    card.device = node->device;
    card.dtype = node->outputTypes.empty() ? DType::Invalid : node->outputTypes.front();
}

/// Weights that are applied again, as at each step of an unrolled RNN, make no new layer.
void discountReuse(std::vector<Item>& items, const Outline& outline)
{
    std::unordered_set<int> applied;
    for (Item& card : items) {
        if (card.layerCount == 0 || card.isAside)
            continue;
        if (const std::vector<Row>& rows = outline.flow().rows(card.node); !rows.empty())
            card.layerCount = applied.insert(rows.front().node).second;
    }
}

/// Children are added last to first.
void addTo(Item& box, const Item& child)
{
    if (box.cardCount == 0)
        box.device = child.device;
    if (box.dtype == DType::Invalid)
        box.dtype = child.dtype;
    if (rankOf(child.category) < rankOf(box.category))
        box.category = child.category;
    box.hasSeveralDevices |= child.hasSeveralDevices || child.device != box.device;
    box.hasLoop |= child.hasLoop || box.kind == Kind::Loop;
    box.cardCount += child.cardCount;
    box.nodeCount += child.nodeCount;
    box.layerCount += child.layerCount;
    box.parameters += child.parameters;
    box.flops += child.flops;
}

void countRepeats(std::vector<Item>& items)
{
    const auto keyOf = [&](const Item& item) {
        int parent = item.parent;
        while (items[parent].kind == Kind::Section)
            parent = items[parent].parent;
        return item.structure + parent;
    };
    const auto counts = [](const Item& item) {
        return (item.isNamed() || item.kind == Kind::Block) && item.cardCount >= fewestRepeatedCards;
    };
    std::unordered_map<uint64_t, int> repeats;
    for (const Item& item : items) {
        if (counts(item))
            ++repeats[keyOf(item)];
    }
    for (Item& item : items) {
        if (counts(item))
            item.repeats = repeats[keyOf(item)];
    }
}

} // namespace

void measureItems(std::vector<Item>& items, const Outline& outline)
{
    const NodeIndex& index = outline.index();
    for (int node = 0; node < index.size(); ++node)
        ++items[outline.itemOf(node)].nodeCount;
    for (const NodeRef weight : index.model().summary().weights)
        items[outline.itemOf(index.idOf(weight))].parameters += parametersOf(weight, index.model().shapes());
    for (Item& item : items) {
        if (item.isCard())
            measureCard(item, outline);
    }
    discountReuse(items, outline);
    for (int id = outline.size() - 1; id > 0; --id)
        addTo(items[items[id].parent], items[id]);
    countRepeats(items);
}

} // namespace gs::picture
