// Qt is not built with ThreadSanitizer, and its locks are futexes, so the sanitizer cannot see it hand work from one
// thread to another. These stand in front of Qt's functions that do, and declare just the order that each promises.

#ifdef GRAPHSTEP_THREAD_SANITIZER

#include <cstdarg>
#include <dlfcn.h>
#include <pthread.h>
#include <sanitizer/tsan_interface.h>
#include <sched.h>

namespace {

template <class Function>
Function* qtsOwn(const char* symbol)
{
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, symbol));
}

/// A task begins after it was started, and ends before its pool is done.
class AnnouncedTask : public QRunnable {
public:
    AnnouncedTask(QThreadPool* pool, std::function<void()> work)
        : m_pool(pool)
        , m_work(std::move(work))
    {
        __tsan_release(this);
    }

    void run() override
    {
        __tsan_acquire(this);
        std::exchange(m_work, {})();
        __tsan_release(m_pool);
    }

private:
    QThreadPool* m_pool;
    std::function<void()> m_work;
};

/// A queued call begins after it was asked for.
[[maybe_unused]] const bool hearsCalls =
    QInternal::registerCallback(QInternal::EventNotifyCallback, [](void** details) {
        if (static_cast<QEvent*>(details[1])->type() == QEvent::MetaCall)
            __tsan_acquire(details[0]);
        return false;
    });

} // namespace

bool QMetaObject::invokeMethodImpl(QObject* receiver, QtPrivate::QSlotObjectBase* call, Qt::ConnectionType type,
                                   void* result)
{
    static const auto invoke = qtsOwn<bool(QObject*, QtPrivate::QSlotObjectBase*, Qt::ConnectionType, void*)>(
        "_ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv");
    __tsan_release(receiver);
    return invoke(receiver, call, type, result);
}

void QThreadPool::start(std::function<void()> work, int priority)
{
    static const auto start = qtsOwn<void(QThreadPool*, QRunnable*, int)>("_ZN11QThreadPool5startEP9QRunnablei");
    start(this, new AnnouncedTask(this, std::move(work)), priority);
}

void QThreadPool::start(QRunnable* task, int priority)
{
    const auto run = [task] {
        const std::unique_ptr<QRunnable> owned(task->autoDelete() ? task : nullptr);
        task->run();
    };
    start(run, priority);
}

bool QThreadPool::waitForDone(int milliseconds)
{
    static const auto wait = qtsOwn<bool(QThreadPool*, int)>("_ZN11QThreadPool11waitForDoneEi");
    const bool isDone = wait(this, milliseconds);
    __tsan_acquire(this);
    return isDone;
}

/// Whoever lets go of a future last frees its result, after all the others have let go.
bool QFutureInterfaceBase::derefT() const noexcept
{
    static const auto letGo = qtsOwn<bool(const QFutureInterfaceBase*)>("_ZNK20QFutureInterfaceBase6derefTEv");
    __tsan_release(d);
    const bool isStillHeld = letGo(this);
    if (!isStillHeld)
        __tsan_acquire(d);
    return isStillHeld;
}

/// A cancelled load throws through std::call_once, which the sanitizer's own pthread_once does not survive.
extern "C" int pthread_once(pthread_once_t* flag, void (*work)())
{
    static const auto once = reinterpret_cast<decltype(&pthread_once)>(dlsym(RTLD_NEXT, "pthread_once"));
    thread_local std::pair<pthread_once_t*, void (*)()> asked;
    asked = {flag, work};
    const int result = once(flag, [] {
        const auto own = asked; // The work may ask again.
        own.second();
        __tsan_release(own.first);
    });
    __tsan_acquire(flag);
    return result;
}

extern "C" int __interceptor_clone(int (*)(void*), void*, int, void*, pid_t*, void*, pid_t*);

/// QProcess starts a child in this process's memory, which the sanitizer would take for a fork and so damage.
extern "C" int clone(int (*child)(void*), void* stack, int flags, void* argument, ...) noexcept
{
    va_list rest;
    va_start(rest, argument);
    pid_t* const descriptor = va_arg(rest, pid_t*);
    va_end(rest);
    return __interceptor_clone(child, stack, flags & ~(CLONE_VM | CLONE_VFORK), argument, descriptor, nullptr, nullptr);
}

#endif
