#pragma once

#include "ui/base/controls.h"
#include "ui/base/latest_job.h"
#include "ui/panels/focus.h"
#include "ui/panels/parts/table.h"
#include "ui/session/debug_session.h"
#include "ui/session/text.h"

namespace gs {

/// Shows something of the latest snapshot. While hidden it does no work, and it catches up when shown.
class Panel : public QWidget {
    Q_OBJECT

public:
    Panel(DebugSession& session, Focus& focus);

protected:
    virtual void refresh() = 0;
    /// Another model has been opened: drop every node of the last, even while hidden.
    virtual void forget() { }
    void invalidate();
    /// Work on immutable values, which need not wait for the debugger. Its result is dropped by invalidate().
    void compute(LatestJob::Work work) { m_computing.restart(std::move(work)); }
    void showEvent(QShowEvent* event) override;

    DebugSession& session() const { return m_session; }
    Focus& focus() const { return m_focus; }
    const Snapshot& snapshot() const { return *m_session.snapshot(); }

private:
    DebugSession& m_session;
    Focus& m_focus;
    bool m_isStale = true;
    LatestJob m_computing{this, m_session.reporter()};
};

} // namespace gs
