#include "ui/script/script_session.h"

#include "ui/script/script_editor.h"
#include "ui/script/script_lines.h"
#include "ui/session/text.h"

namespace gs {
namespace {

bool fits(const Graph& graph, const std::string& breakpoint)
{
    try {
        parseBreakpoint(graph, breakpoint);
        return true;
    } catch (const Error&) {
        return false;
    }
}

/// Running it once more would print, write or call Python again.
bool reachesOutside(const Graph& graph)
{
    static const std::set<std::string_view> ops = {"Print",       "PrintV2", "PyFunc",   "PyFuncStateless",
                                                   "EagerPyFunc", "SaveV2",  "WriteFile"};
    bool does = false;
    graph.forEachNode([&](NodeRef node) { does = does || ops.contains(node->op); });
    return does;
}

} // namespace

ScriptSession::ScriptSession(ScriptRunner& runner, ScriptEditor& editor, DebugSession& session, Focus& focus)
    : m_runner(runner)
    , m_editor(editor)
    , m_session(session)
    , m_focus(focus)
{
    connect(&runner, &ScriptRunner::offered, this, &ScriptSession::debug);
    connect(&runner, &ScriptRunner::finished, this, &ScriptSession::finish);
    connect(&session, &DebugSession::stopped, this, &ScriptSession::followStop);
    connect(&session, &DebugSession::changed, this, &ScriptSession::followBreakpoints);
    connect(&session, &DebugSession::commandStarted, this, [this](const QString& line) {
        static const QRegularExpression step("^(step|next|finish|start|s|n)\\b");
        m_isStepping = m_runner.isWaiting() && step.match(line).hasMatch();
        updateFilter();
    });
    connect(&focus, &Focus::selectionChanged, this,
            [this] { m_editor.markLine(ScriptEditor::Selected, lineOf(m_focus.node())); });
    connect(&editor, &ScriptEditor::breakpointsChanged, this, &ScriptSession::applyLineBreakpoints);
    connect(&editor, &ScriptEditor::cursorPositionChanged, this, [this](int line) {
        if (std::exchange(m_cursorLine, line + 1) != line + 1)
            selectLine(line + 1);
    });
    connect(&editor, &ScriptEditor::menuAboutToShow, this,
            [this](QMenu* menu, int line) { fillLineMenu(*menu, line); });
}

void ScriptSession::run(const QString& file)
{
    remember();
    m_session.interrupt();
    m_isStepping = false;
    m_graphs.clear();
    m_editor.pinLines();
    m_editor.showError(0, {});
    m_editor.markLine(ScriptEditor::Current, 0);
    updateFilter();
    m_runner.start({file.toStdString(), m_editor.text().toStdString()});
}

void ScriptSession::forget()
{
    m_runner.abandon();
    m_graphs.clear();
    m_shown = {};
    m_settings.clear();
    m_everywhere.clear();
    m_chosenTitle.clear();
    m_editor.markLine(ScriptEditor::Current, 0);
    emit graphsChanged();
}

bool ScriptSession::isShown() const
{
    return m_shown.snapshot && m_shown.snapshot->model == m_session.model();
}

QStringList ScriptSession::titles() const
{
    QStringList all;
    for (const ScriptRun& run : m_graphs)
        all << qt(run.graph.title);
    return all;
}

int ScriptSession::shownIndex() const
{
    return static_cast<int>(titles().lastIndexOf(qt(m_shown.title)));
}

void ScriptSession::show(int index)
{
    const ScriptRun& run = m_graphs.at(index);
    m_chosenTitle = run.graph.title;
    open(run);
    // The script's own run kept no values, so it is made once more for the picture and the panels.
    if (run.run && !reachesOutside(run.graph.snapshot->model->graph()))
        m_session.command(QString("goto %1").arg(std::numeric_limits<int64_t>::max() / 2),
                          DebugSession::Source::Timeline);
}

void ScriptSession::remember()
{
    if (!isShown())
        return;
    Settings& settings = m_settings[m_shown.title];
    settings.project = m_session.project();
    if (m_focus.view().hasPicture())
        settings.view = m_focus.view().saveState();
    auto breakpoints = std::exchange(settings.project.breakpoints, m_notYetBuilt);
    m_everywhere.clear();
    for (Project::SavedBreakpoint& saved : breakpoints) {
        if (!m_fromLines.contains(saved.text))
            (saved.text == "nan" || saved.text == "inf" ? m_everywhere : settings.project.breakpoints).push_back(saved);
    }
}

void ScriptSession::updateFilter()
{
    const auto isArmed = [](const auto& all) { return std::ranges::any_of(all, &Project::SavedBreakpoint::isEnabled); };
    RunFilter filter{.takesAll = m_isStepping || isArmed(m_everywhere)};
    for (const auto& [title, settings] : m_settings) {
        if (isArmed(settings.project.breakpoints))
            filter.titles.insert(title);
    }
    for (const int line : m_editor.markedLines(ScriptEditor::Breakpoint))
        filter.lines.insert(m_editor.lineWhenRun(line));
    filter.lines.erase(0);
    m_runner.setFilter(std::move(filter));
}

std::map<std::string, int> ScriptSession::lineBreakpoints() const
{
    std::map<std::string, int> texts;
    for (const int marked : m_editor.markedLines(ScriptEditor::Breakpoint)) {
        const int line = m_editor.lineWhenRun(marked);
        for (const NodeRef node : resultsOfLine(*m_shown.snapshot, line))
            texts.emplace(quotedName(node.path()), line);
    }
    return texts;
}

Project ScriptSession::projectFor(const ScriptRun& run)
{
    const Project& saved = m_settings[run.graph.title].project;
    Project project{.breakpoints = m_everywhere, .ignored = saved.ignored, .watches = saved.watches};
    m_notYetBuilt.clear();
    m_present.clear();
    m_fromLines = lineBreakpoints();
    for (const Project::SavedBreakpoint& breakpoint : saved.breakpoints) {
        (fits(run.graph.snapshot->model->graph(), breakpoint.text) ? project.breakpoints : m_notYetBuilt)
            .push_back(breakpoint);
        m_fromLines.erase(breakpoint.text);
    }
    for (const auto& entry : m_fromLines)
        project.breakpoints.push_back({entry.first});
    if (run.run) {
        std::ranges::transform(run.run->request.fetches, std::back_inserter(project.run.fetches), &Fetch::name);
        std::ranges::transform(run.run->request.targets, std::back_inserter(project.run.fetches), &NodeRef::path);
    } else {
        std::ranges::transform(run.graph.snapshot->model->summary().initializers, std::back_inserter(project.run.inits),
                               &NodeRef::path);
    }
    return project;
}

void ScriptSession::open(const ScriptRun& run)
{
    remember();
    const ModelPtr before = m_session.model(); // The picture and the panels let go of its nodes below.
    m_shown = run.graph;
    const ModelPtr& model = m_shown.snapshot->model;
    if (model != before) {
        m_focus.clear();
        m_focus.view().setModel(model, m_settings[m_shown.title].view);
    }
    m_session.open(model, projectFor(run), run.run);
    emit graphsChanged();
}

void ScriptSession::debug(const ScriptRun& run)
{
    m_graphs = {run};
    open(run);
    m_session.command(m_isStepping ? "step" : "run", DebugSession::Source::Timeline);
}

void ScriptSession::followStop(const Stop& stop)
{
    if (!m_runner.isWaiting() || stop.reason != StopReason::Finished)
        return;
    const Moment& moment = *m_session.snapshot()->moment;
    try {
        m_runner.answer(script::RunResult{resultsOf(*moment.plan, moment.state), moment.state.resources});
    } catch (const Error& error) {
        m_runner.answer(error);
    }
}

bool ScriptSession::passErrorOn()
{
    const Snapshot& snapshot = *m_session.snapshot();
    if (!m_runner.isWaiting() || !snapshot.hasRun() || !snapshot.moment->stop.error)
        return false;
    m_runner.answer(*snapshot.moment->stop.error);
    return true;
}

void ScriptSession::finish(const script::Outcome& outcome, const std::vector<ScriptRun>& graphs)
{
    m_graphs = graphs;
    m_editor.showError(m_editor.lineNow(outcome.line), qt(outcome.error));
    if (graphs.empty()) {
        emit graphsChanged();
        return;
    }
    const std::string chosen = m_chosenTitle;
    const int index = static_cast<int>(titles().lastIndexOf(qt(chosen)));
    const int shown = index < 0 ? static_cast<int>(graphs.size()) - 1 : index;
    // A run that the user stopped may have no end.
    outcome.status == script::stoppedStatus ? open(graphs[shown]) : show(shown);
    m_chosenTitle = chosen;
}

void ScriptSession::followBreakpoints()
{
    const Snapshot& snapshot = *m_session.snapshot();
    m_editor.markLine(ScriptEditor::Current, snapshot.isPaused() ? lineOf(snapshot.moment->stop.node) : 0);
    if (!isShown() || !m_session.isPrepared())
        return;
    // A line's mark goes with a breakpoint of its own that has been deleted elsewhere.
    std::set<std::string> present;
    std::ranges::transform(snapshot.breakpoints, std::inserter(present, present.end()), &Breakpoint::text);
    const std::set<std::string> before = std::exchange(m_present, present);
    for (const auto& [text, line] : std::map(m_fromLines)) {
        if (!before.contains(text) || present.contains(text))
            continue;
        m_fromLines.erase(text);
        if (m_editor.markedLines(ScriptEditor::Breakpoint).contains(m_editor.lineNow(line)))
            m_editor.toggleBreakpoint(m_editor.lineNow(line));
    }
    remember();
    updateFilter();
}

void ScriptSession::applyLineBreakpoints()
{
    updateFilter();
    if (!isShown())
        return;
    const auto wanted = lineBreakpoints();
    const auto before = m_fromLines;
    m_fromLines.insert(wanted.begin(), wanted.end());
    m_session.change([wanted, before](Debugger& debugger) {
        for (const Breakpoint& old : std::vector(debugger.breakpoints())) {
            if (before.contains(old.text) && !wanted.contains(old.text))
                debugger.removeBreakpoint(old.id);
        }
        for (const auto& entry : wanted) {
            if (std::ranges::count(debugger.breakpoints(), entry.first, &Breakpoint::text) == 0)
                debugger.addBreakpoint(entry.first);
        }
    });
}

int ScriptSession::lineOf(NodeRef node) const
{
    const bool isOurs = node && isShown() && &node.site->graph == &m_session.model()->graph();
    return isOurs ? m_editor.lineNow(m_shown.snapshot->lineOf(node)) : 0;
}

void ScriptSession::selectLine(int line)
{
    const int ran = m_editor.lineWhenRun(line);
    const auto hasLine = [ran](const ScriptRun& run) { return !nodesOfLine(*run.graph.snapshot, ran).empty(); };
    if (!isShown())
        return;
    if (!hasLine({m_shown}) && !m_runner.isRunning() && !m_session.snapshot()->isPaused()) {
        if (const auto other = std::ranges::find_if(m_graphs, hasLine); other != m_graphs.end())
            show(static_cast<int>(other - m_graphs.begin()));
    }
    std::vector<NodeRef> nodes = resultsOfLine(*m_shown.snapshot, ran);
    if (nodes.empty())
        nodes = nodesOfLine(*m_shown.snapshot, ran);
    if (!nodes.empty())
        m_focus.select(nodes.back());
}

void ScriptSession::fillLineMenu(QMenu& menu, int line)
{
    constexpr size_t mostNodes = 30;
    QAction* first = menu.actions().value(0);
    auto* made = new QMenu("&Nodes of This Line", &menu);
    for (const NodeRef node :
         isShown() ? nodesOfLine(*m_shown.snapshot, m_editor.lineWhenRun(line)) : std::vector<NodeRef>()) {
        if (made->actions().size() < mostNodes) {
            made->addAction(qt(node.path()), this, [this, node, graph = m_shown.snapshot] {
                if (isShown() && graph == m_shown.snapshot)
                    m_focus.select(node);
            });
        }
    }
    made->setEnabled(!made->isEmpty());
    menu.insertMenu(first, made);
    menu.insertSeparator(first);
}

} // namespace gs
