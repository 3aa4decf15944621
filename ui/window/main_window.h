#pragma once

#include "ui/window/docks.h"
#include "ui/window/documents.h"

class QStackedWidget;

namespace gs {

class Appearance;
class EditActions;
class RunActions;
class ScriptPane;

/// Puts the picture, the panels and the menus together.
class MainWindow : public QMainWindow {
public:
    /// Both must outlive it.
    MainWindow(DebugSession& session, Appearance& appearance);
    ~MainWindow() override;

    Documents& documents() { return m_documents; }
    GraphView& view() const { return *m_view; }
    /// Built on first use.
    ScriptPane& script();
    /// Brings back the text of a script that a crash left unsaved.
    void recoverScript();
    /// Something is being opened, run, laid out or computed for a panel.
    bool isWorking() const;
    /// Nothing is at work or in motion.
    bool isSettled() const { return !isWorking() && m_view->isSettled(); }

private:
    std::vector<Docks::Entry> panels();
    QWidget* buildScriptPane();
    void followScripts();
    void putScriptAway();
    bool isScriptInCharge() const;
    void save(bool asksForName);
    void buildCentre();
    void addDataItems(QMenu& menu);
    void buildFileMenu(QMenu& menu);
    void buildMenus(Appearance& appearance);
    void buildToolBar();
    void raisePanelsWhenUseful();
    void followDocument();
    void followEditor();
    /// While the graph is being edited and not run, the Edit panel stays in front.
    QString sidePanel(const QString& usual) const;
    /// An action that is enabled only while a model or a script is open.
    QAction* forModel(QAction* action);

    void keyPressEvent(QKeyEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

    DebugSession& m_session;
    GraphView* m_view;
    Focus m_focus;
    Documents m_documents;
    RunActions* m_runActions;
    EditActions* m_editActions;
    Docks m_docks;
    QStackedWidget* m_pages = nullptr;
    NoticeBar* m_notice = nullptr;
    ScriptPane* m_script = nullptr;
    QAction* m_openFile = nullptr;
    QAction* m_openFolder = nullptr;
    QAction* m_palette = nullptr;
    QList<QAction*> m_modelActions;
    bool m_mayClose = false;
};

} // namespace gs
