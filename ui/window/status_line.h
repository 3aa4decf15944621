#pragma once

#include <QStatusBar>
#include <QTimer>

class QProgressBar;
class QToolButton;

namespace gs {

class DebugSession;
class Documents;
class GraphView;
class Label;

/// Where the run stands, what the model is, and any long work with its Cancel button.
class StatusLine : public QStatusBar {
public:
    StatusLine(DebugSession& session, Documents& documents, GraphView& view);

private:
    QString activity() const;
    void showState();
    void followActivity();
    void showActivity(bool isShown);
    void cancel();

    DebugSession& m_session;
    Documents& m_documents;
    GraphView& m_view;
    Label* m_state;
    Label* m_activity;
    QProgressBar* m_progress;
    QToolButton* m_cancel;
    Label* m_facts;
    bool m_isLayingOut = false;
    QTimer m_delay; ///< Work that is soon done is not shown, so nothing flickers.
};

} // namespace gs
