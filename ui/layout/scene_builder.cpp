#include "ui/layout/scene.h"
#include "ui/view/trace.h"

#include <ranges>

namespace gs::picture {
namespace {

constexpr double framePadding = 12;
constexpr double labelGap = 5;
constexpr double labelHeight = 16;
/// Kept beside an edge that has no label, for a small value during a run.
constexpr double valueRoom = 38;
constexpr double outletSpacing = 16;
constexpr int outside = -1;

/// A net's way through one open box, from a child or from outside to children or outside.
struct Passage {
    int from = outside;
    std::set<int> to;
    double entryOffset = 0; ///< From the centre of the box's side.
    double exitOffset = 0;
};

class SceneBuilder {
public:
    SceneBuilder(Scene& scene, Graphviz& graphviz, const std::stop_token& stop)
        : m_scene(scene)
        , m_boxes(scene.boxes)
        , m_isAcross(scene.state.isLeftToRight)
        , m_graphviz(graphviz)
        , m_stop(stop)
    {
        addBoxes();
        findNets(scene);
        m_passages.resize(m_boxes.size());
        m_blocks.resize(m_boxes.size());
        for (int net = 0; net < std::ssize(scene.nets); ++net)
            addPassages(net);
        std::span nets(scene.nets);
        for (int box = 1; box < std::ssize(m_boxes); ++box) {
            const auto own = std::ranges::find_if(nets, [&](const Net& net) { return net.source != box; });
            setFace(box, {nets.begin(), own});
            nets = {own, nets.end()};
        }
        for (int box = static_cast<int>(m_boxes.size()) - 1; box >= 0; --box) {
            if (m_boxes[box].isOpen)
                arrangeFrame(box);
        }
        makeAbsolute();
    }

private:
    /// Between the scene's axes and an arrangement's, either way.
    QPointF turned(QPointF point) const { return m_isAcross ? point.transposed() : point; }
    QSizeF turned(QSizeF size) const { return m_isAcross ? size.transposed() : size; }

    void addBoxes()
    {
        const Outline& outline = *m_scene.outline;
        const std::vector<bool> isShown = shownItems(outline, m_scene.state);
        m_scene.boxOfItem.assign(outline.size(), -1);
        for (int item = 0; item < outline.size(); ++item) {
            const int parent = item == 0 ? -1 : m_scene.boxOfItem[outline[item].parent];
            if (!isShown[item])
                continue;
            const bool isInClosed = parent >= 0 && !m_boxes[parent].isOpen;
            const int id = m_scene.boxOfItem[item] = isInClosed ? parent : static_cast<int>(m_boxes.size());
            if (!isInClosed) {
                const int depth = parent < 0 ? 0 : m_boxes[parent].depth + 1;
                m_boxes.push_back({item, parent, id + 1, depth, outline.isOpen(item, m_scene.state)});
            }
        }
        for (const Box& box : m_boxes | std::views::drop(1) | std::views::reverse)
            m_boxes[box.parent].end = std::max(m_boxes[box.parent].end, box.end);
    }

    void addPassages(int id)
    {
        const Net& net = m_scene.nets[id];
        for (const int target : net.targets) {
            int from = net.source;
            for (; !m_scene.holds(m_boxes[from].parent, target); from = m_boxes[from].parent) {
                m_passages[m_boxes[from].parent][id].from = from;
                m_passages[m_boxes[from].parent][id].to.insert(outside);
            }
            int to = target;
            for (; m_boxes[to].parent != m_boxes[from].parent; to = m_boxes[to].parent)
                m_passages[m_boxes[to].parent][id].to.insert(to);
            m_passages[m_boxes[from].parent][id].from = from;
            m_passages[m_boxes[from].parent][id].to.insert(to);
        }
    }

    /// Spaces a box's outlets so that each has room for its label, and returns the breadth that they take.
    double placeOutlets(std::span<Net> nets, Block& block) const
    {
        const auto slotOf = [&](const Net& net) { return std::ceil(m_isAcross ? 0 : net.label.width) + outletSpacing; };
        const auto dataEnd = std::ranges::find_if(nets, [](const Net& net) { return net.kind != Net::Data; });
        const std::span<Net> data(nets.begin(), dataEnd);
        double breadth = 0;
        for (const Net& net : data)
            breadth += slotOf(net);
        double next = data.size() > 1 ? outletSpacing / 2 - std::round(breadth / 2) : 0;
        double first = data.empty() ? outletSpacing / 2 : next;
        for (Net& net : data) {
            net.offset = std::exchange(next, next + slotOf(net));
            const double labelEnd = labelGap + std::max(net.label.width + 2, valueRoom);
            block.labelWidth = std::max(block.labelWidth, m_isAcross ? 0 : 2 * (net.offset + labelEnd));
            block.labelHeight = std::max(block.labelHeight, m_isAcross ? labelEnd : labelHeight);
        }
        for (Net& net : std::span(dataEnd, nets.end()))
            net.offset = first -= outletSpacing / 2;
        return outletSpacing - 2 * first;
    }

    void setFace(int id, std::span<Net> nets)
    {
        if (m_stop.stop_requested())
            throw Cancelled();
        Box& box = m_boxes[id];
        Block& block = m_blocks[id];
        const QSizeF least = turned(QSizeF(placeOutlets(nets, block), 0));
        box.face = makeFace(*m_scene.outline, box.item, box.isOpen, m_scene.state.showsNames, least);
        box.rect.setSize(box.face.size);
        block.role = box.isOpen ? Block::Open : Block::Closed;
        block.isAside = m_scene.itemOf(id).kind == Kind::Aside;
    }

    void describeFrame(int frame, std::vector<Block>& blocks, std::vector<Strand>& strands,
                       std::map<int, int>& blockOfBox)
    {
        const auto add = [&](const Block& block) {
            blocks.push_back(block);
            return static_cast<int>(blocks.size()) - 1;
        };
        for (const auto& [net, passage] : m_passages[frame])
            strands.push_back({.start = {passage.from == outside ? add({Block::Entry}) : 0}});
        for (int child = frame + 1; child < m_boxes[frame].end; child = m_boxes[child].end) {
            m_blocks[child].size = turned(m_boxes[child].rect.size());
            blockOfBox[child] = add(m_blocks[child]);
        }
        auto strand = strands.begin();
        for (const auto& [net, passage] : m_passages[frame]) {
            if (const int from = passage.from; from != outside)
                strand->start = {blockOfBox[from],
                                 m_boxes[from].isOpen ? m_passages[from][net].exitOffset : m_scene.nets[net].offset};
            for (const int to : passage.to) {
                const bool isOpen = to != outside && m_boxes[to].isOpen;
                strand->ends.push_back({to == outside ? add({Block::Exit}) : blockOfBox[to],
                                        isOpen ? m_passages[to][net].entryOffset : 0});
            }
            ++strand;
        }
    }

    /// Sizes a frame around its contents, with the title clear of incoming edges. Returns where the contents begin.
    QPointF sizeFrame(int frame, const Arrangement& contents, const std::vector<Block>& blocks)
    {
        Box& box = m_boxes[frame];
        QSizeF size = turned(contents.size);
        QPointF origin;
        if (frame > 0) {
            const double title = box.face.size.width();
            origin = {std::max(framePadding, std::round((title - size.width()) / 2)), headerHeight + 4};
            const double right = origin.x();
            for (size_t block = 0; block < blocks.size() && !m_isAcross; ++block) {
                if (blocks[block].role == Block::Entry)
                    origin.setX(std::max(origin.x(), std::ceil(title - contents.positions[block].x())));
            }
            size += QSizeF(origin.x() + right, origin.y() + framePadding);
        }
        box.rect.setSize({2 * std::ceil(size.width() / 2), 2 * std::ceil(size.height() / 2)});
        return origin;
    }

    void arrangeFrame(int frame)
    {
        std::vector<Block> blocks;
        std::vector<Strand> strands;
        std::map<int, int> blockOfBox;
        describeFrame(frame, blocks, strands, blockOfBox);
        Arrangement contents = arrange(blocks, strands, m_graphviz, m_stop);
        const QPointF origin = turned(sizeFrame(frame, contents, blocks));
        const QSizeF size = turned(m_boxes[frame].rect.size());
        for (const auto& [child, block] : blockOfBox)
            m_boxes[child].rect.moveTopLeft(turned(contents.positions[block] + origin));

        auto routes = contents.routes.begin();
        for (auto& [net, passage] : m_passages[frame]) {
            auto route = (routes++)->begin();
            for (const int to : passage.to) {
                for (QPointF& point : *route)
                    point += origin;
                if (passage.from == outside) {
                    route->front().setY(0);
                    passage.entryOffset = route->front().x() - size.width() / 2;
                }
                if (to == outside) {
                    route->back().setY(size.height());
                    passage.exitOffset = route->back().x() - size.width() / 2;
                }
                m_scene.wires.push_back({net, frame, to, std::move(*route++)});
            }
        }
    }

    void makeAbsolute()
    {
        for (Box& box : m_boxes | std::views::drop(1))
            box.rect.translate(m_boxes[box.parent].rect.topLeft());
        for (Wire& wire : m_scene.wires) {
            for (QPointF& point : wire.route)
                point = turned(point) + m_boxes[wire.frame].rect.topLeft();
            const QPolygonF polygon(QList(wire.route.begin(), wire.route.end()));
            wire.bounds = polygon.boundingRect().adjusted(-5, -5, 5, 5);
        }
        for (Net& net : m_scene.nets) {
            const QRectF& rect = m_boxes[net.source].rect;
            net.label.position = m_isAcross ? QPointF(rect.right() + labelGap, rect.center().y() + net.offset - 4)
                                            : QPointF(rect.center().x() + net.offset + labelGap, rect.bottom() + 14);
            const bool isAlone = &net == &m_scene.nets.back() || (&net + 1)->source != net.source;
            if (net.targets.empty() && isAlone)
                net.label.position += m_isAcross ? QPointF(0, 7.5) : QPointF(-labelGap - net.label.width / 2, 0);
        }
    }

    Scene& m_scene;
    std::vector<Box>& m_boxes;
    const bool m_isAcross;
    Graphviz& m_graphviz;
    const std::stop_token& m_stop;
    std::vector<std::map<int, Passage>> m_passages; ///< For each box, by net.
    std::vector<Block> m_blocks; ///< For each box.
};

} // namespace

ScenePtr buildScene(OutlinePtr outline, const ViewState& state, Graphviz& graphviz, const std::stop_token& stop)
{
    auto scene = std::make_shared<Scene>(std::move(outline), state);
    const SceneBuilder builder(*scene, graphviz, stop);
    return scene;
}

} // namespace gs::picture
