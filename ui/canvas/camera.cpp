#include "ui/canvas/camera.h"

#include "ui/view/disjoint_sets.h"

namespace gs::picture {
namespace {

constexpr QMarginsF clearance(24, 16, 24, 16);
constexpr double mostFittingZoom = 1.25;
constexpr double readableZoom = 0.68;

QRectF stageOf(QSizeF widget)
{
    return QRectF({}, widget.expandedTo({160, 200})) - clearance;
}

/// The first of these boxes in the largest connected part of the picture that has any.
int startOfLargestPart(const Scene& scene, const std::set<int>& starts)
{
    DisjointSets parts(scene.boxes.size());
    for (const Net& net : scene.nets) {
        for (const int target : net.targets)
            parts.join(net.source, target);
    }
    std::vector<int> sizes(scene.boxes.size());
    for (int box = 0; box < std::ssize(scene.boxes); ++box)
        ++sizes[parts.leaderOf(box)];
    return *std::ranges::max_element(starts, {}, [&](int box) { return sizes[parts.leaderOf(box)]; });
}

/// The closed box that a reader starts at: an input, else the first of the model.
QRectF startOf(const Scene& scene)
{
    const NodeIndex& index = scene.outline->index();
    std::set<int> inputs;
    for (const Endpoint& input : index.model().summary().inputs) {
        if (const int box = scene.boxOfNode(index.idOf(input.tensor.node)); input.isMain && box > 0)
            inputs.insert(box);
    }
    if (!inputs.empty())
        return scene.boxes[startOfLargestPart(scene, inputs)].rect;
    const auto first = std::ranges::find_if(
        scene.boxes, [&](const Box& box) { return !box.isOpen && !(*scene.outline)[box.item].isAside; });
    return first == scene.boxes.end() ? QRectF() : first->rect;
}

/// Where a window of this length begins if it is centred on a point, but shows no more emptiness than it must.
double windowStart(double centre, double length, double from, double to)
{
    return length >= to - from ? (from + to - length) / 2 : std::clamp(centre - length / 2, from, to - length);
}

} // namespace

QTransform Camera::transform() const
{
    return {zoom, 0, 0, zoom, std::round(-origin.x() * zoom) + 0.5, std::round(-origin.y() * zoom) + 0.5};
}

Camera Camera::centredOn(QPointF point, double zoom, QSizeF widget)
{
    zoom = std::clamp(zoom, leastZoom, mostZoom);
    return {point - stageOf(widget).center() / zoom, zoom};
}

Camera Camera::fitting(const QRectF& rect, QSizeF widget)
{
    const QSizeF stage = stageOf(widget).size();
    const double zoom =
        std::min(stage.width() / std::max(rect.width(), 1.0), stage.height() / std::max(rect.height(), 1.0));
    return centredOn(rect.center(), std::min(zoom, mostFittingZoom), widget);
}

Camera Camera::firstView(const Scene& scene, QSizeF widget)
{
    const QRectF bounds = scene.bounds();
    if (const Camera whole = fitting(bounds, widget); whole.zoom >= readableZoom)
        return whole;
    const QRectF stage = stageOf(widget);
    const bool isAcross = scene.state.isLeftToRight;
    const double zoom =
        std::clamp(isAcross ? stage.height() / bounds.height() : stage.width() / bounds.width(), 0.85, 1.0);
    const QSizeF size = stage.size() / zoom;
    const QPointF centre =
        startOf(scene).center() + (isAcross ? QPointF(size.width(), 0) : QPointF(0, size.height())) / 4;
    const QPointF corner(windowStart(centre.x(), size.width(), bounds.left(), bounds.right()),
                         windowStart(centre.y(), size.height(), bounds.top(), bounds.bottom()));
    return {corner - stage.topLeft() / zoom, zoom};
}

Camera Camera::zoomed(double factor, QPointF fixed) const
{
    const double next = std::clamp(zoom * factor, leastZoom, mostZoom);
    return {toScene(fixed) - fixed / next, next};
}

Camera Camera::showing(const QRectF& rect, QSizeF widget) const
{
    const QRectF stage = stageOf(widget);
    const QRectF shown(toScene(stage.topLeft()), stage.size() / zoom);
    if (shown.contains(rect))
        return *this;
    // Going a little further spares the next few steps a move.
    const auto shift = [](double from, double to, double shownFrom, double shownTo) {
        const double room = std::clamp((shownTo - shownFrom - (to - from)) / 2, 0.0, (shownTo - shownFrom) / 4);
        if (from < shownFrom || (to > shownTo && room == 0))
            return from - room - shownFrom;
        return to > shownTo ? to + room - shownTo : 0;
    };
    return {origin
                + QPointF(shift(rect.left(), rect.right(), shown.left(), shown.right()),
                          shift(rect.top(), rect.bottom(), shown.top(), shown.bottom())),
            zoom};
}

Camera Camera::within(const QRectF& rect, QSizeF widget) const
{
    const QRectF stage = stageOf(widget) - clearance;
    const auto keep = [&](double value, double from, double to, double stageFrom, double stageTo) {
        return std::max(from - stageTo / zoom, std::min(value, to - stageFrom / zoom));
    };
    return {{keep(origin.x(), rect.left(), rect.right(), stage.left(), stage.right()),
             keep(origin.y(), rect.top(), rect.bottom(), stage.top(), stage.bottom())},
            zoom};
}

Camera Camera::filling(const QRectF& rect, QSizeF widget) const
{
    const QRectF stage = stageOf(widget);
    const QPointF first = rect.topLeft() - stage.topLeft() / zoom;
    const QPointF last = rect.bottomRight() - stage.bottomRight() / zoom;
    const QRectF origins = QRectF(first, last).normalized();
    return {{std::clamp(origin.x(), origins.left(), origins.right()),
             std::clamp(origin.y(), origins.top(), origins.bottom())},
            zoom};
}

Camera Camera::clearOf(const QRectF& rect, const QRectF& covered) const
{
    const QRectF shown = transform().mapRect(rect);
    const double shift = std::min(shown.right() + clearance.right() - covered.left(), shown.left() - clearance.left());
    return shown.intersects(covered) && shift > 0 ? Camera{origin + QPointF(shift / zoom, 0), zoom} : *this;
}

Camera Camera::towards(const Camera& goal, double progress) const
{
    // Blending the inverse of the zoom keeps the fixed point of a zoom still.
    return {origin + (goal.origin - origin) * progress, 1 / std::lerp(1 / zoom, 1 / goal.zoom, progress)};
}

} // namespace gs::picture
