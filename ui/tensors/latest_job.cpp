#include "ui/tensors/latest_job.h"

#include <QtConcurrentRun>

namespace gs {

LatestJob::LatestJob(std::function<void(const QString&)> onError)
    : m_onError(std::move(onError))
{
    connect(&m_watcher, &QFutureWatcherBase::finished, this, [this] {
        const Finish finish = m_watcher.future().takeResult();
        const bool isWanted = !m_isCancelled;
        m_isRunning = false;
        if (m_waiting)
            launch();
        // A result that is a little behind is still shown, or dragging a slider would show nothing until it stops.
        if (isWanted)
            finish();
    });
}

void LatestJob::start(std::function<Finish()> work)
{
    m_waiting = std::move(work);
    if (!m_isRunning)
        launch();
}

void LatestJob::cancel()
{
    m_waiting = nullptr;
    m_isCancelled = true;
}

void LatestJob::launch()
{
    m_isRunning = true;
    m_isCancelled = false;
    m_watcher.setFuture(QtConcurrent::run([work = std::exchange(m_waiting, nullptr), onError = m_onError]() -> Finish {
        QString message = "There is no memory left for this. Take a smaller slice.";
        try {
            return work();
        } catch (const std::bad_alloc&) {
        } catch (const std::exception& error) {
            message = error.what();
        }
        return [=] { onError(message); };
    }));
}

} // namespace gs
