#pragma once

#include "ui/base/latest_job.h"
#include "ui/panels/focus.h"
#include "ui/panels/parts/notice_bar.h"
#include "ui/session/debug_session.h"

namespace gs {

/// Explains what a run has found (a failure, a NaN and its origin, a doubtful broadcast), and offers the next step.
class RunNotices : public NoticeBar {
public:
    RunNotices(DebugSession& session, Focus& focus);

private:
    void explain(const Stop& stop);
    void explainFailure(const Stop& stop);
    void offerOtherFetches(Notice notice, NodeRef blocked);
    void explainBadElement(const Stop& stop);
    void explainOrigin(const std::vector<OriginLink>& chain);
    void checkResults();
    void clear();
    Notice::Button commandButton(const QString& text, const QStringList& commands) const;

    DebugSession& m_session;
    Focus& m_focus;
    QString m_lastCommand;
    bool m_showsChain = false;
    LatestJob m_checking{this, m_session.reporter()};
};

} // namespace gs
