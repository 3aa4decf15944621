#include "ui/layout/arrangement.h"

#include "ui/view/disjoint_sets.h"

namespace gs::picture {
namespace {

constexpr double spacing = 20;
constexpr double asideSpacing = 56;
/// A taller component has a column to itself.
constexpr double tallestOnShelf = 420;

/// Blocks that are connected to each other, and to no others.
struct Component {
    std::vector<int> blockIds;
    std::vector<int> strandIds;
    std::vector<Block> blocks;
    std::vector<Strand> strands;
    Arrangement arrangement;
    QPointF origin;
};

std::vector<Component> findComponents(const std::vector<Block>& blocks, const std::vector<Strand>& strands)
{
    DisjointSets sets(blocks.size());
    for (const Strand& strand : strands) {
        for (const Terminal& end : strand.ends)
            sets.join(strand.start.block, end.block);
    }

    std::vector<Component> components;
    std::unordered_map<int, int> componentOfLeader;
    std::vector<int> localIds;
    for (int block = 0; block < std::ssize(blocks); ++block) {
        const auto [entry, isNew] = componentOfLeader.try_emplace(sets.leaderOf(block), components.size());
        Component& component = isNew ? components.emplace_back() : components[entry->second];
        localIds.push_back(static_cast<int>(component.blocks.size()));
        component.blockIds.push_back(block);
        component.blocks.push_back(blocks[block]);
    }
    for (int id = 0; id < std::ssize(strands); ++id) {
        Component& component = components[componentOfLeader[sets.leaderOf(strands[id].start.block)]];
        component.strandIds.push_back(id);
        Strand& strand = component.strands.emplace_back(strands[id]);
        strand.start.block = localIds[strand.start.block];
        for (Terminal& end : strand.ends)
            end.block = localIds[end.block];
    }
    return components;
}

/// Fills rows of a given width, to the right of what `bounds` holds already.
void shelve(const std::vector<Component*>& components, double width, double gap, QRectF& bounds)
{
    const double left = bounds.isEmpty() ? 0 : bounds.right() + gap;
    QPointF next(left, 0);
    double bottom = 0;
    for (Component* component : components) {
        const QSizeF size = component->arrangement.size;
        if (next.x() > left && next.x() + size.width() > left + width)
            next = {left, bottom + spacing};
        component->origin = next;
        bounds |= QRectF(next, size);
        bottom = std::max(bottom, next.y() + size.height());
        next.rx() += size.width() + spacing;
    }
}

QSizeF pack(std::vector<Component>& components)
{
    std::vector<Component*> columns;
    std::vector<Component*> loose;
    std::vector<Component*> asides;
    double looseArea = 0;
    for (Component& component : components) {
        const QSizeF size = component.arrangement.size;
        if (component.blocks.front().isAside) {
            asides.push_back(&component);
        } else if (std::ranges::any_of(component.blocks, &Block::isPort) || size.height() > tallestOnShelf) {
            columns.push_back(&component);
        } else {
            loose.push_back(&component);
            looseArea += (size.width() + spacing) * (size.height() + spacing);
        }
    }
    std::ranges::stable_sort(loose, std::greater(), [](const Component* c) { return c->arrangement.size.height(); });
    QRectF bounds;
    shelve(columns, std::numeric_limits<double>::infinity(), 0, bounds);
    shelve(loose, std::max(1.4 * std::sqrt(looseArea), columns.empty() ? 640.0 : 0.0), spacing, bounds);
    shelve(asides, 0, asideSpacing, bounds);
    return bounds.size();
}

void addTo(Arrangement& whole, Component& component)
{
    for (size_t block = 0; block < component.blocks.size(); ++block)
        whole.positions[component.blockIds[block]] = component.arrangement.positions[block] + component.origin;
    for (size_t strand = 0; strand < component.strands.size(); ++strand) {
        std::vector<Route>& routes = component.arrangement.routes[strand];
        for (size_t end = 0; end < routes.size(); ++end) {
            for (QPointF& point : routes[end])
                point += component.origin;
            if (component.blocks[component.strands[strand].ends[end].block].role == Block::Exit)
                routes[end].emplace_back(routes[end].back().x(), whole.size.height());
        }
        whole.routes[component.strandIds[strand]] = std::move(routes);
    }
}

} // namespace

Arrangement arrange(const std::vector<Block>& blocks, const std::vector<Strand>& strands, Graphviz& graphviz,
                    const std::stop_token& stop)
{
    std::vector<Component> components = findComponents(blocks, strands);
    for (Component& component : components)
        component.arrangement = arrangeConnected(component.blocks, component.strands, graphviz, stop);
    Arrangement whole{.size = pack(components)};
    whole.positions.resize(blocks.size());
    whole.routes.resize(strands.size());
    for (Component& component : components)
        addTo(whole, component);
    return whole;
}

} // namespace gs::picture
