#include "ui/canvas/canvas.h"

#include "ui/canvas/descriptions.h"

#include <QApplication>
#include <QGesture>
#include <QMimeData>
#include <QToolTip>
#include <QtGui/qevent.h>

namespace gs::picture {
namespace {

constexpr double pixelsPerWheelStep = 90;
constexpr double zoomPerWheelStep = 1.2;
constexpr double wheelStep = 120;

QStringList localFiles(const QMimeData& data)
{
    QStringList files;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile())
            files << url.toLocalFile();
    }
    return files;
}

/// The boxes at the other ends of a box's edges, downstream or upstream.
std::vector<int> neighboursOf(const Scene& scene, int box, bool isDownstream)
{
    std::vector<int> found;
    for (const Net& net : scene.nets) {
        for (const int target : net.targets) {
            const auto [near, far] = isDownstream ? std::pair(net.source, target) : std::pair(target, net.source);
            if (scene.holds(box, near) && !scene.holds(box, far))
                found.push_back(far);
        }
    }
    return found;
}

/// The closed boxes that lie in a direction from a box.
std::vector<int> boxesToward(const Scene& scene, int box, QPointF direction)
{
    std::vector<int> found;
    for (int other = 1; other < std::ssize(scene.boxes); ++other) {
        const QPointF way = scene.boxes[other].rect.center() - scene.boxes[box].handle().center();
        if (!scene.boxes[other].isOpen && QPointF::dotProduct(way, direction) > way.manhattanLength() / 3)
            found.push_back(other);
    }
    return found;
}

} // namespace

Canvas::Canvas(Navigator& navigator, QWidget* parent)
    : Stage(navigator, parent)
{
    setObjectName("canvas");
    setAccessibleName("Graph");
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setAcceptDrops(true);
    grabGesture(Qt::PinchGesture);
}

QRect Canvas::toWidget(const QRectF& rect) const
{
    return rect.isEmpty() ? QRect() : camera().transform().mapRect(rect).toRect();
}

Canvas::Hit Canvas::hitAt(QPointF point) const
{
    const ScenePtr& scene = navigator().scene();
    if (!scene)
        return {};
    const QPointF at = camera().toScene(point);
    // The breakpoint's dot straddles the border.
    const int id = std::max(scene->boxAt(at), scene->boxAt(at + QPointF(cardMargin, 0)));
    const Box& box = scene->boxes[id];
    const QPointF offset = at - box.rect.topLeft();
    const bool isInHeader = offset.y() < headerHeight;
    const Item& item = scene->itemOf(id);
    if (id == 0 || (offset.x() < 0 && !isInHeader))
        return {};
    if (isInHeader && offset.x() < cardMargin - (item.isCard() ? 0 : 2) && camera().zoom > 0.5
        && (item.isCard() || item.isNamed()))
        return {Hit::Margin, id};
    if (isInHeader && offset.x() < 2 * chevronCentre.x() - 3 && !item.isCard())
        return {Hit::Sign, id};
    for (const Face::Line& line : box.face.lines) {
        const double share = offset.x() / box.rect.width();
        if (offset.y() >= line.top && offset.y() < line.top + Face::lineHeight && item.isCard() && share > 0.6)
            return {Hit::Handle, id, scene->outline->index()[line.nodes.front()]};
    }
    return {box.isOpen && !isInHeader ? Hit::Interior : Hit::Handle, id};
}

Target Canvas::targetOf(const Hit& hit) const
{
    if (hit.part == Hit::Nothing)
        return {};
    return hit.row ? Target{hit.row} : navigator().targetOf(navigator().scene()->boxes[hit.box].item);
}

void Canvas::toggle(int box, QPointF point)
{
    const Scene& scene = *navigator().scene();
    if (scene.itemOf(box).isCard())
        return;
    holdStill(box, point);
    navigator().setOpen(scene.boxes[box].item, !scene.boxes[box].isOpen);
}

void Canvas::steer(const Camera& camera)
{
    if (const ScenePtr& scene = navigator().scene())
        jumpTo(camera.within(scene->bounds(), size()));
}

void Canvas::click(QPointF point)
{
    const Hit hit = hitAt(point);
    if (hit.part == Hit::Margin)
        emit marginClicked(targetOf(hit));
    else if (hit.part == Hit::Sign)
        toggle(hit.box, point);
    else
        navigator().select(hit.part == Hit::Interior ? Target() : targetOf(hit));
}

void Canvas::mousePressEvent(QMouseEvent* event)
{
    if (event->button() == Qt::BackButton || event->button() == Qt::ForwardButton)
        navigator().travel(event->button() == Qt::BackButton ? -1 : 1);
    else if (event->button() != Qt::RightButton)
        m_pressedAt = m_draggedTo = event->position();
}

void Canvas::mouseMoveEvent(QMouseEvent* event)
{
    if (!m_pressedAt) {
        const Hit hit = hitAt(event->position());
        setHovered(hit.part > Hit::Interior ? hit.box : -1);
        return setCursor(hit.part >= Hit::Sign ? Qt::PointingHandCursor : Qt::ArrowCursor);
    }
    m_isDragging |= (event->position() - *m_pressedAt).manhattanLength() >= QApplication::startDragDistance();
    if (!m_isDragging)
        return;
    setCursor(Qt::ClosedHandCursor);
    const QPointF moved = event->position() - std::exchange(m_draggedTo, event->position());
    steer({camera().origin - moved / camera().zoom, camera().zoom});
}

void Canvas::mouseReleaseEvent(QMouseEvent* event)
{
    const bool wasPressed = std::exchange(m_pressedAt, {}).has_value();
    if (std::exchange(m_isDragging, false))
        unsetCursor();
    else if (wasPressed && event->button() == Qt::LeftButton)
        click(event->position());
}

void Canvas::mouseDoubleClickEvent(QMouseEvent* event)
{
    const Hit hit = hitAt(event->position());
    if (event->button() != Qt::LeftButton || hit.part == Hit::Margin)
        mousePressEvent(event);
    else if (hit.part == Hit::Handle)
        toggle(hit.box, event->position());
}

void Canvas::leaveEvent(QEvent*)
{
    setHovered(-1);
}

void Canvas::wheelEvent(QWheelEvent* event)
{
    const QPointF steps = QPointF(event->angleDelta()) / wheelStep;
    if (event->modifiers() & Qt::ControlModifier)
        return steer(camera().zoomed(std::pow(zoomPerWheelStep, steps.y()), event->position()));
    const bool isTrackpad = !event->pixelDelta().isNull();
    const QPointF moved = isTrackpad ? QPointF(event->pixelDelta()) : steps * pixelsPerWheelStep;
    // A wheel follows the flow.
    const bool isTurned =
        bool(event->modifiers() & Qt::ShiftModifier) != (!isTrackpad && navigator().state().isLeftToRight);
    steer({camera().origin - (isTurned ? moved.transposed() : moved) / camera().zoom, camera().zoom});
}

void Canvas::walk(QPointF direction)
{
    const Scene& scene = *navigator().scene();
    const int box = look().selected;
    const double along = scene.state.isLeftToRight ? direction.x() : direction.y();
    if (box <= 0)
        return steer({camera().origin + direction * pixelsPerWheelStep / camera().zoom, camera().zoom});
    const std::vector<int> choices =
        along != 0 ? neighboursOf(scene, box, along > 0) : boxesToward(scene, box, direction);
    const auto distanceTo = [&](int other) {
        return QLineF(scene.boxes[other].rect.center(), scene.boxes[box].handle().center()).length();
    };
    if (!choices.empty())
        navigator().goTo(navigator().targetOf(scene.boxes[std::ranges::min(choices, {}, distanceTo)].item));
}

void Canvas::keyPressEvent(QKeyEvent* event)
{
    static const QHash<int, QPointF> arrows = {
        {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}, {Qt::Key_Up, {0, -1}}, {Qt::Key_Down, {0, 1}}};
    const ScenePtr scene = navigator().scene();
    const int key = event->key();
    const int box = look().selected;
    if (!scene || (event->modifiers() & ~Qt::KeypadModifier))
        Stage::keyPressEvent(event);
    else if (arrows.contains(key))
        walk(arrows[key]);
    else if ((key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_Space) && box > 0)
        toggle(box, toWidget(scene->boxes[box].handle()).center());
    else if (key == Qt::Key_Backspace && box > 0)
        navigator().goTo(navigator().targetOf(scene->itemOf(box).parent));
    else if (key == Qt::Key_Home)
        glideTo(Camera::firstView(*scene, size()));
    else if (key == Qt::Key_Escape && navigator().isBusy())
        navigator().cancel();
    else if (key == Qt::Key_Escape && scene->state.trace.kind != TraceKind::None)
        navigator().change([](ViewState& state) { state.trace = {}; });
    else if (key == Qt::Key_Escape)
        navigator().select({});
    else
        Stage::keyPressEvent(event);
}

void Canvas::contextMenuEvent(QContextMenuEvent* event)
{
    if (event->reason() == QContextMenuEvent::Mouse)
        navigator().select(targetOf(hitAt(event->pos())));
    emit menuRequested(event->globalPos());
}

void Canvas::showToolTip(const QHelpEvent& event)
{
    const ScenePtr& scene = navigator().scene();
    const Hit hit = hitAt(event.pos());
    QString text;
    if (hit.part == Hit::Margin)
        text = "Set or remove a breakpoint";
    else if (hit.row)
        text = describeNode(*scene->outline, hit.row, annotations().run);
    else if (hit.part > Hit::Interior)
        text = describeItem(*scene->outline, scene->boxes[hit.box].item, annotations().run);
    else if (scene)
        text = describeEdgeAt(*scene, camera().toScene(event.pos()), 5 / camera().zoom, annotations().run);
    QToolTip::showText(event.globalPos(), text, this);
}

bool Canvas::event(QEvent* event)
{
    if (event->type() == QEvent::ToolTip) {
        showToolTip(*static_cast<QHelpEvent*>(event));
    } else if (const auto* native = dynamic_cast<QNativeGestureEvent*>(event)) {
        if (native->gestureType() == Qt::ZoomNativeGesture)
            steer(camera().zoomed(1 + native->value(), native->position()));
    } else if (const auto* gestures = dynamic_cast<QGestureEvent*>(event)) {
        if (const auto* pinch = qobject_cast<QPinchGesture*>(gestures->gesture(Qt::PinchGesture)))
            steer(camera().zoomed(pinch->scaleFactor(), mapFromGlobal(pinch->centerPoint())));
    } else {
        return Stage::event(event);
    }
    return true;
}

void Canvas::dragEnterEvent(QDragEnterEvent* event)
{
    event->setAccepted(!localFiles(*event->mimeData()).empty());
}

void Canvas::dragMoveEvent(QDragMoveEvent* event)
{
    const Hit hit = hitAt(event->position());
    setHovered(hit.part > Hit::Interior ? hit.box : -1);
}

void Canvas::dropEvent(QDropEvent* event)
{
    const Hit hit = hitAt(event->position());
    event->acceptProposedAction();
    emit filesDropped(localFiles(*event->mimeData()), hit.part > Hit::Interior ? targetOf(hit).node : NodeRef());
}

} // namespace gs::picture
