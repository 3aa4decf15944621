#include "engine/analysis/endpoints.h"
#include "ui/view/outline.h"

namespace gs::picture {
namespace {

/// A model this small is shown whole.
constexpr int smallModelCards = 36;
/// About what a few screens hold.
constexpr int boxBudget = 70;
constexpr int fewestBoxes = 4;
/// A recurrent layer has up to this many matrix products.
constexpr int mostProductsInLayer = 8;

class FirstView {
public:
    FirstView(std::vector<Item>& items, const Outline& outline)
        : m_items(items)
        , m_outline(outline)
    {
        for (const int child : outline.children(0)) {
            m_modelCards += items[child].isAside ? 0 : items[child].cardCount;
            m_modelLayers += items[child].isAside ? 0 : items[child].layerCount;
        }
        for (Item& item : items) {
            const bool isFirstSection = item.kind == Kind::Section && !follows(item, Kind::Section);
            item.opensAtFirst = item.kind == Kind::Branch || isFirstSection;
        }
        m_items[0].opensAtFirst = true;
        if (m_modelCards == 0) {
            for (const int aside : outline.children(0))
                items[aside].opensAtFirst = true;
        }
    }

    void choose()
    {
        m_boxes = boxesIn(0);
        // An exported network is made of layers that its author named, however few their ops.
        const bool hasNamedLayers = m_modelLayers > 1 && isServedByCall(m_outline.index().model().summary());
        const bool showsAll = m_modelCards <= smallModelCards && !hasNamedLayers;
        openWhere([&](const Item& item) { return showsAll || isBulk(item); });
        openWhere([&](const Item& item) {
            return m_boxes < boxBudget && !isBehindCond(item) && holdsLayers(item) && isNew(item);
        });
        openWhere([&](const Item& item) { return m_boxes < fewestBoxes && isNew(item); });
        openWaysToLayers();
    }

private:
    /// An earlier sibling is of that kind.
    bool follows(const Item& item, Kind kind) const
    {
        for (int sibling = item.parent + 1; &m_items[sibling] != &item; sibling = m_items[sibling].end) {
            if (m_items[sibling].kind == kind)
                return true;
        }
        return false;
    }

    /// Leaves out long runs of like boxes, which are taken in at a glance.
    int boxesIn(int box) const
    {
        int count = 0;
        for (int id = box + 1; id < m_items[box].end; id = m_items[id].opensAtFirst ? id + 1 : m_items[id].end)
            count += !m_items[id].opensAtFirst && !m_items[id].isAside && m_items[id].repeats < boxBudget / 4;
        return count;
    }

    /// Offers the closed boxes of the model that can be seen, from the inputs on.
    void openWhere(const std::function<bool(const Item&)>& shouldOpen)
    {
        for (int id = 1; id < m_outline.size(); id = m_items[id].opensAtFirst ? id + 1 : m_items[id].end) {
            Item& item = m_items[id];
            const bool isOffered = !item.isCard() && !item.isAside && !item.opensAtFirst && item.kind != Kind::Series
                && item.kind != Kind::Section;
            if (isOffered && shouldOpen(item)) {
                item.opensAtFirst = true;
                m_boxes += boxesIn(id) - 1;
                m_shownStructures.insert(item.structure);
            }
        }
    }

    /// Whoever opens a box that has all its layers in one box inside it is looking for those.
    void openWaysToLayers()
    {
        std::vector<bool> isHidden(m_items.size());
        for (int id = 1; id < m_outline.size(); ++id) {
            Item& item = m_items[id];
            const Item& parent = m_items[item.parent];
            isHidden[id] = isHidden[item.parent] || !parent.opensAtFirst;
            if (isHidden[id] && item.isNamed() && !item.isAside && item.layerCount > 1
                && item.layerCount == parent.layerCount)
                item.opensAtFirst = true;
        }
    }

    /// It is most of the model, and not just its largest layer.
    bool isBulk(const Item& item) const
    {
        const bool isOneOfLayers = item.layerCount > 0 && item.layerCount < m_modelLayers && !holdsLayers(item);
        return item.cardCount * 2 > m_modelCards && item.repeats == 1 && !isOneOfLayers;
    }
    /// It is a cond, or has all its layers in one: opening it would show only what chooses the branch.
    bool isBehindCond(const Item& item) const
    {
        return std::any_of(&item, std::as_const(m_items).data() + item.end, [&](const Item& inner) {
            return inner.kind == Kind::Cond && inner.layerCount == item.layerCount;
        });
    }
    bool isNew(const Item& item) const { return !m_shownStructures.contains(item.structure); }
    /// It is more than a single layer.
    static bool holdsLayers(const Item& item)
    {
        return item.cardCount > 3
            && item.layerCount > (item.hasLoop                   ? mostProductsInLayer
                                      : item.kind == Kind::Block ? 0
                                                                 : 1);
    }

    std::vector<Item>& m_items;
    const Outline& m_outline;
    int m_modelCards = 0;
    int m_modelLayers = 0;
    int m_boxes = 0;
    std::unordered_set<uint64_t> m_shownStructures;
};

} // namespace

void chooseFirstView(std::vector<Item>& items, const Outline& outline)
{
    FirstView(items, outline).choose();
}

} // namespace gs::picture
