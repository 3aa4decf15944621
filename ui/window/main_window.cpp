#include "ui/window/main_window.h"

#include "ui/canvas/navigator.h"
#include "ui/canvas/scope_tree.h"
#include "ui/editor/edit_bar.h"
#include "ui/editor/edit_panel.h"
#include "ui/panels/breakpoints_panel.h"
#include "ui/panels/comparison_panel.h"
#include "ui/panels/console_panel.h"
#include "ui/panels/feeds_panel.h"
#include "ui/panels/history_panel.h"
#include "ui/panels/inspector_panel.h"
#include "ui/panels/overview_panel.h"
#include "ui/panels/plot_panel.h"
#include "ui/panels/profile_panel.h"
#include "ui/panels/stack_panel.h"
#include "ui/panels/timeline_bar.h"
#include "ui/panels/variables_panel.h"
#include "ui/panels/watches_panel.h"
#include "ui/script/figures_view.h"
#include "ui/script/script_pane.h"
#include "ui/window/drops.h"
#include "ui/window/part_chooser.h"
#include "ui/window/picture_marks.h"
#include "ui/window/run_actions.h"
#include "ui/window/run_notices.h"
#include "ui/window/status_line.h"
#include "ui/window/welcome_page.h"

namespace gs {
namespace {

constexpr const char* geometryKey = "window/geometry";
enum Page { Welcome, Picture };

template <class Kind>
std::function<QWidget*()> maker(DebugSession& session, Focus& focus)
{
    return [&] { return new Kind(session, focus); };
}

} // namespace

MainWindow::MainWindow(DebugSession& session, Appearance& appearance)
    : m_session(session)
    , m_view(new GraphView)
    , m_focus(*m_view)
    , m_documents(session, m_focus, *this)
    , m_runActions(new RunActions(session, m_focus, *this))
    , m_editActions(new EditActions(m_documents.editor()))
    , m_docks(*this, panels())
{
    // A long export must not keep the panels waiting, however few cores there are.
    QThreadPool::globalInstance()->setMaxThreadCount(std::max(QThread::idealThreadCount(), 8));
    setWindowIcon(themedIcon("graphstep"));
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    if (!restoreGeometry(QSettings().value(geometryKey).toByteArray()))
        resize((screen()->availableSize() * 0.9).expandedTo({1366, 740}).boundedTo({1760, 1100}));
    buildMenus(appearance);
    buildToolBar();
    buildCentre();
    setStatusBar(new StatusLine(session, m_documents, *m_view));
    followScripts();
    showRunOnPicture(session, m_focus);
    raisePanelsWhenUseful();
    followEditor();
    m_docks.panel("Console"); // It listens from the start.

    connect(&m_documents, &Documents::changed, this, &MainWindow::followDocument);
    connect(&m_documents, &Documents::modelOpened, m_view, qOverload<>(&QWidget::setFocus));
    connect(m_view, &GraphView::filesDropped, this, [this](const QStringList& files, NodeRef node) {
        for (const QString& file : files)
            takeDroppedFile(file, node, m_session, m_documents, m_focus);
    });
    connect(&session, &DebugSession::answered, this, [this](const Answer& answer) {
        if (answer.quits)
            close();
    });
    followDocument();
}

MainWindow::~MainWindow()
{
    // The child widgets refer to members, so they must go first.
    m_session.disconnect();
    m_runActions->setScript(m_script = nullptr);
    m_docks.clear();
    delete statusBar();
    delete m_runActions;
    delete m_editActions;
    delete takeCentralWidget();
}

std::vector<Docks::Entry> MainWindow::panels()
{
    using enum Docks::Place;
    return {
        {"Feeds", LeftTop, maker<FeedsPanel>(m_session, m_focus)},
        {"Scopes", LeftTop, [this] { return named("Scopes", new ScopeTree(*m_view)); }},
        {"Stack", LeftBottom, maker<StackPanel>(m_session, m_focus)},
        {"Watches", LeftBottom, maker<WatchesPanel>(m_session, m_focus)},
        {"Breakpoints", LeftBottom, maker<BreakpointsPanel>(m_session, m_focus)},
        {"Overview", Right, maker<OverviewPanel>(m_session, m_focus)},
        {"Inspector", Right, [this] { return new InspectorPanel(m_session, m_focus, m_runActions->tensorActions()); }},
        {"Console", Bottom, [this] { return new ConsolePanel(m_session); }},
        {"Plot", Bottom, maker<PlotPanel>(m_session, m_focus), true},
        {"History", Bottom, maker<HistoryPanel>(m_session, m_focus), true},
        {"Variables", Bottom, maker<VariablesPanel>(m_session, m_focus)},
        {"Script", LeftTop, [this] { return buildScriptPane(); }},
        {"Figures", Bottom, [] { return new FiguresView; }, true},
        {"Profile", Bottom, maker<ProfilePanel>(m_session, m_focus), true},
        {"Compare", Bottom, maker<ComparisonPanel>(m_session, m_focus), true},
        {"Edit", Right, [this] { return new EditPanel(m_documents.editor()); }},
    };
}

void MainWindow::buildCentre()
{
    auto* picture = new QWidget;
    QVBoxLayout* parts = columnIn(picture);
    parts->addWidget(new PartChooser(m_session, m_documents, m_focus));
    parts->addWidget(new RunNotices(m_session, m_focus));
    parts->addWidget(new EditBar(m_documents.editor(), *m_editActions));
    parts->addWidget(m_view, 1);
    parts->addWidget(new TimelineBar(m_session, m_focus));
    m_pages = new QStackedWidget;
    m_pages->addWidget(new WelcomePage(m_documents, *m_openFile, *m_openFolder));
    m_pages->addWidget(picture);
    m_notice = new NoticeBar("File notice");
    setCentralWidget(new QWidget);
    QVBoxLayout* column = columnIn(centralWidget());
    column->addWidget(m_notice);
    column->addWidget(m_pages, 1);

    connect(&m_documents, &Documents::noticed, m_notice, &NoticeBar::post);
    // A failure is out of date once the feeds or fetches are others.
    const auto failure = std::make_shared<std::pair<QString, std::weak_ptr<const RunSetup>>>();
    connect(&m_session, &DebugSession::failed, m_notice, [this, failure](const QString& message) {
        m_notice->post({Notice::Kind::Error, message});
        *failure = {m_notice->text(), m_session.snapshot()->setup};
    });
    connect(&m_session, &DebugSession::changed, m_notice, [this, failure] {
        if (m_notice->text() == failure->first && m_session.snapshot()->setup != failure->second.lock())
            m_notice->hide();
    });
    connect(&m_session, &DebugSession::stopped, m_notice, [this] { m_notice->dismissUnlessOffering(); });
}

void MainWindow::raisePanelsWhenUseful()
{
    connect(&m_session, &DebugSession::opened, this, [this] { m_docks.raise(sidePanel("Overview")); });
    connect(&m_focus, &Focus::selectionChanged, this, [this] {
        if (m_focus.node() || !m_view->selection().isEmpty())
            m_docks.raise(sidePanel("Inspector"));
    });
    connect(&m_focus, &Focus::plotRequested, this, [this] { m_docks.bringUp("Plot"); });
    connect(&m_focus, &Focus::historyRequested, this, [this] { m_docks.bringUp("History"); });
    connect(&m_session, &DebugSession::commandStarted, this, [this](const QString& line) {
        if (line.startsWith("watch "))
            m_docks.bringUp("Watches");
    });
    connect(&m_session, &DebugSession::stopped, this, [this](const Stop& stop) {
        if (stop.reason != StopReason::Finished)
            return;
        // A quick run ends before the picture has brought back what was selected.
        m_view->whenLaidOut([this, setup = m_session.snapshot()->setup, isRepeated = stop.runCount > 1] {
            const auto result =
                std::ranges::find_if(setup->outputs, [](const auto& output) { return bool(output.tensor); });
            if (!m_focus.node() && m_view->selection().isEmpty() && result != setup->outputs.end())
                m_focus.select(result->tensor);
            if (isRepeated)
                m_docks.raise("Plot");
        });
    });
}

void MainWindow::followDocument()
{
    const bool isOpen = m_session.model() != nullptr;
    const Page page = isOpen || m_documents.isLoading() || isScriptInCharge() ? Picture : Welcome;
    if (m_pages->currentIndex() != page) {
        m_pages->setCurrentIndex(page);
        m_view->viewport()->setFocus();
    }
    m_docks.setAvailable(page == Picture);
    for (QAction* action : m_modelActions)
        action->setEnabled(isOpen || isScriptInCharge());
    const QString title = isScriptInCharge() ? m_script->title() : m_documents.title();
    setWindowTitle(title.isEmpty() ? "GraphStep[*]" : title + "[*] – GraphStep");
    setWindowFilePath(m_documents.file());
    setWindowModified(m_documents.isModified() || (m_script && m_script->file().isModified()));
}

bool MainWindow::isWorking() const
{
    return m_documents.isLoading() || !m_session.isIdle() || m_view->navigator().isBusy()
        || !LatestJob::areIdleIn(*this) || (m_script && !m_script->isSettled());
}

void MainWindow::keyPressEvent(QKeyEvent* event)
{
    if (event->matches(QKeySequence::Cancel) && m_view->isVisible())
        m_view->setFocus();
    else
        QMainWindow::keyPressEvent(event);
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (m_script && m_script->file().isModified()) {
        event->ignore();
        m_script->whenClosed([this] { QTimer::singleShot(0, this, &QWidget::close); });
        return;
    }
    if (m_documents.isModified() && !m_mayClose) {
        event->ignore();
        m_documents.whenSaved([this] {
            m_mayClose = true;
            close();
        });
        return;
    }
    m_documents.rememberSettings();
    m_documents.cancel();
    m_session.interrupt();
    QSettings().setValue(geometryKey, saveGeometry());
    m_docks.saveArrangement();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile))
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event)
{
    for (const QUrl& url : event->mimeData()->urls()) {
        if (url.isLocalFile())
            takeDroppedFile(url.toLocalFile(), {}, m_session, m_documents, m_focus);
    }
    event->acceptProposedAction();
}

} // namespace gs
