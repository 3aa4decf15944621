#pragma once

#include "ui/panels/focus.h"
#include "ui/script/script_runner.h"
#include "ui/session/debug_session.h"

namespace gs {

class ScriptEditor;

/// Shows a script's graphs in the picture, makes its runs in the debugger, and ties nodes to lines.
/// Views and breakpoints are kept by a graph's title, so they outlast a run of the script.
class ScriptSession : public QObject {
    Q_OBJECT

public:
    ScriptSession(ScriptRunner& runner, ScriptEditor& editor, DebugSession& session, Focus& focus);

    void run(const QString& file);
    /// Lets go of the last script's graphs and settings.
    void forget();
    /// Passes the error of a failed run on to the script. False if the script is not waiting at one.
    bool passErrorOn();

    /// The picture shows one of its graphs.
    bool isShown() const;
    QStringList titles() const;
    int shownIndex() const;
    void show(int index);

signals:
    void graphsChanged();

private:
    struct Settings {
        Project project; ///< Without the breakpoints that stand for lines.
        QString view;
    };

    void open(const ScriptRun& run);
    Project projectFor(const ScriptRun& run);
    void remember();
    void updateFilter();
    void debug(const ScriptRun& run);
    void finish(const script::Outcome& outcome, const std::vector<ScriptRun>& graphs);
    void followStop(const Stop& stop);
    void followBreakpoints();
    void applyLineBreakpoints();
    std::map<std::string, int> lineBreakpoints() const;
    void selectLine(int line);
    void fillLineMenu(QMenu& menu, int line);
    /// In the editor, as the text is now.
    int lineOf(NodeRef node) const;

    ScriptRunner& m_runner;
    ScriptEditor& m_editor;
    DebugSession& m_session;
    Focus& m_focus;
    std::vector<ScriptRun> m_graphs;
    script::ScriptGraph m_shown;
    std::map<std::string, Settings> m_settings;
    std::vector<Project::SavedBreakpoint> m_everywhere; ///< Those on NaNs and infinities.
    std::vector<Project::SavedBreakpoint> m_notYetBuilt; ///< Those whose nodes the shown graph lacks.
    std::map<std::string, int> m_fromLines; ///< From a breakpoint's text to its line when it ran.
    std::set<std::string> m_present; ///< The breakpoints of the debugger's last snapshot.
    std::string m_chosenTitle;
    bool m_isStepping = false;
    int m_cursorLine = 0;
};

} // namespace gs
