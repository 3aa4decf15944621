#pragma once

#include <functional>

namespace gs {

/// Thrown out of a load that is no longer wanted. It is no Error, so nothing on the way takes it for a bad file.
struct LoadCancelled { };

/// While it lives, this thread's loading and analysing of models asks `isCancelled` at every node and block read.
class CancellableLoad {
public:
    explicit CancellableLoad(std::function<bool()> isCancelled);
    ~CancellableLoad();
    CancellableLoad(const CancellableLoad&) = delete;
    CancellableLoad& operator=(const CancellableLoad&) = delete;

    /// Throws LoadCancelled if this thread's load has been cancelled.
    static void check();

private:
    std::function<bool()> m_isCancelled;
    const CancellableLoad* m_outer;
};

} // namespace gs
