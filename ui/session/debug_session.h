#pragma once

#include "engine/debug/console.h"
#include "engine/debug/project.h"
#include "ui/session/snapshot.h"

#include <QPointer>
#include <QThreadPool>
#include <QTimer>

#include <deque>

namespace gs {

/// The window's side of the debugger, which lives on a thread of its own. Requests are done in order, one at a time,
/// and each that changes something ends in a new snapshot. Nothing here blocks.
class DebugSession : public QObject {
    Q_OBJECT

public:
    /// Work for another thread returns what is then to be done on the window's. That is dropped if it has gone stale.
    using Reply = std::function<void()>;
    using Work = std::function<Reply(Debugger&)>;
    using Task = std::function<Reply(Debugger&, const std::atomic<bool>* interrupt)>;

    enum class Source {
        Button,
        Console,
        Timeline, ///< Has no echo, and takes the place of one that is still waiting, so that a drag does not lag.
    };

    explicit DebugSession(QObject* parent = nullptr);
    ~DebugSession() override;

    /// Gives up all work on the model before. Null opens nothing.
    void open(ModelPtr model, const Project& project = {}, std::optional<GivenRun> given = {});
    const ModelPtr& model() const { return m_model; }
    const SnapshotPtr& snapshot() const { return m_snapshot; }
    /// The debugger has been given the project that the model was opened with.
    bool isPrepared() const { return m_isPrepared; }
    /// The feeds, fetches, breakpoints and watches of the latest snapshot.
    Project project() const;

    /// Does a console command.
    void command(const QString& line, Source source = Source::Button);
    /// For what the console has no command for.
    void change(std::function<void(Debugger&)> edit, const QString& activity = "Working");
    /// Gives the variables their values before any run, once. Looking at the picture alone does not need them.
    void loadWeights();
    /// Ends the run if that changes anything.
    void changeOptions(std::function<void(RunOptions&)> edit);
    /// Long work that the user asked for, such as a profile.
    void start(QObject* receiver, const QString& activity, Task task);
    /// Asks about the timeline. It gives way to any other request, so ask again on changed().
    void ask(QObject* receiver, Work question);

    /// Drops the receiver's question, which no longer matters.
    void withdraw(QObject* receiver);
    /// Stops what is under way, and forgets the moves that wait.
    void interrupt();

    /// What the debugger is doing, for people. Empty if nothing.
    QString activity() const { return m_current ? m_current->activity : QString(); }
    /// The graph is being run, as the user asked.
    bool isRunning() const { return m_current && m_current->moves; }
    bool isIdle() const { return !m_current; }
    int64_t progress() const;

    /// For a LatestJob, whose failures are shown as the session's own are.
    std::function<void(const QString&)> reporter();

signals:
    void opened();
    void changed();
    /// After changed(), if a command moved along the timeline.
    void stopped(const gs::Stop& stop);
    void commandStarted(const QString& line);
    void answered(const gs::Answer& answer);
    void printed(const QStringList& lines);
    /// Not for a command that was typed: its answer says so.
    void failed(const QString& message);
    void activityChanged();
    /// A few times a second while the debugger works.
    void progressed();

private:
    struct Engine;
    struct Job {
        enum class Kind { Change, Task, Question };

        Kind kind = Kind::Change;
        Work work;
        QString activity;
        QPointer<QObject> receiver;
        QString echo;
        bool moves = false;
        QString resumption; ///< The command that takes it up again, once it has been paused to let others by.
    };

    Work commandWork(const QString& line, Source source);
    void reportDropped(const std::vector<std::string>& messages);
    void makeWayForButton();
    void abandonCurrent();
    void enqueue(Job job);
    void dispatch();
    void finish(const SnapshotPtr& snapshot, const Reply& reply, const QString& failure);
    void flushPrints();

    ModelPtr m_model;
    Project m_opened;
    bool m_isPrepared = false;
    bool m_hasAskedForWeights = false;
    SnapshotPtr m_snapshot = std::make_shared<Snapshot>();
    std::shared_ptr<Engine> m_engine;
    std::deque<Job> m_waiting; ///< Questions last.
    std::optional<Job> m_current;
    bool m_isCurrentStale = false;

    QTimer m_ticker;
    QThreadPool m_debuggerThread;
};

} // namespace gs
