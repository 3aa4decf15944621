#pragma once

#include "ui/base/icons.h"
#include "ui/panels/focus.h"
#include "ui/session/debug_session.h"

class QToolBar;

namespace gs {

class ScriptPane;

/// The actions that run the graph or act on the selection. Each gives the session a console command.
class RunActions : public QObject {
public:
    RunActions(DebugSession& session, Focus& focus, QWidget& window);

    /// Run, Restart, Stop and Toggle Breakpoint act on the script where it is their turn.
    void setScript(ScriptPane* script);
    void fillRunMenu(QMenu& menu) const;
    void fillInspectMenu(QMenu& menu) const;
    void fillToolBar(QToolBar& toolBar) const;
    /// Those that act on Focus::inspected(), for the inspector's buttons.
    QList<QAction*> tensorActions() const;

private:
    using Condition = std::function<bool()>;
    struct Look {
        const char* name;
        QString text;
        QString shortText;
        QString keys;
        QString icon;
        Tint tint = &Theme::text;
    };

    QAction* add(const Look& look, Condition isEnabled, std::function<void()> act);
    void addMoves();
    void addSearches();
    void addBreakpointActions();
    void addTensorActions();
    /// An empty name is a separator.
    QList<QAction*> actionsNamed(const QStringList& names) const;
    void update();
    void move(const QString& command);
    void step(const QString& command);
    QString selectedName() const;
    /// The ids of the breakpoints that are set on exactly that node or scope.
    std::vector<int> breakpointsOn(NodeRef node, const QString& name) const;
    void toggleBreakpoint(NodeRef node, const QString& name);
    const Snapshot& snapshot() const { return *m_session.snapshot(); }

    DebugSession& m_session;
    Focus& m_focus;
    QWidget& m_window;
    std::vector<std::pair<QAction*, Condition>> m_conditions;
    QAction* m_run = nullptr;
    ScriptPane* m_script = nullptr;
    QAction* m_allowWrite = nullptr;
    std::map<Breakpoint::Kind, QAction*> m_standingStops;
};

} // namespace gs
