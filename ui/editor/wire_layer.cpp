#include "ui/editor/wire_layer.h"

#include "ui/canvas/canvas.h"
#include "ui/canvas/navigator.h"
#include "ui/session/text.h"

namespace gs {
namespace {

constexpr double portRadius = 4.5;
constexpr double portReach = 9;
/// A card that is smaller than this is too small to wire.
constexpr int leastCardHeight = 8;

void paintTag(QPainter& painter, QPointF topLeft, const QString& text, const QColor& colour)
{
    constexpr int mostWidth = 300;
    const QString shown = painter.fontMetrics().elidedText(text, Qt::ElideRight, mostWidth);
    const QRectF tag(topLeft, painter.fontMetrics().size(0, shown) + QSize(12, 4));
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawRoundedRect(tag, 4, 4);
    painter.setPen(textOn(colour));
    painter.drawText(tag, Qt::AlignCenter, shown);
}

bool isInCall(const picture::Scene& scene, int box)
{
    for (int outer = scene.boxes[box].parent; outer > 0; outer = scene.boxes[outer].parent) {
        if (const int node = scene.itemOf(outer).node; node >= 0 && scene.outline->index()[node]->hasCallees())
            return true;
    }
    return false;
}

void paintOutline(QPainter& painter, const QRectF& card, const QColor& colour)
{
    painter.setPen({colour, 2});
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(card.adjusted(-1, -1, 1, 1), 6, 6);
}

} // namespace

WireLayer::WireLayer(Editor& editor, const CutMarks& cut)
    : QWidget(editor.focus().view().viewport())
    , m_editor(editor)
    , m_cut(cut)
    , m_view(editor.focus().view())
{
    setAttribute(Qt::WA_TransparentForMouseEvents);
    resize(parentWidget()->size());
    lower();
    parentWidget()->installEventFilter(this);
    connect(&editor, &Editor::changed, this, qOverload<>(&QWidget::update));
    connect(&cut, &CutMarks::changed, this, qOverload<>(&QWidget::update));
    connect(&editor.session(), &DebugSession::opened, this, [this] {
        m_picked.clear();
        m_dragged = {};
    });
}

const picture::Canvas& WireLayer::canvas() const
{
    return *static_cast<picture::Canvas*>(m_view.viewport());
}

std::vector<int> WireLayer::boxesInSight() const
{
    std::vector<int> boxes;
    const picture::ScenePtr& scene = m_view.navigator().scene();
    for (int box = 1; scene && box < std::ssize(scene->boxes);) {
        const QRect place = canvas().toWidget(scene->boxes[box].rect);
        const bool isSeen = place.intersects(rect());
        if (isSeen)
            boxes.push_back(box);
        box = isSeen && place.height() >= leastCardHeight ? box + 1 : scene->boxes[box].end;
    }
    return boxes;
}

std::vector<NodeRef> WireLayer::nodesInSight() const
{
    std::set<NodeRef> nodes;
    for (const int box : boxesInSight()) {
        const picture::Scene& scene = *m_view.navigator().scene();
        const auto add = [&](int id) {
            if (const NodeRef node = id < 0 ? NodeRef() : scene.outline->index()[id];
                node && !node.site->caller && m_view.nodeRect(node).height() >= leastCardHeight)
                nodes.insert(node);
        };
        add(scene.itemOf(box).node);
        for (const auto& line : scene.boxes[box].face.lines)
            std::ranges::for_each(line.nodes, add);
    }
    return {nodes.begin(), nodes.end()};
}

bool WireLayer::isRow(NodeRef node) const
{
    return node->inputs.empty() && std::ranges::any_of(node.site->body.uses[node.index], [&](const Use& use) {
               return m_view.nodeRect(node.site->node(use.node)).contains(m_view.nodeRect(node).center());
           });
}

QPointF WireLayer::spotOnEdge(const QRectF& card, bool isOutput, int position, int count) const
{
    const double along = (position + 1.0) / (count + 1);
    return m_view.navigator().state().isLeftToRight
        ? QPointF(isOutput ? card.right() : card.left(), card.top() + card.height() * along)
        : QPointF(card.left() + card.width() * along, isOutput ? card.bottom() : card.top());
}

std::optional<QPointF> WireLayer::outputSpot(TensorRef tensor) const
{
    const QRectF card = m_view.nodeRect(tensor.node);
    if (card.height() < leastCardHeight)
        return std::nullopt;
    return isRow(tensor.node) ? QPointF(card.right(), card.center().y())
                              : spotOnEdge(card, true, tensor.output, tensor.node->outputCount());
}

std::optional<QPointF> WireLayer::inputSpot(NodeRef node, int input) const
{
    const QRectF card = m_view.nodeRect(node);
    return card.height() < leastCardHeight ? std::nullopt
                                           : std::optional(spotOnEdge(card, false, input, node->inputCount()));
}

TensorRef WireLayer::outputAt(QPointF point) const
{
    for (const NodeRef node : nodesInSight()) {
        for (int output = 0; output < node->outputCount(); ++output) {
            if (const auto spot = outputSpot({node, output}); spot && QLineF(*spot, point).length() <= portReach)
                return {node, output};
        }
    }
    return {};
}

WireLayer::Target WireLayer::targetAt(QPointF point) const
{
    Target best;
    for (const NodeRef node : nodesInSight()) {
        const QRectF card = m_view.nodeRect(node);
        if (node->inputs.empty() || !inputSpot(node, 0)
            || !(card + QMarginsF(portReach, portReach, portReach, portReach)).contains(point)
            || (best.node && card.contains(m_view.nodeRect(best.node))))
            continue;
        // A port that is hit wins, then the first open one, and then the nearest.
        const auto distance = [&](int input) { return QLineF(*inputSpot(node, input), point).length(); };
        int nearest = 0;
        for (int input = 1; input < node->inputCount(); ++input)
            nearest = distance(input) < distance(nearest) ? input : nearest;
        const auto open = std::ranges::find(node->inputs, false, &Port::isValid);
        best = {node,
                distance(nearest) <= portReach || open == node->inputs.end() ? nearest
                                                                             : int(open - node->inputs.begin())};
    }
    return best;
}

build::Names WireLayer::chosenNodes() const
{
    std::set<NodeRef> nodes = m_picked;
    std::ranges::copy(m_view.selectedNodes(), std::inserter(nodes, nodes.end()));
    build::Names names;
    for (const NodeRef node : nodes) {
        if (!node.site->caller)
            names.emplace_back(node->name);
    }
    return names;
}

bool WireLayer::press(const QMouseEvent& event)
{
    if (event.button() != Qt::LeftButton)
        return false;
    if (event.modifiers() != Qt::ControlModifier) {
        m_picked.clear();
        m_dragged = outputAt(event.position());
        return bool(m_dragged);
    }
    for (const NodeRef node : nodesInSight()) {
        if (!isRow(node) && m_view.nodeRect(node).contains(event.pos()) && !m_picked.erase(node))
            m_picked.insert(node);
    }
    return true;
}

void WireLayer::drop(QPointF point)
{
    const TensorRef source = std::exchange(m_dragged, {});
    const Target target = targetAt(point);
    if (!target.node || target.node == source.node)
        return;
    m_editor.apply("Wire", [from = source.path(), to = target.node.path(), input = target.input](build::Draft& draft) {
        build::connectInput(draft, to, input, from);
        return EditOutcome{to};
    });
}

bool WireLayer::eventFilter(QObject*, QEvent* event)
{
    const QEvent::Type type = event->type();
    if (type == QEvent::Resize)
        resize(parentWidget()->size());
    if (!m_editor.isEditing()
        || (type != QEvent::MouseButtonPress && type != QEvent::MouseMove && type != QEvent::MouseButtonRelease))
        return false;
    const auto& mouse = static_cast<QMouseEvent&>(*event);
    m_pointer = mouse.position();
    const bool isTaken = type == QEvent::MouseButtonPress ? press(mouse) : bool(m_dragged);
    if (type == QEvent::MouseButtonRelease && m_dragged)
        drop(m_pointer);
    if (isTaken || type == QEvent::MouseButtonPress)
        update();
    return isTaken;
}

void WireLayer::paintPorts(QPainter& painter, NodeRef node) const
{
    const Theme& theme = currentTheme();
    for (int input = 0; input < node->inputCount(); ++input) {
        const bool isOpen = !node->inputs[input].isValid();
        if (const auto spot = inputSpot(node, input); spot && (isOpen || m_dragged)) {
            painter.setPen({isOpen ? theme.error : theme.accent, 1.5});
            painter.setBrush(theme.surface);
            painter.drawEllipse(*spot, portRadius, portRadius);
        }
    }
    painter.setPen({theme.surface, 1});
    painter.setBrush(theme.accent);
    for (int output = 0; output < node->outputCount(); ++output) {
        if (const auto spot = outputSpot({node, output}))
            painter.drawEllipse(*spot, portRadius, portRadius);
    }
}

void WireLayer::paintWire(QPainter& painter) const
{
    const QColor colour = currentTheme().accent;
    const Target target = targetAt(m_pointer);
    const bool hasTarget = target.node && target.node != m_dragged.node;
    const QPointF start = outputSpot(m_dragged).value_or(m_pointer);
    const QPointF end = hasTarget ? *inputSpot(target.node, target.input) : m_pointer;
    const QPointF bend = m_view.navigator().state().isLeftToRight ? QPointF(40, 0) : QPointF(0, 40);
    QPainterPath wire(start);
    wire.cubicTo(start + bend, end - bend, end);
    painter.strokePath(wire, {colour, 2});
    if (const ArgSignature* arg = hasTarget ? target.node->inputArg(target.input) : nullptr)
        paintTag(painter, end + QPointF(8, -26), qt(arg->name), colour);
}

void WireLayer::paintCut(QPainter& painter) const
{
    const Theme& theme = currentTheme();
    QRegion going;
    const picture::Scene* scene = m_view.navigator().scene().get();
    for (const int box : boxesInSight()) {
        const picture::Item& item = scene->itemOf(box);
        if ((item.isCard() || item.isNamed()) && !isInCall(*scene, box)
            && m_cut.wouldGo(item.isCard() ? scene->outline->index()[item.node].path() : item.path))
            going += canvas().toWidget(scene->boxes[box].rect) + QMargins(1, 1, 4, 4); // With its outline and shadow.
    }
    QColor veil = theme.canvas;
    veil.setAlphaF(0.75F);
    for (const QRect& part : going)
        painter.fillRect(part, veil);
    for (const auto& [tensor, isInput] : m_cut.marks()) {
        if (const QRectF card = m_view.nodeRect(tensor.node); !card.isEmpty())
            paintTag(painter, card.topRight() + QPointF(6, 0), isInput ? "new input" : "new output", theme.accent);
    }
}

void WireLayer::paintEvent(QPaintEvent*)
{
    if (!m_editor.isEditing() && m_cut.isEmpty())
        return;
    const Theme& theme = currentTheme();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const NodeRef node : m_editor.isEditing() ? nodesInSight() : std::vector<NodeRef>{}) {
        const QRectF card = m_view.nodeRect(node);
        if (m_picked.contains(node))
            paintOutline(painter, card, theme.accent);
        // An open input shows as a red port.
        if (m_editor.problems().contains(node.index) && std::ranges::all_of(node->inputs, &Port::isValid)) {
            paintOutline(painter, card, theme.error);
            paintTag(painter, card.topRight() + QPointF(6, 0), qt(m_editor.problems().at(node.index)), theme.error);
        }
        paintPorts(painter, node);
    }
    if (!m_cut.isEmpty())
        paintCut(painter);
    if (m_dragged)
        paintWire(painter);
}

} // namespace gs
