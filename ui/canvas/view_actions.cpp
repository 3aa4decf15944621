#include "ui/canvas/view_actions.h"

#include "ui/canvas/figure_export.h"
#include "ui/canvas/legend.h"
#include "ui/canvas/minimap.h"
#include "ui/canvas/search_box.h"

#include <QActionGroup>
#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>

namespace gs::picture {
namespace {

constexpr double zoomStep = 1.25;

void toggle(std::set<std::string>& names, const std::string& name)
{
    if (names.erase(name) == 0)
        names.insert(name);
}

bool touchesHub(const Outline& outline, int box)
{
    const auto isHubLink = [&](int link) { return outline.cut(link) == Cut::Hub; };
    for (int item = box; item < outline[box].end; ++item) {
        if (outline[item].isCard()
            && (std::ranges::any_of(outline.flow().linksInto(outline[item].node), isHubLink)
                || std::ranges::any_of(outline.flow().linksOutOf(outline[item].node), isHubLink)))
            return true;
    }
    return false;
}

} // namespace

ViewActions::ViewActions(GraphView& view, Canvas& canvas, SearchBox& search, Minimap& minimap)
    : QObject(&view)
    , m_view(view)
    , m_canvas(canvas)
    , m_navigator(canvas.navigator())
{
    addCameraActions();
    addOpeningActions();
    addFindingActions(search);
    addTraceActions();
    addAppearanceActions(minimap);
    addSimplificationActions();
    addSelectionActions();
    add("copyPicture", "Copy Picture", "Ctrl+Shift+C", [this] { copyPicture(m_view, m_canvas); });
    add("exportFigure", "Export Figure…", "Ctrl+E", [this] { exportWithDialog(m_view, m_canvas); });
    for (const auto signal : {&Navigator::stateChanged, &Navigator::selectionChanged})
        connect(&m_navigator, signal, this, &ViewActions::refresh);
    connect(&m_navigator, &Navigator::sceneChanged, this, &ViewActions::refresh);
    refresh();
}

QAction* ViewActions::add(const QString& name, const QString& text, const QString& keys, std::function<void()> act,
                          Condition isEnabled)
{
    auto* action = new QAction(text, this);
    action->setObjectName(name);
    action->setShortcuts(QKeySequence::listFromString(keys));
    connect(action, &QAction::triggered, this, std::move(act));
    m_canvas.addAction(action);

    m_refreshers.emplace_back([=, this] { action->setEnabled(m_navigator.scene() && (!isEnabled || isEnabled())); });
    return action;
}

template <class Field>
void ViewActions::addSwitch(const QString& name, const QString& text, Field field)
{
    QAction* action = add(name, text, {}, [=, this] {
        m_navigator.change([&](ViewState& state) { std::invoke(field, state) ^= true; });
    });
    action->setCheckable(true);
    m_refreshers.emplace_back([=, this] { action->setChecked(std::invoke(field, m_navigator.state())); });
}

void ViewActions::refresh()
{
    for (const auto& refresher : m_refreshers)
        refresher();
}

QAction* ViewActions::find(const QString& name) const
{
    return findChild<QAction*>(name);
}

std::string ViewActions::selectedName() const
{
    return m_view.selection().name.toStdString();
}

std::string ViewActions::keyOf(const Target& target) const
{
    const int item = m_navigator.itemOf(target);
    return target.node && item > 0 && outline()[item].isCard() ? target.node.path()
                                                               : outline().keyOf(std::max(item, 0));
}

void ViewActions::addCameraActions()
{
    add("zoomIn", "Zoom In", "Ctrl++; Ctrl+=", [this] { m_canvas.zoomBy(zoomStep); });
    add("zoomOut", "Zoom Out", "Ctrl+-", [this] { m_canvas.zoomBy(1 / zoomStep); });
    add("zoomFit", "Fit Graph", "Ctrl+0",
        [this] { m_canvas.glideTo(Camera::fitting(m_navigator.scene()->bounds(), m_canvas.size())); });
    add("zoomReset", "Actual Size", "Ctrl+1", [this] { m_canvas.zoomBy(1 / m_canvas.goal().zoom); });
}

void ViewActions::addOpeningActions()
{
    const auto hasBox = [this] {
        return m_navigator.selectedItem() > 0 && !outline()[m_navigator.selectedItem()].isCard();
    };
    const auto isOpen = [this] { return outline().isOpen(m_navigator.selectedItem(), m_navigator.state()); };
    const auto rearrange = [this](const std::function<void(ViewState&)>& edit) {
        m_navigator.change(edit);
        m_navigator.whenReady([this] { m_canvas.glideTo(Camera::firstView(*m_navigator.scene(), m_canvas.size())); });
    };
    constexpr int allLevels = std::numeric_limits<int>::max();
    add(
        "expand", "Open Scope", "Ctrl+]", [this] { m_navigator.setOpen(m_navigator.selectedItem(), true); },
        [=] { return hasBox() && !isOpen(); });
    add(
        "expandWithin", "Open Scope and All Within", {},
        [this] {
            m_navigator.change([&](ViewState& state) {
                outline().setOpen(m_navigator.selectedItem(), true, state);
                outline().openLevels(m_navigator.selectedItem(), allLevels, state);
            });
        },
        hasBox);
    // With a card or a closed scope selected, it closes the scope around that.
    const auto closable = [=, this] {
        const int item = m_navigator.selectedItem();
        return item <= 0 ? 0 : isOpen() ? item : outline()[item].parent;
    };
    add(
        "collapse", "Close Scope", "Ctrl+[",
        [=, this] {
            const int item = closable();
            m_navigator.setOpen(item, false);
            m_navigator.goTo(m_navigator.targetOf(item));
        },
        [=] { return closable() > 0; });
    add("expandAll", "Open All Scopes", {}, [=, this] {
        rearrange([this](ViewState& state) {
            outline().openLevels(0, allLevels, state);
            for (const int top : outline().children(0))
                outline().setOpen(
                    top, outline()[top].kind != Kind::Aside || outline().isOpen(top, m_navigator.scene()->state),
                    state);
        });
    });
    add("collapseAll", "Close All Scopes", {},
        [=, this] { rearrange([this](ViewState& state) { outline().openLevels(0, 0, state); }); });
    add("resetView", "Return to First View", {}, [=] { rearrange([](ViewState& state) { state = {}; }); });
}

void ViewActions::addFindingActions(SearchBox& search)
{
    add("find", "Find…", "Ctrl+F", [&search] {
        search.setFocus();
        search.selectAll();
    });
    add("findNext", "Find Next", "F3", [&search] { search.advance(1); });
    add("findPrevious", "Find Previous", "Shift+F3", [&search] { search.advance(-1); });
    add(
        "back", "Back", "Alt+Left", [this] { m_navigator.travel(-1); }, [this] { return m_navigator.canTravel(-1); });
    add(
        "forward", "Forward", "Alt+Right", [this] { m_navigator.travel(1); },
        [this] { return m_navigator.canTravel(1); });
}

void ViewActions::addTraceActions()
{
    const auto tracer = [this](TraceKind kind) {
        return [this, kind] {
            Trace trace{kind, keyOf(m_navigator.selection())};
            if (kind == TraceKind::Between)
                trace.second = std::exchange(trace.first, keyOf(m_navigator.previousSelection()));
            m_navigator.change([&](ViewState& state) { state.trace = trace; });
        };
    };
    const auto hasSelection = [this] { return m_navigator.selectedItem() > 0; };
    add("traceUpstream", "Trace Upstream", "Ctrl+U", tracer(TraceKind::Upstream), hasSelection);
    add("traceDownstream", "Trace Downstream", "Ctrl+D", tracer(TraceKind::Downstream), hasSelection);
    add("traceBetween", "Trace Between the Last Two Selections", {}, tracer(TraceKind::Between),
        [=, this] { return hasSelection() && !m_navigator.previousSelection().isEmpty(); });
    add(
        "traceOff", "End Trace", {}, [this] { m_navigator.change([](ViewState& state) { state.trace = {}; }); },
        [this] { return m_navigator.state().trace.kind != TraceKind::None; });
}

void ViewActions::addAppearanceActions(Minimap& minimap)
{
    addSwitch("leftToRight", "Left to Right", &ViewState::isLeftToRight);
    addSwitch("showShapes", "Show Shapes", &ViewState::showsShapes);
    addSwitch("showNames", "Show Node Names", &ViewState::showsNames);
    addSwitch("showAsides", "Show Training and Saving Machinery", &ViewState::showsAsides);
    connect(add("minimap", "Show Minimap", {}, [] {}), &QAction::toggled, &minimap, &Minimap::setWanted);
    connect(add("legend", "Show Legend", {}, [] {}), &QAction::toggled, m_view.findChild<LegendView*>(),
            &QWidget::setVisible);
    add("followRun", "Follow the Run", {}, [] {});
    for (const char* name : {"minimap", "legend", "followRun"}) {
        find(name)->setCheckable(true);
        find(name)->setChecked(true);
    }

    constexpr std::pair<const char*, const char*> colourings[] = {
        {"Category", "Op Category"},          {"Device", "Device"},         {"DType", "Dtype"},
        {"Structure", "Identical Structure"}, {"Parameters", "Parameters"}, {"Flops", "FLOPs"}};
    auto* group = new QActionGroup(this);
    for (const auto& [name, text] : colourings) {
        const auto colouring = static_cast<Colouring>(group->actions().size());
        QAction* action = add(QString("colourBy") + name, QString("Colour by ") + text, {}, [=, this] {
            m_canvas.setHeat({});
            m_navigator.change([&](ViewState& state) { state.colouring = colouring; });
        });
        group->addAction(action)->setCheckable(true);
        m_refreshers.emplace_back([=, this] { action->setChecked(m_navigator.state().colouring == colouring); });
    }
}

void ViewActions::addSimplificationActions()
{
    const auto addOption = [this](const QString& name, const QString& text, bool Simplifications::*option) {
        addSwitch(
            name, text, [option](auto& state) -> auto& { return state.simplifications.*option; });
    };
    addOption("embedConstants", "Put Constants Inside Their Consumers", &Simplifications::embedsConstants);
    addOption("hidePlumbing", "Hide Control-Flow Plumbing", &Simplifications::hidesPlumbing);
    addOption("moveAside", "Move Training and Saving Aside", &Simplifications::movesAside);
    addOption("cutHubs", "Leave Out the Edges of Hubs", &Simplifications::cutsHubs);
    addOption("foldRepeats", "Fold Blocks and Series", &Simplifications::foldsRepeats);
    addOption("mergeWrappers", "Merge Scopes That Hold One Thing", &Simplifications::mergesWrappers);
}

void ViewActions::addSelectionActions()
{
    const auto isNamed = [this] { return !selectedName().empty(); };
    add(
        "copyName", "Copy Name", "Ctrl+C", [this] { QGuiApplication::clipboard()->setText(m_view.selection().name); },
        isNamed)
        ->setShortcutContext(Qt::WidgetShortcut);

    // Each is checked while the selection is an exception to a simplification.
    const auto addException = [=, this](const QString& name, const QString& text, Condition isMade, Condition applies,
                                        std::function<void(Simplifications&)> flip) {
        QAction* action = add(
            name, text, {},
            [=, this] {
                m_navigator.change([&](ViewState& state) { flip(state.simplifications); });
                m_navigator.reveal(m_navigator.selection());
            },
            [=, this] { return m_navigator.selectedItem() > 0 && isNamed() && (isMade() || applies()); });
        action->setCheckable(true);
        m_refreshers.emplace_back([=] { action->setChecked(action->isEnabled() && isMade()); });
    };
    const Simplifications& chosen = m_navigator.state().simplifications;
    const auto isHidden = [this] {
        const int node = outline().index().idOf(m_navigator.selection().node);
        const Form form = node < 0 ? Form::Op : outline().flow().forms()[node];
        return form == Form::Embedded || form == Form::Bypassed
            || outline().simplifications().shownNodes.contains(selectedName());
    };
    const auto isAside = [this] { return outline()[m_navigator.selectedItem()].isAside; };
    addException(
        "ownCard", "Keep a Card for This Node", [&, this] { return chosen.shownNodes.contains(selectedName()); },
        isHidden, [this](Simplifications& options) { toggle(options.shownNodes, selectedName()); });
    addException(
        "allEdges", "Draw All Its Edges", [&, this] { return chosen.wiredNodes.contains(selectedName()); },
        [this] { return touchesHub(outline(), m_navigator.selectedItem()); },
        [this](Simplifications& options) { toggle(options.wiredNodes, selectedName()); });
    addException(
        "setAside", "Set Aside", isAside,
        [this] {
            const NodeRef node = m_navigator.selection().node;
            return !node || !node.site->caller;
        },
        [=, this](Simplifications& options) {
            if (options.isAside.erase(selectedName()) == 0)
                options.isAside[selectedName()] = !isAside();
        });
}

void ViewActions::addTo(QMenu& menu, const QString& names) const
{
    for (const QString& name : names.split(' ')) {
        if (name == "-")
            menu.addSeparator();
        else
            menu.addAction(find(name));
    }
}

void ViewActions::fillViewMenu(QMenu& menu) const
{
    addTo(menu, "zoomIn zoomOut zoomFit zoomReset - find findNext findPrevious back forward -");
    addTo(*menu.addMenu("Scopes"), "expand expandWithin collapse - expandAll collapseAll resetView");
    addTo(*menu.addMenu("Trace"), "traceUpstream traceDownstream traceBetween - traceOff");
    addTo(*menu.addMenu("Colour"),
          "colourByCategory colourByDevice colourByDType colourByStructure colourByParameters colourByFlops");
    addTo(*menu.addMenu("Simplify"),
          "embedConstants hidePlumbing moveAside cutHubs foldRepeats mergeWrappers - ownCard allEdges setAside");
    addTo(menu,
          "- leftToRight showShapes showNames showAsides minimap legend followRun - copyName copyPicture exportFigure");
}

void ViewActions::fillContextMenu(QMenu& menu) const
{
    addTo(menu,
          m_navigator.selection().isEmpty()
              ? "zoomFit expandAll collapseAll resetView - traceOff - leftToRight showAsides - copyPicture exportFigure"
              : "copyName - expand expandWithin collapse - traceUpstream traceDownstream traceBetween traceOff - "
                "ownCard allEdges setAside");
    for (QAction* action : menu.actions()) {
        if (!action->isEnabled())
            menu.removeAction(action);
    }
}

} // namespace gs::picture
