#pragma once

#include "ui/panels/panel.h"
#include "ui/plots/plot_data.h"

class QComboBox;

namespace gs {

class PlotView;

/// The chosen tensor, and any that are kept beside it, against the index, time or another tensor. It follows the run.
class PlotPanel : public Panel {
public:
    PlotPanel(DebugSession& session, Focus& focus);

    /// Asks for a file once the plot is up to date, and saves it.
    void exportPlot();

private:
    enum Against { Automatic, Index, Time, FirstTensor };

    void refresh() override;
    void forget() override;
    std::vector<TensorRef> plotted() const;
    void offerAxes(TensorRef plotted);
    void plotOverTime(const std::vector<TensorRef>& tensors);
    void plotValues(const std::vector<TensorRef>& tensors, TensorRef x);
    void present(PlotData plot, const QString& hint);

    Label* m_title;
    QComboBox* m_against;
    QToolButton* m_keep;
    QToolButton* m_clear;
    PlotView* m_plot;
    bool m_isExportWanted = false;
    std::vector<TensorRef> m_kept;
    std::vector<TensorRef> m_axes; ///< The choices from FirstTensor on.
};

} // namespace gs
