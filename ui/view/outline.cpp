#include "ui/view/outline.h"

namespace gs::picture {

std::vector<int> Outline::children(int item) const
{
    std::vector<int> result;
    for (int child = item + 1; child < m_items[item].end; child = m_items[child].end)
        result.push_back(child);
    return result;
}

std::vector<int> Outline::nodesIn(int item) const
{
    std::vector<int> nodes;
    for (int node = 0; node < index().size(); ++node) {
        if (holds(item, itemOf(node)))
            nodes.push_back(node);
    }
    return nodes;
}

std::string Outline::keyOf(int id) const
{
    const Item& item = m_items[id];
    if (item.isCard())
        return index()[item.node].path();
    std::string key = item.path + '/';
    if (!item.isNamed())
        key += fmt::format("[{}]{}/", item.title, item.members);
    if (item.part > 1)
        key += fmt::format("[part {}]/", item.part);
    // The same scope may be met again in an aside, or in another branch of the same caller.
    for (int above = item.parent; above > 0; above = m_items[above].parent) {
        const Item& box = m_items[above];
        if (box.kind == Kind::Aside || box.part > 1 || (box.kind == Kind::Branch && box.title != "body"))
            key += fmt::format("[in {} {}]/", box.title, box.part);
    }
    return key;
}

int Outline::findKey(const std::string& key) const
{
    for (int item = 1; item < size() && key.ends_with('/'); ++item) {
        if (!m_items[item].isCard() && key.starts_with(m_items[item].path) && keyOf(item) == key)
            return item;
    }
    const int node = index().find(key);
    return node < 0 ? -1 : itemOf(node);
}

std::vector<int> Outline::findScope(const std::string& path) const
{
    std::vector<int> items;
    for (const auto& [scope, item] : m_itemsOfScopes) {
        if (scope == path)
            items.push_back(item);
    }
    std::ranges::stable_sort(items, {},
                             [&](int item) { return std::pair(m_items[item].isAside, m_items[item].isCard()); });
    return items;
}

int Outline::findBox(std::string path) const
{
    std::vector<int> items = findScope(path);
    if (items.empty() && path.ends_with('/')) {
        path.pop_back();
        items = findScope(path);
    }
    return items.empty() ? -1 : items.front();
}

bool Outline::isOpen(int item, const ViewState& state) const
{
    if (item == 0 || m_items[item].isCard())
        return item == 0;
    const auto chosen = state.isOpen.find(keyOf(item));
    return chosen != state.isOpen.end() ? chosen->second : m_items[item].opensAtFirst;
}

void Outline::setOpen(int item, bool open, ViewState& state) const
{
    if (item == 0 || m_items[item].isCard())
        return;
    if (open == m_items[item].opensAtFirst)
        state.isOpen.erase(keyOf(item));
    else
        state.isOpen[keyOf(item)] = open;
}

void Outline::uncover(int item, ViewState& state) const
{
    for (int box = m_items[item].parent; box > 0; box = m_items[box].parent)
        setOpen(box, true, state);
    state.showsAsides |= m_items[item].isAside;
}

void Outline::openLevels(int box, int levels, ViewState& state) const
{
    std::vector<int> depths(m_items[box].end - box);
    for (int item = box + 1; item < m_items[box].end; ++item) {
        const bool isBranch = m_items[item].kind == Kind::Branch;
        depths[item - box] = depths[m_items[item].parent - box] + !isBranch;
        setOpen(item, isBranch || depths[item - box] <= levels, state);
    }
}

} // namespace gs::picture
