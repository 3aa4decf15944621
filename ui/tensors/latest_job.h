#pragma once

#include "engine/tensor/error.h"

#include <QFutureWatcher>

namespace gs {

/// Runs one piece of work at a time on another thread. Of those asked for meanwhile, only the last is run.
class LatestJob : public QObject {
public:
    /// What is left to do on the window's thread.
    using Finish = std::function<void()>;

    explicit LatestJob(std::function<void(const QString&)> onError);

    /// `work` may outlive this object, so it must own what it reads. What it returns is not called once this is gone.
    void start(std::function<Finish()> work);
    /// Drops the result of the work in progress.
    void cancel();
    bool isIdle() const { return !m_isRunning; }

private:
    void launch();

    std::function<void(const QString&)> m_onError;
    std::function<Finish()> m_waiting;
    QFutureWatcher<Finish> m_watcher;
    bool m_isRunning = false;
    bool m_isCancelled = false;
};

} // namespace gs
