#include "ui/canvas/graph_view.h"

#include "ui/base/controls.h"
#include "ui/canvas/breadcrumbs.h"
#include "ui/canvas/legend.h"
#include "ui/canvas/minimap.h"
#include "ui/canvas/search_box.h"
#include "ui/canvas/view_actions.h"
#include "ui/view/labels.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QMenu>
#include <QVBoxLayout>

namespace gs {

using namespace picture;

namespace {

constexpr QSize searchSize(220, 26);

/// Revealing more of a chain would open too much.
constexpr size_t mostRevealedLinks = 200;

Selection describe(const Navigator& navigator, const Target& target, int id)
{
    Selection selection{.node = target.node};
    if (target.node) {
        selection.name = QString::fromStdString(target.node.path());
        selection.title = displayText(lastSegment(target.node->name));
        selection.nodeCount = 1;
    }
    if (id <= 0)
        return selection;
    const Outline& outline = *navigator.scene()->outline;
    const Item& item = outline[id];
    if (!target.node) {
        selection.name = item.isNamed() ? QString::fromStdString(item.path + '/') : QString();
        selection.title = titleOf(outline, id);
    } else if (item.node != outline.index().idOf(target.node)) {
        return selection;
    }
    selection.nodeCount = item.isCard() ? 1 : item.nodeCount;
    selection.parameters = item.parameters;
    selection.flops = item.flops;
    return selection;
}

/// Puts the breadcrumbs and the search above the canvas, and the legend below.
void surround(GraphView& view, Canvas& canvas, SearchBox& search)
{
    auto* breadcrumbs = new Breadcrumbs(canvas.navigator(), &view);
    auto* legend = new LegendView(&view);
    search.setFixedSize(searchSize);
    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(4, 3, 6, 3);
    bar->addWidget(breadcrumbs, 1);
    bar->addWidget(&search);
    QVBoxLayout* column = columnIn(&view);
    column->addLayout(bar);
    auto* rule = new QWidget;
    rule->setAutoFillBackground(true);
    rule->setBackgroundRole(QPalette::Mid);
    rule->setFixedHeight(1);
    column->addWidget(rule);
    column->addWidget(&canvas, 1);
    column->addWidget(legend);
    const auto follow = [&canvas, &search, legend] {
        const ScenePtr& scene = canvas.navigator().scene();
        search.setEnabled(canvas.navigator().model() != nullptr);
        legend->setLegend(scene ? legendOf(*scene, *canvas.look().tints, *canvas.look().theme) : Tints::Legend());
    };
    QObject::connect(&canvas, &Stage::lookChanged, &view, follow);
    follow();
}

QJsonObject parse(const QString& state)
{
    return QJsonDocument::fromJson(state.toUtf8()).object();
}

/// The selection and the camera of a saved state.
void restorePlace(Canvas& canvas, const QJsonObject& json)
{
    Navigator& navigator = canvas.navigator();
    navigator.whenReady([&canvas, &navigator, json] {
        const Outline& outline = *navigator.scene()->outline;
        const std::string key = json["selection"].toString().toStdString();
        const int node = key.empty() ? -1 : outline.index().find(key);
        if (!key.empty() && navigator.selection().isEmpty())
            navigator.select(node >= 0 ? Target{outline.index()[node]} : navigator.targetOf(outline.findKey(key)));
        if (const QJsonArray camera = json["camera"].toArray(); camera.size() == 3) {
            const double zoom = std::clamp(camera[2].toDouble(1), Camera::leastZoom, Camera::mostZoom);
            const Camera saved{{camera[0].toDouble(), camera[1].toDouble()}, zoom};
            canvas.jumpTo(saved.filling(navigator.scene()->bounds(), canvas.size()));
        }
    });
}

} // namespace

GraphView::GraphView(QWidget* parent)
    : QWidget(parent)
    , m_navigator(new Navigator(this))
    , m_canvas(new Canvas(*m_navigator, this))
{
    setFocusProxy(m_canvas);
    setMinimumSize(280, 200);
    auto* minimap = new Minimap(*m_canvas, this);
    auto* search = new SearchBox(*m_canvas, this);
    surround(*this, *m_canvas, *search);
    m_actions = new ViewActions(*this, *m_canvas, *search, *minimap);

    const auto reportRest = [this] {
        if (isSettled())
            emit settled();
    };
    connect(m_canvas, &Stage::motionChanged, this, reportRest);
    connect(m_navigator, &Navigator::busyChanged, this, [this, reportRest] {
        emit busyChanged(m_navigator->isBusy());
        reportRest();
    });
    connect(m_navigator, &Navigator::failed, this, &GraphView::message);
    connect(m_navigator, &Navigator::selectionChanged, this, [this] { emit selectionChanged(selection()); });

    connect(m_canvas, &Canvas::filesDropped, this, &GraphView::filesDropped);
    connect(m_canvas, &Canvas::marginClicked, this, [this](const Target& target) {
        emit breakpointToggleRequested(describe(*m_navigator, target, m_navigator->itemOf(target)));
    });
    connect(m_canvas, &Canvas::menuRequested, this, [this](QPoint position) {
        auto* menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        m_actions->fillContextMenu(*menu);
        emit contextMenuAboutToShow(menu, selection());
        menu->popup(position);
    });
}

GraphView::~GraphView()
{
    // Children are deleted in their order, but the others refer to the first two.
    for (QObject* child : QObjectList(children().rbegin(), children().rend()))
        delete child;
}

void GraphView::setModel(ModelPtr model, const QString& state)
{
    const QJsonObject json = parse(state);
    m_navigator->setModel(std::move(model), ViewState::fromJson(json));
    restorePlace(*m_canvas, json);
}

QString GraphView::saveState() const
{
    QJsonObject json = m_navigator->state().toJson();
    const Target& selected = m_navigator->selection();
    json["selection"] = QString::fromStdString(selected.node ? selected.node.path() : selected.key);
    if (const Camera& camera = m_canvas->goal(); m_navigator->scene() && !m_canvas->isAtFirstView())
        json["camera"] = QJsonArray{qRound(camera.origin.x()), qRound(camera.origin.y()), camera.zoom};
    return QJsonDocument(json).toJson(QJsonDocument::Compact);
}

bool GraphView::hasPicture() const
{
    return m_navigator->scene() != nullptr;
}

void GraphView::whenLaidOut(std::function<void()> step)
{
    m_navigator->whenReady(std::move(step));
}

bool GraphView::isSettled() const
{
    return !m_navigator->isBusy() && !m_canvas->isMoving();
}

void GraphView::cancelLayout()
{
    m_navigator->cancel();
}

Selection GraphView::selection() const
{
    return describe(*m_navigator, m_navigator->selection(), m_navigator->selectedItem());
}

std::vector<NodeRef> GraphView::selectedNodes() const
{
    if (const NodeRef node = m_navigator->selection().node)
        return {node};
    std::vector<NodeRef> nodes;
    if (const int item = m_navigator->selectedItem(); item > 0) {
        const Outline& outline = *m_navigator->scene()->outline;
        for (const int node : outline.nodesIn(item))
            nodes.push_back(outline.index()[node]);
    }
    return nodes;
}

void GraphView::select(NodeRef node)
{
    m_navigator->goTo({node});
}

void GraphView::reveal(NodeRef node)
{
    m_navigator->reveal({node});
}

bool GraphView::setScopeOpen(const QString& scope, bool open)
{
    m_navigator->whenReady([this, path = scope.toStdString(), open] {
        const Outline& outline = *m_navigator->scene()->outline;
        const int box = outline.findBox(path);
        if (box <= 0)
            return;
        m_navigator->change([&](ViewState& state) { outline.setOpen(box, open, state); });
        if (open)
            m_navigator->reveal(m_navigator->targetOf(box));
    });
    return !m_navigator->scene() || m_navigator->scene()->outline->findBox(scope.toStdString()) > 0;
}

bool GraphView::isScopeOpen(const QString& scope) const
{
    const ScenePtr& scene = m_navigator->scene();
    const int item = scene ? scene->outline->findBox(scope.toStdString()) : -1;
    const int box = item > 0 ? scene->boxOfItem[item] : -1;
    return box > 0 && scene->boxes[box].isOpen;
}

void GraphView::setRunOverlay(RunOverlay overlay)
{
    const NodeRef current = overlay.current;
    const bool hasMoved = current && current != m_canvas->annotations().run.current;
    m_canvas->annotate([&](Annotations& annotations) { annotations.run = std::move(overlay); });
    if (hasMoved && action("followRun")->isChecked())
        reveal(current);
}

void GraphView::setBreakpoints(std::unordered_map<NodeRef, BreakpointMark> nodes,
                               std::map<QString, BreakpointMark> scopes)
{
    std::vector<NodeRef> marked;
    for (const auto& [node, mark] : nodes)
        marked.push_back(node);
    m_navigator->setBreakpointNodes(marked);
    m_canvas->annotate([&](Annotations& annotations) {
        annotations.nodeBreakpoints = std::move(nodes);
        annotations.scopeBreakpoints = std::move(scopes);
    });
}

void GraphView::setChain(std::vector<NodeRef> chain)
{
    if (chain == m_canvas->annotations().chain)
        return;
    m_canvas->annotate([&](Annotations& annotations) { annotations.chain = chain; });
    if (chain.empty())
        return;
    chain.resize(std::min(chain.size(), mostRevealedLinks));
    m_navigator->whenReady([this, chain] {
        m_navigator->change([&](ViewState& state) {
            for (const NodeRef node : chain)
                m_navigator->scene()->outline->uncover(std::max(m_navigator->itemOf({node}), 0), state);
        });
    });
    reveal(chain.front());
}

void GraphView::setHeat(HeatPtr heat)
{
    m_canvas->setHeat(std::move(heat));
}

void GraphView::fillMenu(QMenu& menu) const
{
    m_actions->fillViewMenu(menu);
}

QAction* GraphView::action(const QString& name) const
{
    return m_actions->find(name);
}

QWidget* GraphView::viewport() const
{
    return m_canvas;
}

QRect GraphView::nodeRect(NodeRef node) const
{
    const ScenePtr& scene = m_navigator->scene();
    return scene ? m_canvas->toWidget(scene->rectOfNode(scene->outline->index().idOf(node))) : QRect();
}

QRect GraphView::scopeRect(const QString& scope) const
{
    const ScenePtr& scene = m_navigator->scene();
    const int item = scene ? scene->outline->findBox(scope.toStdString()) : -1;
    const int box = item > 0 ? scene->boxOfItem[item] : -1;
    return box > 0 && scene->boxes[box].item == item ? m_canvas->toWidget(scene->boxes[box].handle()) : QRect();
}

QPoint GraphView::breakpointSpot(NodeRef node) const
{
    const double zoom = m_canvas->camera().zoom;
    return nodeRect(node).topLeft() + QPointF(2 * zoom, headerHeight / 2 * zoom).toPoint();
}

} // namespace gs
