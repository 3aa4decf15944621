#include "ui/panels/history_panel.h"

#include "ui/base/disposal.h"
#include "ui/plots/plot_view.h"

namespace gs {
namespace {

constexpr const char* noChoice = "Select a node to see its value at every iteration. That works after the run, too.";

Row historyRow(const History& history, size_t execution, bool isCurrent)
{
    QStringList when;
    if (history.loopDepth == 0 || history.runs.back() > 0)
        when << "run " + QString::number(history.runs[execution]);
    if (history.loopDepth > 0)
        when << iterationsText(history.iterations(execution));
    const bool isWhole = execution < history.values.size() && history.values[execution].size() <= 8;
    const double low = history.minima[execution];
    const double high = history.maxima[execution];
    Cell value{isWhole           ? briefText(history.values[execution])
                   : low == high ? QString::number(low, 'g', 9)
                                 : QString("%1 to %2").arg(low, 0, 'g', 4).arg(high, 0, 'g', 4)};
    if (isFloat(history.tensor.dtype()) && !std::isfinite(history.means[execution])
        && !(isWhole && history.values[execution].size() == 0))
        value.tint = &Theme::error;
    value.isMarked = isCurrent;
    return {{.text = when.join(": "), .tint = &Theme::mutedText, .isMarked = isCurrent}, value};
}

} // namespace

HistoryPanel::HistoryPanel(DebugSession& session, Focus& focus)
    : Panel(session, focus)
    , m_table(new Table("History", {"Iteration", "Value"}, 1))
    , m_plot(named("History plot", new PlotView))
{
    auto* splitter = new QSplitter;
    splitter->addWidget(m_table);
    splitter->addWidget(m_plot);
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({240, 480});
    columnIn(this)->addWidget(splitter);
    showHint(noChoice);
    connect(&focus, &Focus::tensorChanged, this, &HistoryPanel::invalidate);
    connect(m_table, &Table::rowChosen, this, &HistoryPanel::goTo);
    connect(m_plot, &PlotView::pointClicked, this, [this](int, qint64 index) { goTo(index); });
}

void HistoryPanel::goTo(qint64 execution)
{
    if (m_history && execution >= 0 && execution < qint64(m_history->size()))
        session().command(QString("goto %1").arg(m_history->steps[execution]), DebugSession::Source::Timeline);
}

void HistoryPanel::refresh()
{
    const TensorRef tensor = focus().tensor();
    if (!tensor || !snapshot().hasRun()) {
        return showHint(tensor ? "Run (F5) to see " + shortName(tensor) + " at every iteration." : noChoice);
    }
    session().ask(this, [this, tensor](Debugger& debugger) -> DebugSession::Reply {
        try {
            const HistoryPtr history = disposable(debugger.history(tensor.path()));
            return [this, history, plot = plotOfHistory(tailName(tensor), *history, history->size())]() mutable {
                showHistory(history, std::move(plot));
            };
        } catch (const Error& error) {
            return [this, text = qt(error.what())] { showHint(text); };
        }
    });
}

void HistoryPanel::forget()
{
    showHint(noChoice);
}

void HistoryPanel::showHint(const QString& text)
{
    m_history = nullptr;
    m_table->setRows({});
    m_table->hide();
    m_plot->setHint(text);
    m_plot->setData({});
}

void HistoryPanel::showHistory(const HistoryPtr& history, PlotData plot)
{
    if (history->size() == 0)
        return showHint(shortName(history->tensor) + " has not been computed so far.");
    const int current = static_cast<int>(history->countAt(snapshot().moment->stop.step)) - 1;
    m_table->show();
    m_table->setRows(history->size(),
                     [history, current](int row) { return historyRow(*history, row, row == current); });
    m_table->setCurrentRow(current);
    m_history = history;
    m_plot->setData(std::move(plot));
    m_plot->setMarker(current >= 0 && snapshot().isPaused() ? std::optional(m_plot->data().series.front().x[current])
                                                            : std::nullopt);
}

} // namespace gs
