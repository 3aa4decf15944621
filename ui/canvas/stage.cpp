#include "ui/canvas/stage.h"

#include <QPaintEvent>
#include <QPainter>

namespace gs::picture {
namespace {

constexpr int motionMilliseconds = 200;
constexpr size_t mostMorphedBoxes = 5000;
constexpr double leastZoomToRead = 0.55;
/// A run's values stand to the right of the edges, and so reach beyond the scene.
constexpr double roomForValues = 120;

/// For each box of a scene, the one that showed the same item before, or -1.
std::vector<int> matchBoxes(const Scene& previous, const Scene& scene)
{
    std::vector<int> matches(scene.boxes.size(), -1);
    std::unordered_map<std::string, int> byKey;
    const bool isSameOutline = previous.outline == scene.outline;
    for (int box = 1; box < std::ssize(previous.boxes) && !isSameOutline; ++box)
        byKey[previous.outline->keyOf(previous.boxes[box].item)] = box;
    for (int box = 1; box < std::ssize(scene.boxes); ++box) {
        const int item = scene.boxes[box].item;
        if (isSameOutline) {
            const int old = previous.boxOfItem[item];
            matches[box] = old > 0 && previous.boxes[old].item == item ? old : -1;
        } else if (const auto found = byKey.find(scene.outline->keyOf(item)); found != byKey.end()) {
            matches[box] = found->second;
        }
    }
    return matches;
}

} // namespace

Stage::Stage(Navigator& navigator, QWidget* parent)
    : QWidget(parent)
    , m_navigator(navigator)
{
    setAttribute(Qt::WA_OpaquePaintEvent);
    m_look.theme = &Theme::of(palette());
    m_look.boxMarks = [this](int box) { return m_marks->box(box); };
    m_look.netMarks = [this](int net) { return m_marks->net(net); };
    for (QVariantAnimation* animation : {&m_glide, &m_morph}) {
        animation->setDuration(motionMilliseconds);
        animation->setStartValue(0.0);
        animation->setEndValue(1.0);
        animation->setEasingCurve(QEasingCurve::OutCubic);
        // Queued, so that one motion that gives way to another does not count as a rest.
        connect(animation, &QAbstractAnimation::stateChanged, this, &Stage::motionChanged, Qt::QueuedConnection);
    }
    connect(&m_glide, &QVariantAnimation::valueChanged, this,
            [this](const QVariant& progress) { setCamera(m_departure.towards(m_goal, progress.toDouble())); });
    connect(&m_morph, &QVariantAnimation::valueChanged, this, [this](const QVariant& progress) {
        m_transition.progress = progress.toDouble();
        update();
    });
    connect(&navigator, &Navigator::sceneChanged, this, &Stage::changeScene);
    connect(&navigator, &Navigator::selectionChanged, this, &Stage::refreshMarks);
    connect(&navigator, &Navigator::revealed, this, &Stage::show);
    connect(&navigator, &Navigator::failed, this, [this](const QString& message) {
        m_failure = message;
        update();
    });
}

bool Stage::isMoving() const
{
    return m_glide.state() == QAbstractAnimation::Running || m_morph.state() == QAbstractAnimation::Running;
}

void Stage::setCamera(const Camera& camera)
{
    m_camera = camera;
    update();
    emit cameraChanged();
}

void Stage::jumpTo(const Camera& camera)
{
    m_glide.stop();
    m_isAtFirstView = false;
    setCamera(m_goal = camera);
}

void Stage::glideTo(const Camera& camera)
{
    if (camera == m_goal)
        return;
    if (!isVisible())
        return jumpTo(camera);
    m_glide.stop();
    m_isAtFirstView = false;
    m_departure = m_camera;
    m_goal = camera;
    m_glide.start();
}

void Stage::zoomBy(double factor)
{
    glideTo(m_goal.zoomed(factor, QRectF(rect()).center()));
}

void Stage::holdStill(int box, QPointF point)
{
    const Scene& scene = *m_navigator.scene();
    m_anchor = {scene.outline->keyOf(scene.boxes[box].item), m_camera.toScene(point) - scene.boxes[box].rect.topLeft()};
}

void Stage::changeScene(const ScenePtr& previous)
{
    const ScenePtr& scene = m_navigator.scene();
    m_morph.stop();
    m_look.hovered = -1;
    m_failure.clear();
    if (!scene) {
        m_annotations = {};
        m_heat.reset();
    }
    if (!scene || !previous || previous->outline != scene->outline
        || previous->state.colouring != scene->state.colouring)
        refreshTints();
    refreshMarks();
    if (scene && previous && previous->state.isLeftToRight == scene->state.isLeftToRight
        && previous->state.trace == scene->state.trace) {
        carryOver(*previous, *scene);
    } else if (scene) {
        jumpTo(Camera::firstView(*scene, size()));
        m_isAtFirstView = true;
        if (m_look.selected > 0)
            jumpTo(m_camera.showing(scene->boxes[m_look.selected].handle(), size()));
    }
    m_anchor.reset();
    emit lookChanged();
}

/// Shifts the camera so that one box stays where it is, and lets the others travel from where they were.
void Stage::carryOver(const Scene& previous, const Scene& scene)
{
    const std::vector<int> matches = matchBoxes(previous, scene);
    const QRectF visible = m_camera.visible(size());
    const int held = m_anchor ? scene.outline->findKey(m_anchor->key) : -1;
    QPointF shift;
    double best = std::numeric_limits<double>::max();
    for (int box = 1; box < std::ssize(scene.boxes); ++box) {
        if (matches[box] < 0)
            continue;
        const QRectF before = previous.boxes[matches[box]].handle();
        const QRectF after = scene.boxes[box].handle();
        const bool isHeld = scene.boxes[box].item == held;
        const double distance = isHeld                             ? -2
            : box == m_look.selected && before.intersects(visible) ? -1
                                                                   : QLineF(before.center(), visible.center()).length();
        if (distance >= best)
            continue;
        best = distance;
        shift = after.center() - before.center();
        if (isHeld) {
            // On the sign, the pointer stays on the sign; elsewhere it keeps its share of the width.
            const QPointF offset = m_anchor->offset;
            const double x =
                offset.x() < 2 * chevronCentre.x() ? offset.x() : offset.x() * after.width() / before.width();
            shift = after.topLeft() + QPointF(x, std::min(offset.y(), headerHeight - 2)) - before.topLeft() - offset;
        }
    }
    m_departure.origin += shift;
    m_goal.origin += shift;
    m_isAtFirstView = false;
    setCamera({m_camera.origin + shift, m_camera.zoom});
    if (!isVisible() || scene.boxes.size() > mostMorphedBoxes)
        return;

    m_transition = {{scene.bounds()}, {false}, 0};
    bool hasMoved = false;
    for (int box = 1; box < std::ssize(scene.boxes); ++box) {
        const Box& now = scene.boxes[box];
        // A new box starts where it would be if its parent's contents shrank with it.
        const QRectF &from = m_transition.origins[now.parent], &to = scene.boxes[now.parent].rect;
        const QPointF share = now.rect.center() - to.topLeft();
        QRectF origin = now.rect;
        origin.moveCenter(from.topLeft()
                          + QPointF(share.x() * from.width() / to.width(), share.y() * from.height() / to.height()));
        m_transition.origins.push_back(matches[box] < 0 ? origin : previous.boxes[matches[box]].rect.translated(shift));
        m_transition.isNew.push_back(matches[box] < 0);
        hasMoved |= m_transition.origins.back() != now.rect;
    }
    if (hasMoved)
        m_morph.start();
}

void Stage::show(int item, Navigator::Move move)
{
    const Scene& scene = *m_navigator.scene();
    const Box& box = scene.boxes[scene.boxOfItem[item]];
    const bool fits =
        box.rect.height() * m_goal.zoom < height() / 2.0 && box.rect.width() * m_goal.zoom < width() * 0.8;
    const QRectF rect = fits ? box.rect : box.handle();
    const bool isAllLegible = m_goal.zoom >= leastZoomToRead && m_goal.visible(size()).contains(scene.bounds());
    Camera camera = move == Navigator::Move::Centre && !isAllLegible
        ? Camera::centredOn(rect.center(), m_goal.zoom < leastZoomToRead ? 1 : m_goal.zoom, size())
        : m_goal.showing(rect, size());
    if (camera != m_goal)
        camera = camera.filling(scene.bounds().adjusted(0, 0, m_annotations.run.status ? roomForValues : 0, 0), size());
    glideTo(camera.clearOf(rect, m_covered));
}

void Stage::annotate(const std::function<void(Annotations&)>& edit)
{
    edit(m_annotations);
    refreshMarks();
}

void Stage::setHeat(HeatPtr heat)
{
    m_heat = std::move(heat);
    refreshTints();
    update();
    emit lookChanged();
}

void Stage::setHovered(int box)
{
    if (std::exchange(m_look.hovered, box) != box)
        update();
}

void Stage::refreshTints()
{
    const ScenePtr& scene = m_navigator.scene();
    if (!scene)
        m_look.tints.reset();
    else if (m_heat)
        m_look.tints =
            std::make_shared<Tints>(scene->outline, m_heat->title, m_heat->amounts, m_heat->isSummed, m_heat->format);
    else
        m_look.tints = std::make_shared<Tints>(scene->outline, scene->state.colouring);
}

void Stage::refreshMarks()
{
    update();
    const ScenePtr& scene = m_navigator.scene();
    if (!scene)
        return m_marks.reset();
    const NodeRef node = m_navigator.selection().node;
    const int id = scene->outline->index().idOf(node);
    const int item = m_navigator.selectedItem();
    m_marks.emplace(scene, m_annotations, node);
    m_look.selected = item > 0 ? scene->boxOfItem[item] : -1;
    m_look.selectedRow =
        id >= 0 && scene->outline->flow().forms()[id] == Form::Embedded ? scene->rectOfNode(id) : QRectF();
    m_look.cutEdges = m_look.selected > 0 ? cutEdgesOf(*scene, m_look.selected) : decltype(m_look.cutEdges)();
}

void Stage::paintEvent(QPaintEvent* event)
{
    QPainter painter(this);
    painter.fillRect(event->rect(), m_look.theme->canvas);
    const ScenePtr& scene = m_navigator.scene();
    if (!scene || scene->boxes.size() == 1) {
        painter.setPen(m_look.theme->mutedText);
        const QString text = m_navigator.isBusy() ? "Laying out…"
            : scene                               ? "There are no nodes to show."
            : m_navigator.model()                 ? m_failure
                                                  : "The graph will appear here.";
        return painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, text);
    }
    painter.setTransform(m_camera.transform());
    paintScene(painter, *scene, m_look,
               {.visible = painter.transform().inverted().mapRect(QRectF(event->rect())),
                .zoom = m_camera.zoom,
                .transition = m_morph.state() == QAbstractAnimation::Running ? &m_transition : nullptr,
                .isOnScreen = true});
}

void Stage::resizeEvent(QResizeEvent* event)
{
    const ScenePtr& scene = m_navigator.scene();
    const QRectF selected = scene && m_look.selected > 0 ? scene->boxes[m_look.selected].handle() : QRectF();
    const bool wasSeen = m_goal.visible(event->oldSize()).contains(selected);
    if (m_isAtFirstView && scene)
        m_goal = m_camera = Camera::firstView(*scene, event->size());
    // A panel that grows must not push the selection out of sight.
    if (wasSeen && !m_goal.visible(size()).contains(selected))
        show(scene->boxes[m_look.selected].item, Navigator::Move::Nudge);
    emit lookChanged();
}

void Stage::changeEvent(QEvent* event)
{
    if (event->type() != QEvent::PaletteChange)
        return;
    m_look.theme = &Theme::of(palette());
    update();
    emit lookChanged();
}

} // namespace gs::picture
