#include "ui/view/outline.h"

namespace gs::picture {
namespace {

/// A model this small is shown whole.
constexpr int smallModelCards = 24;
/// About what a few screens hold.
constexpr int boxBudget = 70;
constexpr int fewestBoxes = 6;

class FirstView {
public:
    FirstView(std::vector<Item>& items, const Outline& outline)
        : m_items(items)
        , m_outline(outline)
    {
        for (const int child : outline.children(0))
            m_modelCards += items[child].isAside ? 0 : items[child].cardCount;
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
        openWhere([&](const Item& item) { return m_modelCards <= smallModelCards || isBulk(item); });
        openWhere([&](const Item& item) { return m_boxes < boxBudget && holdsLayers(item) && isNew(item); });
        openWhere([&](const Item& item) { return m_boxes < fewestBoxes && isNew(item); });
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

    int boxesIn(int box) const
    {
        int count = 0;
        for (int id = box + 1; id < m_items[box].end; id = m_items[id].opensAtFirst ? id + 1 : m_items[id].end)
            count += !m_items[id].opensAtFirst && !m_items[id].isAside;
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

    bool isBulk(const Item& item) const { return item.cardCount * 2 > m_modelCards && item.repeats == 1; }
    bool isNew(const Item& item) const { return !m_shownStructures.contains(item.structure); }
    /// It is more than a single layer.
    static bool holdsLayers(const Item& item)
    {
        return item.layerCount > (item.kind == Kind::Loop || item.kind == Kind::Block ? 0 : 1);
    }

    std::vector<Item>& m_items;
    const Outline& m_outline;
    int m_modelCards = 0;
    int m_boxes = 0;
    std::unordered_set<uint64_t> m_shownStructures;
};

} // namespace

void chooseFirstView(std::vector<Item>& items, const Outline& outline)
{
    FirstView(items, outline).choose();
}

} // namespace gs::picture
