#pragma once

#include "ui/panels/panel.h"

class QTextBrowser;

namespace gs {

/// The model at a glance: inputs, outputs, parameters, ops and trouble. Each name leads to its node.
class OverviewPanel : public Panel {
public:
    OverviewPanel(DebugSession& session, Focus& focus);

private:
    void refresh() override;
    void forget() override;
    void changeEvent(QEvent* event) override;

    QTextBrowser* m_page;
    bool m_isWritten = false;
    std::vector<NodeRef> m_links;
    LatestJob m_writing{this, session().reporter()}; ///< Not given up when the run moves.
};

} // namespace gs
