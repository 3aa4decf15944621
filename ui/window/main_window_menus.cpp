#include "ui/base/dialogs.h"
#include "ui/editor/edit_actions.h"
#include "ui/panels/comparison_panel.h"
#include "ui/panels/inspector_panel.h"
#include "ui/panels/plot_panel.h"
#include "ui/panels/profile_panel.h"
#include "ui/script/script_pane.h"
#include "ui/session/examples.h"
#include "ui/window/appearance.h"
#include "ui/window/command_palette.h"
#include "ui/window/drops.h"
#include "ui/window/main_window.h"
#include "ui/window/run_actions.h"

namespace gs {
namespace {

QAction* addItem(QMenu& menu, const char* name, const QString& text, const QKeySequence& keys,
                 std::function<void()> act)
{
    QAction* action = menu.addAction(text, keys, &menu, std::move(act));
    action->setObjectName(name);
    return action;
}

/// A script that has not run yet has none.
void needsGraph(DebugSession& session, QAction* action)
{
    action->setEnabled(false);
    QObject::connect(&session, &DebugSession::opened, action,
                     [&session, action] { action->setEnabled(session.model() != nullptr); });
}

void listRecentFiles(QMenu& menu, Documents& documents)
{
    menu.clear();
    for (const QString& file : Documents::recentFiles())
        menu.addAction(QString(file).replace('&', "&&"), &documents, [&documents, file] { documents.openFile(file); });
    menu.setEnabled(!menu.isEmpty());
}

void showAbout(QWidget& window)
{
    QMessageBox::about(&window, "About GraphStep",
                       "<h3>GraphStep " + QCoreApplication::applicationVersion()
                           + "</h3><p>A debugger and visualizer for TensorFlow graphs.</p>"
                             "<p>Free software under the GNU General Public License, version 3.</p>");
}

} // namespace

QAction* MainWindow::forModel(QAction* action)
{
    m_modelActions << action;
    return action;
}

void MainWindow::addDataItems(QMenu& menu)
{
    const auto add = [&](const char* name, const QString& text, const QString& filter,
                         const std::function<void(const QString&)>& take) {
        const QString title = QString(text).remove('&');
        needsGraph(m_session, addItem(menu, name, text + "…", {}, [=, this] {
                       askForFile(this, title, QFileDialog::AcceptOpen, {}, filter, take);
                   }));
    };
    add("feedFile", "Fee&d a Picture, Array or Table", {},
        [this](const QString& file) { feedFile(file, {}, m_session, m_focus); });
    add("loadLabels", "Load Class La&bels", {}, [this](const QString& file) { nameClassesFrom(file, m_focus); });
    add("loadCheckpoint", "Load a Chec&kpoint", "Checkpoints (*.index *.ckpt*);;All files (*)",
        [this](const QString& file) {
            if (m_session.model()->file().path.is_absolute())
                return m_documents.reload(toPath(file));
            emit m_view->message("A checkpoint is loaded into a model that has been opened from a file.");
        });
}

void MainWindow::buildFileMenu(QMenu& menu)
{
    const auto ask = [this](const QString& title) {
        return askForFile(this, title, QFileDialog::AcceptOpen, windowFilePath().isEmpty() ? m_documents.folder() : "",
                          {},
                          [this](const QString& file) { takeDroppedFile(file, {}, m_session, m_documents, m_focus); });
    };
    addItem(menu, "newGraph", "&New Graph", QKeySequence::New,
            [this] { m_documents.whenSaved([this] { m_documents.editor().startEmpty(); }); });
    m_openFile = addItem(menu, "open", "&Open…", QKeySequence::Open, [ask] { ask("Open a Model, Project or Script"); });
    m_openFile->setIcon(themedIcon("open"));
    addItem(menu, "newScript", "New Scrip&t", {"Ctrl+T"}, [this] { script().openNew(); });
    m_openFolder = addItem(menu, "openFolder", "Open a &Folder…", {"Ctrl+Shift+O"},
                           [ask] { ask("Open a SavedModel or Log Folder")->setFileMode(QFileDialog::Directory); });
    QMenu* recent = menu.addMenu("Open &Recent");
    listRecentFiles(*recent, m_documents);
    connect(&m_documents, &Documents::recentFilesChanged, recent,
            [this, recent] { listRecentFiles(*recent, m_documents); });
    QMenu* bundled = menu.addMenu("Open an E&xample");
    for (const Example& example : examples())
        bundled->addAction(example.title, this, [this, &example] { m_documents.open({.example = &example}); });
    forModel(addItem(menu, "reload", "Re&load", {"Ctrl+R"},
                     [this] { isScriptInCharge() ? m_script->run() : m_documents.reload(); }));
    menu.addSeparator();
    addDataItems(menu);
    menu.addSeparator();
    forModel(addItem(menu, "save", "&Save Project", QKeySequence::Save, [this] { save(false); }));
    forModel(addItem(menu, "saveAs", "Save Project &As…", {"Ctrl+Shift+S"}, [this] { save(true); }));
    menu.addSeparator();
    menu.addAction(m_view->action("exportFigure"));
    needsGraph(m_session, addItem(menu, "exportPlot", "Export the &Plot…", {}, [this] {
                   static_cast<PlotPanel*>(m_docks.bringUp("Plot"))->exportPlot();
               }));
    needsGraph(m_session, addItem(menu, "exportTensor", "Save the Inspected T&ensor…", {}, [this] {
                   if (!static_cast<InspectorPanel*>(m_docks.bringUp("Inspector"))->saveTensor())
                       emit m_view->message("First select a tensor that has a value.");
               }));
    menu.addSeparator();
    forModel(addItem(menu, "close", "&Close", {"Ctrl+W"},
                     [this] { isScriptInCharge() ? m_script->whenClosed([] {}) : m_documents.close(); }));
    addItem(menu, "quit", "&Quit", {"Ctrl+Q"}, [this] { close(); });
}

void MainWindow::buildMenus(Appearance& appearance)
{
    buildFileMenu(*menuBar()->addMenu("&File"));
    m_editActions->fillMenu(*menuBar()->addMenu("&Edit"));
    QMenu& view = *menuBar()->addMenu("&View");
    m_view->fillMenu(view);
    view.addSeparator();
    appearance.fillMenu(*view.addMenu("T&heme"));
    m_runActions->fillRunMenu(*menuBar()->addMenu("&Run"));

    QMenu& inspect = *menuBar()->addMenu("&Inspect");
    m_runActions->fillInspectMenu(inspect);
    inspect.addSeparator();
    needsGraph(m_session, addItem(inspect, "profile", "P&rofile a Run", {}, [this] {
                   static_cast<ProfilePanel*>(m_docks.bringUp("Profile"))->profile();
               }));
    needsGraph(m_session, addItem(inspect, "compare", "Compare with Another &Model…", {}, [this] {
                   static_cast<ComparisonPanel*>(m_docks.bringUp("Compare"))->chooseOther();
               }));
    QMenu& panels = *menuBar()->addMenu("&Panels");
    forModel(addItem(panels, "showPicture", "The &Picture", {"Alt+G"}, [this] { m_view->setFocus(); }));
    m_docks.fillMenu(panels);

    QMenu& help = *menuBar()->addMenu("&Help");
    m_palette = addItem(help, "palette", "All &Commands…", {}, [this] { openCommandPalette(*this); });
    m_palette->setShortcuts({{"Ctrl+K"}, {"Ctrl+Shift+P"}, {"F1"}});
    m_palette->setIcon(themedIcon("search"));
    m_palette->setIconText("Commands");
    m_palette->setToolTip("Find any command by its name (Ctrl+K)");
    needsGraph(m_session, addItem(help, "consoleHelp", "Console &Help", {}, [this] {
                   m_docks.bringUp("Console")->setFocus();
                   m_session.command("help");
               }));
    addItem(help, "about", "&About GraphStep", {}, [this] { showAbout(*this); });
}

void MainWindow::buildToolBar()
{
    QToolBar* toolBar = named("Toolbar", addToolBar("Toolbar"));
    toolBar->setMovable(false);
    toolBar->setIconSize({18, 18});
    toolBar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    toolBar->setContentsMargins(4, 0, 4, 3);
    m_openFile->setIconText("Open");
    toolBar->addAction(m_openFile);
    toolBar->addSeparator();
    m_runActions->fillToolBar(*toolBar);
    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    toolBar->addWidget(gap);
    toolBar->addAction(m_editActions->action("edit"));
    QAction* figure = m_view->action("exportFigure");
    figure->setIcon(themedIcon("export"));
    figure->setIconText("Export");
    toolBar->addAction(figure);
    toolBar->addAction(m_palette);
}

} // namespace gs
