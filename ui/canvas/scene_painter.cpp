#include "ui/canvas/scene_painter.h"

#include "ui/canvas/brushwork.h"

#include <QPainterPath>

namespace gs::picture {
namespace {

constexpr double leastZoomForText = 0.36;
constexpr double leastZoomForWires = 0.03;
constexpr double arrowLength = 6;
constexpr size_t mostFullWires = 70;
constexpr size_t mostSmoothWires = 400;
/// How far a box's chips and labels may stick out.
constexpr QMarginsF overhang(60, 20, 320, 30);

QRectF between(const QRectF& from, const QRectF& to, double progress)
{
    return {from.topLeft() + (to.topLeft() - from.topLeft()) * progress,
            from.size() + (to.size() - from.size()) * progress};
}

QRectF labelRect(const Text& label)
{
    return {label.position - QPointF(0, 10), QSizeF(label.width, 13)};
}

class ScenePainter {
public:
    ScenePainter(QPainter& painter, const Scene& scene, const Look& look, const Exposure& exposure)
        : m_painter(painter)
        , m_scene(scene)
        , m_look(look)
        , m_theme(*look.theme)
        , m_exposure(exposure)
        , m_brushwork(painter, scene, look, exposure.isOnScreen)
        , m_isDetailed(exposure.zoom >= leastZoomForText)
        , m_progress(exposure.transition ? exposure.transition->progress : 1)
        , m_down(scene.state.isLeftToRight ? QPointF(1, 0) : QPointF(0, 1))
    {
    }

    void paint()
    {
        m_painter.setRenderHint(QPainter::Antialiasing, m_isDetailed);
        findVisibleBoxes();
        forEachBox([&](int box, const QRectF& rect, const BoxMarks& marks) {
            if (m_scene.boxes[box].isOpen)
                m_brushwork.frame(box, rect, marks, m_exposure.visible);
        });
        m_painter.setOpacity(std::pow(m_progress, 6));
        if (m_exposure.zoom >= leastZoomForWires)
            paintWires();
        paintCutEdges();
        forEachBox([&](int box, const QRectF& rect, const BoxMarks& marks) { paintBox(box, rect, marks); });
        m_painter.setOpacity(std::pow(m_progress, 6));
        if (m_isDetailed)
            paintLabels();
        forEachBox([&](int box, const QRectF& rect, const BoxMarks& marks) {
            const bool isMarked = marks.isCurrent || marks.matches > 0 || marks.isInChain || box == m_look.selected;
            if (m_isDetailed || isMarked)
                m_brushwork.decorations(box, rect, marks, m_exposure.zoom);
        });
        if (!m_isDetailed)
            paintSignposts();
    }

private:
    QRectF rectOf(int box) const
    {
        const QRectF& rect = m_scene.boxes[box].rect;
        return m_exposure.transition ? between(m_exposure.transition->origins[box], rect, m_progress) : rect;
    }

    void findVisibleBoxes()
    {
        constexpr double leastPixels = 12; // Nothing in a smaller frame could be made out.
        for (int box = std::max(m_exposure.box, 1); box < m_scene.boxes[m_exposure.box].end;) {
            const QRectF rect = rectOf(box);
            const bool isVisible = (rect + overhang).intersects(m_exposure.visible);
            if (isVisible)
                m_visible.emplace_back(box, m_look.boxMarks(box));
            const bool isLarge = std::max(rect.width(), rect.height()) * m_exposure.zoom >= leastPixels;
            box = isVisible && isLarge ? box + 1 : m_scene.boxes[box].end;
        }
    }

    template <class Paint>
    void forEachBox(Paint paint)
    {
        for (const auto& [box, marks] : m_visible) {
            if (m_exposure.transition)
                m_painter.setOpacity(m_exposure.transition->isNew[box] ? std::pow(m_progress, 3) : 1);
            paint(box, rectOf(box), marks);
        }
    }

    void paintBox(int box, const QRectF& rect, const BoxMarks& marks)
    {
        if (!rect.adjusted(-4, -4, 4, 4).intersects(m_exposure.visible))
            return;
        if (m_scene.boxes[box].isOpen) {
            if (m_isDetailed)
                m_brushwork.frameTitle(box, rect);
        } else if (m_isDetailed) {
            m_brushwork.card(box, rect, marks);
        } else {
            m_brushwork.speck(box, rect, marks);
        }
    }

    /// The colour of a wire that stands out; invalid for the others.
    QColor emphasisOf(const Wire& wire) const
    {
        const Net& net = m_scene.nets[wire.net];
        const auto continuesChain = [&](int target) {
            return m_look.boxMarks(target).isInChain && m_scene.leadsTo(wire, target);
        };
        if (m_look.netMarks(wire.net).isInChain && std::ranges::any_of(net.targets, continuesChain))
            return m_theme.error;
        for (const int box : {m_look.selected, m_look.hovered}) {
            if (box > 0 && !m_scene.boxes[box].isOpen && (net.source == box || m_scene.leadsTo(wire, box)))
                return box == m_look.selected ? m_theme.accent : mix(m_theme.edge, m_theme.accent, 0.7);
        }
        return {};
    }

    void paintWires()
    {
        std::vector<const Wire*> visible;
        for (const Wire& wire : m_scene.wires) {
            if (wire.bounds.intersects(m_exposure.visible) && m_scene.holds(m_exposure.box, wire.frame))
                visible.push_back(&wire);
        }
        // A line of one pixel is many times quicker to draw than any other.
        const bool isFine = m_exposure.isOnScreen && (m_exposure.zoom < 0.8 || visible.size() > mostFullWires);
        m_painter.setRenderHint(QPainter::Antialiasing, m_isDetailed && !(isFine && visible.size() > mostSmoothWires));
        std::vector<std::pair<const Wire*, QColor>> emphasised;
        for (const Wire* wire : visible) {
            const QColor colour = m_look.netMarks(wire->net).status == NodeStatus::Dead
                ? mix(m_theme.edge, m_theme.canvas, 0.6)
                : m_scene.nets[wire->net].kind == Net::Backward ? m_theme.changed
                                                                : m_theme.edge;
            if (const QColor emphasis = emphasisOf(*wire); emphasis.isValid())
                emphasised.emplace_back(wire, emphasis);
            paintWire(*wire, colour, isFine ? 0 : 1.2);
        }
        m_painter.setRenderHint(QPainter::Antialiasing, m_isDetailed);
        for (const auto& [wire, colour] : emphasised) {
            m_painted.clear();
            paintWire(*wire, colour, m_isDetailed && emphasised.size() <= mostFullWires ? 1.8 : 0);
        }
    }

    void curveTo(QPainterPath& path, QPointF to) const
    {
        const QPointF from = path.currentPosition();
        const QPointF pull = m_down * QPointF::dotProduct(to - from, m_down) * 0.62;
        if (from.x() == to.x() || from.y() == to.y())
            path.lineTo(to);
        else
            path.cubicTo(from + pull, to - pull, to);
    }

    void paintWire(const Wire& wire, const QColor& colour, double width)
    {
        const Net& net = m_scene.nets[wire.net];
        const bool arrives = wire.into >= 0 && !m_scene.boxes[wire.into].isOpen;
        const bool hasArrow = m_isDetailed && arrives && net.kind != Net::Backward;
        QPainterPath path;
        for (size_t point = 1; point < wire.route.size(); ++point) {
            const QPointF from = wire.route[point - 1];
            const bool isLast = point + 1 == wire.route.size();
            const QPointF to = wire.route[point] - m_down * (isLast && hasArrow ? arrowLength - 1 : 0);
            if (!QRectF(from, to).normalized().adjusted(-2, -2, 2, 2).intersects(m_exposure.visible))
                continue;
            if (!m_painted.insert({from.x(), from.y(), to.x(), to.y()}).second)
                continue;
            if (path.isEmpty() || path.currentPosition() != from)
                path.moveTo(from);
            curveTo(path, to);
        }
        QPen pen(colour, width, Qt::SolidLine, Qt::FlatCap);
        if (net.kind == Net::Control && m_isDetailed)
            pen.setDashPattern({3, 2.5});
        m_painter.strokePath(path, pen);
        if (hasArrow)
            paintArrow(wire.route.back(), m_down, colour);
        if (net.kind == Net::Backward && m_scene.boxes[net.source].parent == wire.frame)
            paintArrow(wire.route.front(), -m_down, colour);
    }

    void paintArrow(QPointF tip, QPointF direction, const QColor& colour)
    {
        const QPointF base = tip - direction * arrowLength;
        const QPointF corners[] = {tip, base + direction.transposed() * 3.2, base - direction.transposed() * 3.2};
        m_painter.setPen(Qt::NoPen);
        m_painter.setBrush(colour);
        m_painter.drawConvexPolygon(corners, std::size(corners));
    }

    /// From side to side, since they follow no lane.
    void paintCutEdges()
    {
        for (const auto& [from, to] : m_look.cutEdges) {
            const QRectF source = m_scene.boxes[from].rect;
            const QRectF target = m_scene.boxes[to].rect;
            const double outward = target.left() > source.right() ? 1 : -1;
            const double inward = target.right() < source.left() ? -1 : 1;
            const QPointF start(source.center().x() + outward * source.width() / 2, source.top() + headerHeight / 2);
            const QPointF end(target.center().x() - inward * target.width() / 2, target.top() + headerHeight / 2);
            const double pull = 40 + std::sqrt(QLineF(start, end).length()) * 2;
            QPainterPath path(start);
            path.cubicTo(start + QPointF(outward * pull, 0), end - QPointF(inward * pull, 0), end);
            const QColor colour = mix(m_theme.accent, m_theme.canvas, 0.4);
            m_painter.strokePath(path, QPen(colour, 0));
            paintArrow(end, {inward, 0}, colour);
        }
    }

    void paintLabels()
    {
        for (int id = 0; id < std::ssize(m_scene.nets); ++id) {
            const Net& net = m_scene.nets[id];
            if (!(labelRect(net.label) + overhang).intersects(m_exposure.visible)
                || !m_scene.holds(m_exposure.box, net.source))
                continue;
            if (!net.label.text.isEmpty())
                m_brushwork.text(net.label.text, Style::Label, net.label.position, m_theme.mutedText);
            const NetMarks marks = m_look.netMarks(id);
            const QColor ink = marks.status == NodeStatus::NotRun ? m_theme.edge
                : marks.text.contains("nan")                      ? m_theme.error
                                                                  : m_theme.accent;
            if (!marks.text.isEmpty())
                m_brushwork.chip(marks.text, runTextRect(marks.text, net), ink, mix(m_theme.canvas, ink, 0.13));
        }
    }

    /// From afar, the larger frames keep their names, at a size that can be read.
    void paintSignposts()
    {
        constexpr double leastPixels = 36;
        constexpr size_t mostSignposts = 60;
        const QTransform toDevice = m_painter.worldTransform();
        m_painter.resetTransform();
        m_painter.setRenderHint(QPainter::Antialiasing);
        std::vector<QRectF> taken;
        for (const auto& [box, marks] : m_visible) {
            const QRectF rect = toDevice.mapRect(rectOf(box));
            if (!m_scene.boxes[box].isOpen || std::max(rect.width(), rect.height()) < leastPixels
                || taken.size() == mostSignposts)
                continue;
            const QString& title = m_scene.boxes[box].face.texts.front().text;
            QRectF place = chipRect(title, rect.topLeft());
            place.translate(rect.width() < 2 * place.width() ? -place.width() - 2 : 0, 0);
            if (std::ranges::none_of(taken, [&](const QRectF& other) { return other.intersects(place); })) {
                m_brushwork.chip(title, place, m_theme.text, mix(m_theme.canvas, m_theme.edge, 0.2));
                taken.push_back(place);
            }
        }
    }

    QPainter& m_painter;
    const Scene& m_scene;
    const Look& m_look;
    const Theme& m_theme;
    const Exposure& m_exposure;
    Brushwork m_brushwork;
    const bool m_isDetailed;
    const double m_progress;
    const QPointF m_down; ///< The way that data flows.
    std::vector<std::pair<int, BoxMarks>> m_visible;
    std::set<std::array<double, 4>> m_painted; ///< Stretches of wire, which those of a net share.
};

} // namespace

void paintScene(QPainter& painter, const Scene& scene, const Look& look, const Exposure& exposure)
{
    painter.save();
    ScenePainter(painter, scene, look, exposure).paint();
    painter.restore();
}

QRectF paintedBounds(const Scene& scene, const Look& look, int box)
{
    QRectF bounds = scene.boxes[box].rect;
    for (int inner = std::max(box, 1); inner < scene.boxes[box].end; ++inner) {
        const BoxMarks marks = look.boxMarks(inner);
        const QRectF& rect = scene.boxes[inner].rect;
        if (!look.tints->isByCategory() || marks.status >= NodeStatus::Failed)
            bounds |= rect.adjusted(-24, 0, 0, 0); // For the chip in its corner.
        if (!marks.progress.isEmpty())
            bounds |= progressRect(marks.progress, rect);
        if (!marks.tag.isEmpty())
            bounds |= tagRect(marks.tag, rect);
    }
    for (int id = 0; id < std::ssize(scene.nets); ++id) {
        const Net& net = scene.nets[id];
        if (!scene.holds(box, net.source))
            continue;
        bounds |= labelRect(net.label);
        if (const QString text = look.netMarks(id).text; !text.isEmpty())
            bounds |= runTextRect(text, net);
    }
    return bounds;
}

} // namespace gs::picture
