#pragma once

#include "engine/script/interpreter.h"
#include "ui/plots/plot_export.h"

#include <QFuture>
#include <QObject>

namespace gs {

/// A script's graph, with the last run that was made of it.
struct ScriptRun {
    script::ScriptGraph graph;
    std::optional<GivenRun> run;
};

/// Which of a script's runs could stop. The others go at full speed.
struct RunFilter {
    bool takesAll = false;
    std::set<std::string> titles;
    std::set<int> lines;
};

/// The window's side of a script, which runs on a thread of its own.
class ScriptRunner : public QObject {
    Q_OBJECT

public:
    explicit ScriptRunner(QObject* parent = nullptr);
    ~ScriptRunner() override;

    /// Abandons the one before.
    void start(script::Script script);
    void stop();
    /// Stops the script, which is not heard of again.
    void abandon();
    void setFilter(RunFilter filter);
    /// Ends the wait that offered() began, with the results of a finished run or the error of a failed one.
    void answer(std::variant<script::RunResult, Error> result);

    bool isRunning() const { return m_isRunning; }
    /// For an answer().
    bool isWaiting() const { return m_isWaiting; }

    /// Starts Python if need be, but runs no script.
    static QFuture<QStringList> completionNames();

signals:
    void wrote(const QString& text);
    void figureShown(const std::vector<gs::Subplot>& plots);
    /// The script waits until this run has been made in the debugger.
    void offered(const gs::ScriptRun& run);
    /// `graphs` has the one that ran last at its end.
    void finished(const gs::script::Outcome& outcome, const std::vector<gs::ScriptRun>& graphs);
    void stateChanged();

private:
    class Host;

    void flush();

    std::shared_ptr<Host> m_host;
    RunFilter m_filter;
    QFuture<void> m_running;
    bool m_isRunning = false;
    bool m_isWaiting = false;
};

} // namespace gs
