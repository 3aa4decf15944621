#include "ui/base/latest_job.h"

#include <QtConcurrentRun>

namespace gs {

LatestJob::LatestJob(QObject* owner, std::function<void(const QString&)> onError)
    : QObject(owner)
    , m_onError(std::move(onError))
{
    connect(&m_watcher, &QFutureWatcherBase::finished, this, [this] {
        const Finish finish = m_watcher.future().takeResult();
        const bool isWanted = !m_isCancelled;
        m_isRunning = false;
        if (m_waiting)
            launch();
        if (isWanted)
            finish();
        emit ended();
    });
}

void LatestJob::start(Work work)
{
    m_waiting = std::move(work);
    if (!m_isRunning)
        launch();
}

void LatestJob::restart(Work work)
{
    cancel();
    start(std::move(work));
}

void LatestJob::cancel()
{
    m_waiting = nullptr;
    m_isCancelled = true;
}

void LatestJob::startOwn(QObject& owner, std::function<void(const QString&)> onError, Work work)
{
    auto* job = new LatestJob(&owner, std::move(onError));
    connect(job, &LatestJob::ended, job, &QObject::deleteLater);
    job->start(std::move(work));
}

bool LatestJob::areIdleIn(const QObject& owner)
{
    return std::ranges::all_of(owner.findChildren<LatestJob*>(), &LatestJob::isIdle);
}

void LatestJob::launch()
{
    m_isRunning = true;
    m_isCancelled = false;
    m_watcher.setFuture(QtConcurrent::run([work = std::exchange(m_waiting, nullptr), onError = m_onError] {
        Finish finish;
        const QString failure = failureOf([&] { finish = work(); });
        return finish ? finish : [=] { onError(failure); };
    }));
}

QString failureOf(const std::function<void()>& work)
{
    try {
        work();
        return {};
    } catch (const std::bad_alloc&) {
        return "There is not enough memory for that.";
    } catch (const std::exception& error) {
        return error.what();
    }
}

} // namespace gs
