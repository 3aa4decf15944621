#pragma once

#include "engine/debug/history.h"
#include "ui/panels/panel.h"
#include "ui/plots/plot_data.h"

namespace gs {

class PlotView;

/// The chosen tensor at each of its executions, as a table and a plot. A click on either goes there.
class HistoryPanel : public Panel {
public:
    HistoryPanel(DebugSession& session, Focus& focus);

private:
    void refresh() override;
    void forget() override;
    void showHint(const QString& text);
    void showHistory(const HistoryPtr& history, PlotData plot);
    void goTo(qint64 execution);

    Table* m_table;
    PlotView* m_plot;
    HistoryPtr m_history;
};

} // namespace gs
