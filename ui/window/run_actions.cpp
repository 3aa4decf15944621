#include "ui/window/run_actions.h"

#include "ui/panels/forms.h"
#include "ui/script/script_pane.h"
#include "ui/session/text.h"
#include "ui/window/picture_marks.h"

namespace gs {

RunActions::RunActions(DebugSession& session, Focus& focus, QWidget& window)
    : QObject(&window)
    , m_session(session)
    , m_focus(focus)
    , m_window(window)
{
    addMoves();
    addSearches();
    addBreakpointActions();
    addTensorActions();
    connect(&session, &DebugSession::changed, this, &RunActions::update);
    connect(&session, &DebugSession::activityChanged, this, &RunActions::update);
    connect(&focus, &Focus::selectionChanged, this, &RunActions::update);
    connect(&focus, &Focus::tensorChanged, this, &RunActions::update);
    connect(&focus.view(), &GraphView::breakpointToggleRequested, this,
            [this](const Selection& target) { toggleBreakpoint(target.node, target.name); });
    connect(&focus.view(), &GraphView::contextMenuAboutToShow, this, [this](QMenu* menu, const Selection& target) {
        if (target.isEmpty())
            return;
        QAction* first = menu->actions().value(0);
        menu->insertActions(first, actionsNamed({"toggleBreakpoint", "editBreakpoint", "runToSelection"}));
        if (target.node)
            menu->insertActions(first, actionsNamed({"watch", "plot", "history", "changeValue", "fetch", "origin"}));
        menu->insertSeparator(first);
    });
    update();
}

void RunActions::setScript(ScriptPane* script)
{
    m_script = script;
    if (!script)
        return;
    connect(script, &ScriptPane::changed, this, &RunActions::update);
    connect(qApp, &QApplication::focusChanged, script, [this] { update(); });
}

QAction* RunActions::add(const Look& look, Condition isEnabled, std::function<void()> act)
{
    auto* action = new QAction(look.text, this);
    action->setObjectName(look.name);
    action->setShortcut(look.keys);
    action->setToolTip(action->iconText() + (look.keys.isEmpty() ? "" : " (" + look.keys + ")"));
    action->setIconText(look.shortText);
    if (!look.icon.isEmpty())
        action->setIcon(themedIcon(look.icon, look.tint));
    connect(action, &QAction::triggered, this, std::move(act));
    m_conditions.emplace_back(action, std::move(isEnabled));
    return action;
}

void RunActions::move(const QString& command)
{
    // A feed that is still being typed should count.
    if (auto* field = qobject_cast<QLineEdit*>(QApplication::focusWidget()); field && field->isModified())
        emit field->editingFinished();
    m_session.command(command);
}

void RunActions::step(const QString& command)
{
    if (snapshot().hasRun() && !snapshot().isPaused() && !m_session.isRunning())
        move("start");
    move(command);
}

void RunActions::addMoves()
{
    const auto always = [] { return true; };
    const auto isPaused = [this] { return snapshot().isPaused(); };
    const auto hasPast = [this] { return snapshot().hasRun() && snapshot().moment->stop.step > 0; };
    const auto isInLoop = [this] { return snapshot().isPaused() && !snapshot().moment->stop.iterations.empty(); };
    const auto mover = [this](const char* command) { return [this, command] { move(command); }; };

    m_run = add({"run", "&Run or Continue", "Run", "F5", "run", &Theme::success}, always, [this] {
        if (!(m_script && m_script->runOrGoOn()) && !m_session.isRunning())
            move(snapshot().isPaused() && !snapshot().moment->stop.error ? "continue" : "run");
    });
    add({"restart", "Run from the &Start", "Restart", "Ctrl+Shift+F5", "restart"}, always, [this] {
        m_session.interrupt();
        m_script && m_script->isInCharge() ? m_script->run() : move("run");
    });
    add({"runMany", "Run &Many Times…", {}, "Ctrl+F5"}, always, [this] { askForRunCount(&m_window, m_session); });
    add(
        {"pause", "&Pause", "Pause", "F6", "pause"}, [this] { return m_session.isRunning(); },
        [this] { m_session.interrupt(); });
    add(
        {"stop", "S&top", "Stop", "Shift+F5", "stop", &Theme::error},
        [this] { return snapshot().hasRun() || m_session.isRunning(); },
        [this] {
            if (m_script)
                m_script->stop();
            m_session.interrupt();
            m_session.command("stop");
        });
    add({"stepInto", "Step &Into", "Step", "F11", "into", &Theme::accent}, always, [this] { step("step"); });
    add({"stepOver", "Step &Over", "Over", "F10", "over", &Theme::accent}, always, [this] { step("next"); });
    add({"stepOut", "Step O&ut", "Out", "Shift+F11", "out", &Theme::accent}, isPaused, mover("finish"));
    add({"iterate", "&Next Iteration", "Iteration", "F8", "iterate", &Theme::accent}, isInLoop, mover("iterate"));
    add({"stepBack", "Step &Back", "Back", "F7", "back", &Theme::accent}, hasPast, mover("back"));
    add({"reverse", "Continue Back&ward", "Rewind", "Shift+F7", "reverse", &Theme::accent}, hasPast,
        mover("reverse-continue"));
    add({"goToStep", "&Go to Step…", {}, "Ctrl+G"}, always, [this] { askForStep(&m_window, m_session); });
    add({"reset", "Reset the &Variables"}, always, mover("reset"));
    m_allowWrite = add({"allowWrite", "L&et the Graph Write Files"}, always, [this] {
        m_session.changeOptions([](RunOptions& options) { options.allowWrite = !options.allowWrite; });
    });
    m_allowWrite->setCheckable(true);
}

void RunActions::addSearches()
{
    const auto always = [] { return true; };
    add(
        {"runToSelection", "Run to the Se&lection", {}, "Ctrl+F10"}, [this] { return !selectedName().isEmpty(); },
        [this] { move(commandOn("until", selectedName().toStdString())); });
    add({"findNaN", "Run to the &First NaN", "Find NaN", "Ctrl+Shift+N", "nan"}, always, [this] { move("until nan"); });
    add({"findInf", "Run to the First Infinit&y"}, always, [this] { move("until inf"); });
    add(
        {"origin", "Where Did This &NaN Come From?"}, [this] { return m_focus.inspected() && snapshot().hasRun(); },
        [this] { m_session.command(commandOn("origin", m_focus.inspected().path())); });
}

void RunActions::addBreakpointActions()
{
    const auto hasSelection = [this] { return !selectedName().isEmpty(); };
    add({"toggleBreakpoint", "Toggle &Breakpoint", {}, "F9", "breakpoint", &Theme::error}, hasSelection, [this] {
        if (!m_script || !m_script->toggleBreakpoint())
            toggleBreakpoint(m_focus.node(), selectedName());
    });
    add({"editBreakpoint", "Break at an &Iteration or Value…", {}, "Shift+F9"}, hasSelection, [this] {
        askForBreakpoint(&m_window, m_session, selectedName(), breakpointsOn(m_focus.node(), selectedName()));
    });
    add(
        {"deleteBreakpoints", "&Delete All Breakpoints"}, [this] { return !snapshot().breakpoints.empty(); },
        [this] { m_session.command("delete"); });
    const auto addStandingStop = [this](const Look& look, Breakpoint::Kind kind, const char* command) {
        m_standingStops[kind] = add(
            look, [] { return true; },
            [this, kind, command] {
                const auto& all = snapshot().breakpoints;
                const auto found = std::ranges::find(all, kind, &Breakpoint::kind);
                m_session.command(found == all.end() ? command : QString("delete %1").arg(found->id));
            });
        m_standingStops[kind]->setCheckable(true);
    };
    addStandingStop({"breakOnNaN", "&Always Stop at a NaN"}, Breakpoint::Kind::NaN, "break nan");
    addStandingStop({"breakOnInf", "Always &Stop at an Infinity"}, Breakpoint::Kind::Inf, "break inf");
}

void RunActions::addTensorActions()
{
    const auto onTensor = [this](const Look& look, std::function<void(TensorRef)> act) {
        const auto isOffered = [this] { return bool(m_focus.inspected()); };
        add(look, isOffered, [this, act = std::move(act)] {
            m_focus.choose(m_focus.inspected());
            act(m_focus.tensor());
        });
    };
    onTensor({"watch", "&Watch", "Watch", "Ctrl+Shift+W", "watch"},
             [this](TensorRef tensor) { m_session.command(commandOn("watch", shortName(tensor).toStdString())); });
    onTensor({"plot", "&Plot", "Plot", "Ctrl+P", "plot"}, [this](TensorRef) { emit m_focus.plotRequested(); });
    onTensor({"history", "Show the &History", "History", "Ctrl+H", "history"},
             [this](TensorRef) { emit m_focus.historyRequested(); });
    onTensor({"changeValue", "&Change or Feed the Value…", "Change", "F2", "edit"}, [this](TensorRef tensor) {
        if (snapshot().isPaused() || hasValuePerIteration(tensor))
            askForNewValue(&m_window, m_session, tensor.path(), snapshot().moment->observe(tensor).value);
        else
            askForFeed(&m_window, m_session, tensor);
    });
    add(
        {"fetch", "Add to the &Fetches"},
        [this] {
            return m_focus.node() && !hasValuePerIteration({m_focus.node(), 0});
        },
        [this] {
            const std::string name = m_focus.inspected() ? m_focus.inspected().path() : m_focus.node().path();
            m_session.changeOptions([name](RunOptions& options) { options.fetches.push_back(name); });
        });
}

QString RunActions::selectedName() const
{
    return m_focus.node() ? qt(m_focus.node().path()) : m_focus.view().selection().name;
}

std::vector<int> RunActions::breakpointsOn(NodeRef node, const QString& name) const
{
    std::vector<int> ids;
    for (const Breakpoint& breakpoint : snapshot().breakpoints) {
        if (node ? breakpoint.nodes == std::vector{node} && scopeOf(breakpoint).isEmpty() : scopeOf(breakpoint) == name)
            ids.push_back(breakpoint.id);
    }
    return ids;
}

void RunActions::toggleBreakpoint(NodeRef node, const QString& name)
{
    if (name.isEmpty())
        return;
    const std::vector<int> ids = breakpointsOn(node, name);
    for (const int id : ids)
        m_session.command(QString("delete %1").arg(id));
    if (ids.empty())
        m_session.command(commandOn("break", name.toStdString()));
}

void RunActions::update()
{
    for (const auto& [action, isEnabled] : m_conditions)
        action->setEnabled((m_session.model() && isEnabled()) || (m_script && m_script->offers(action->objectName())));
    for (const auto& [kind, action] : m_standingStops)
        action->setChecked(std::ranges::count(snapshot().breakpoints, kind, &Breakpoint::kind) > 0);
    m_allowWrite->setChecked(snapshot().options.allowWrite);
    m_run->setIconText(snapshot().isPaused() && !snapshot().moment->stop.error ? "Continue" : "Run");
}

QList<QAction*> RunActions::actionsNamed(const QStringList& names) const
{
    QList<QAction*> actions;
    for (const QString& name : names) {
        actions << (name.isEmpty() ? new QAction(&m_window) : findChild<QAction*>(name));
        actions.back()->setSeparator(name.isEmpty());
    }
    return actions;
}

void RunActions::fillRunMenu(QMenu& menu) const
{
    menu.addActions(
        actionsNamed({"run",      "restart", "runMany", "pause",          "stop", "",         "stepInto",
                      "stepOver", "stepOut", "iterate", "runToSelection", "",     "stepBack", "reverse",
                      "goToStep", "",        "findNaN", "findInf",        "",     "reset",    "allowWrite"}));
}

void RunActions::fillInspectMenu(QMenu& menu) const
{
    menu.addActions(actionsNamed({"toggleBreakpoint", "editBreakpoint", "breakOnNaN", "breakOnInf", "deleteBreakpoints",
                                  "", "watch", "plot", "history", "origin", "", "changeValue", "fetch"}));
}

void RunActions::fillToolBar(QToolBar& toolBar) const
{
    toolBar.addActions(actionsNamed({"run", "pause", "stop", "", "stepInto", "stepOver", "stepOut", "iterate", "",
                                     "stepBack", "reverse", "", "findNaN"}));
    // As wide as its longer label, so that the other buttons stay under the pointer.
    QWidget* button = toolBar.widgetForAction(m_run);
    button->setMinimumWidth(button->sizeHint().width() + button->fontMetrics().horizontalAdvance("Continue")
                            - button->fontMetrics().horizontalAdvance("Run"));
}

QList<QAction*> RunActions::tensorActions() const
{
    return actionsNamed({"watch", "plot", "history", "changeValue"});
}

} // namespace gs
