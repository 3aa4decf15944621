#pragma once

#include <QFutureWatcher>

namespace gs {

/// Runs one piece of work at a time on another thread. Of those asked for meanwhile, only the last is run.
class LatestJob : public QObject {
    Q_OBJECT

public:
    /// What is left to do on the window's thread.
    using Finish = std::function<void()>;
    /// It may outlive the job, so it must own what it reads. What it returns is not called once the job is gone.
    using Work = std::function<Finish()>;

    LatestJob(QObject* owner, std::function<void(const QString&)> onError);

    /// The result of the work in progress still counts, so that a drag shows something before it ends.
    void start(Work work);
    /// cancel(), then start().
    void restart(Work work);
    /// Drops the result of the work in progress.
    void cancel();
    bool isIdle() const { return !m_isRunning; }
    /// Starts a job for this work alone, which nothing later may replace.
    static void startOwn(QObject& owner, std::function<void(const QString&)> onError, Work work);
    /// Of every job that the object or anything in it owns.
    static bool areIdleIn(const QObject& owner);

signals:
    /// Also after work that was cancelled.
    void ended();

private:
    void launch();

    std::function<void(const QString&)> m_onError;
    Work m_waiting;
    QFutureWatcher<Finish> m_watcher;
    bool m_isRunning = false;
    bool m_isCancelled = false;
};

/// The message of what `work` throws, if anything.
QString failureOf(const std::function<void()>& work);

} // namespace gs
