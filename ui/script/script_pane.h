#pragma once

#include "ui/panels/parts/notice_bar.h"
#include "ui/script/script_file.h"
#include "ui/script/script_session.h"

class QComboBox;
class QPlainTextEdit;

namespace gs {

/// A script as a panel: its text, its output and the choice among its graphs.
class ScriptPane : public QWidget {
    Q_OBJECT

public:
    /// Closes the model that is open, if the user agrees, and then goes on.
    using ModelCloser = std::function<void(std::function<void()>)>;

    ScriptPane(DebugSession& session, Focus& focus, ModelCloser closeModel);
    ~ScriptPane() override;

    // These ask before losing unsaved text. None runs the script.
    void openFile(const QString& path);
    void openNew();
    /// Shows the source of the model that has just been opened, unless that would lose text.
    void accompany(const QString& name, const QString& source);
    void whenClosed(const std::function<void()>& goOn);
    void recoverUnsaved(const QString& copy);

    void run();
    /// What F5 does for a script. False if it is the debugger's turn.
    bool runOrGoOn();
    void stop();
    /// F9, while the editor has the focus.
    bool toggleBreakpoint();
    /// For -ex: `break LINE` and `run` act on the script, and others wait until it has paused or ended.
    void command(const QString& line);

    /// The script, not a model from a file, has the picture and the Run button.
    bool isInCharge() const;
    /// The window's action of that name has something to do for the script.
    bool offers(const QString& action) const;
    bool isRunning() const { return m_runner.isRunning(); }
    bool isEditing() const;
    bool isSettled() const;
    ScriptFile& file() { return m_file; }
    QString title() const;

signals:
    void changed();
    void tookCharge();
    void noticed(const gs::Notice& notice);
    /// The script begins, and its earlier figures are stale.
    void started();
    void figureShown(const std::vector<gs::Subplot>& plots);

private:
    void buildLayout();
    void refresh();
    void reset(bool takesCharge);
    void write(const QString& text);
    void report(const script::Outcome& outcome);
    void doCommands();

    DebugSession& m_session;
    ModelCloser m_closeModel;
    ScriptEditor* m_editor;
    ScriptFile m_file;
    ScriptRunner m_runner;
    ScriptSession m_debugging;
    Label* m_title;
    Label* m_status;
    QComboBox* m_graphs;
    QToolButton* m_stop;
    QPlainTextEdit* m_output;
    QStringList m_commands;
    bool m_wantsPicture = false;
};

} // namespace gs
