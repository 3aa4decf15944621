#include "ui/panels/plot_panel.h"

#include "ui/panels/history_plot.h"
#include "ui/panels/values.h"
#include "ui/plots/plot_view.h"

namespace gs {
namespace {

void addOnce(std::vector<TensorRef>& tensors, TensorRef tensor)
{
    if (tensor && std::ranges::count(tensors, tensor) == 0)
        tensors.push_back(tensor);
}

void addTo(PlotData& plot, PlotData part)
{
    if (plot.isEmpty())
        plot = std::move(part);
    else if (!part.isEmpty())
        plot.add(std::move(part));
}

/// A number that changes from iteration to iteration, or from run to run, says more over time than on its own.
bool suitsTime(const Moment& moment, TensorRef tensor)
{
    if (!hasValuePerIteration(tensor) && moment.stop.runCount <= 1)
        return false;
    const int64_t size = moment.model->shapes().shape(tensor).size();
    if (size != unknownDim)
        return size <= 4;
    const Tensor value = moment.observe(tensor).value;
    return !value.hasValue() || value.size() <= 4;
}

} // namespace

PlotPanel::PlotPanel(DebugSession& session, Focus& focus)
    : Panel(session, focus)
    , m_title(named("Plotted", new Label({}, &Theme::text, Label::Bold)))
    , m_against(named("Plot against", new QComboBox))
    , m_keep(textButton("pin", "Keep",
                        [this] {
                            m_kept = plotted();
                            invalidate();
                        }))
    , m_clear(textButton("close", "Clear",
                         [this] {
                             m_kept.clear();
                             invalidate();
                         }))
    , m_plot(named("Plot", new PlotView))
{
    m_keep->setToolTip("Keep this series while you select other tensors");
    m_against->addItems({"what suits it", "its index", "the iteration or run"});
    m_against->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_against->setMinimumContentsLength(12);
    auto* side = new QWidget;
    side->setFixedWidth(170);
    QVBoxLayout* choices = columnIn(side, 8, 4);
    choices->addWidget(m_title);
    choices->addWidget(new Label("against", &Theme::mutedText));
    choices->addWidget(m_against);
    choices->addLayout(rowOf({m_keep, m_clear, nullptr}));
    choices->addStretch();
    columnIn(this)->addLayout(rowOf({side, m_plot}));
    connect(&focus, &Focus::tensorChanged, this, &PlotPanel::invalidate);
    connect(m_against, &QComboBox::activated, this, &PlotPanel::invalidate);
}

void PlotPanel::exportPlot()
{
    m_plot->saveAs();
}

void PlotPanel::forget()
{
    m_kept.clear();
    m_axes.clear();
    m_against->setCurrentIndex(Automatic);
    while (m_against->count() > FirstTensor)
        m_against->removeItem(FirstTensor);
    m_plot->setData({});
}

std::vector<TensorRef> PlotPanel::plotted() const
{
    std::vector<TensorRef> tensors = m_kept;
    addOnce(tensors, focus().tensor());
    for (const RunSetup::Output& output : snapshot().setup->outputs) {
        if (tensors.empty())
            addOnce(tensors, output.tensor);
    }
    return tensors;
}

void PlotPanel::offerAxes()
{
    constexpr size_t mostAxes = 40;
    const size_t offered = m_axes.size();
    const auto offer = [this](TensorRef tensor) {
        if (tensor && isNumeric(tensor.dtype()) && m_axes.size() < mostAxes)
            addOnce(m_axes, tensor);
    };
    for (const RunSetup::Input& input : snapshot().setup->inputs)
        offer(input.tensor);
    for (const RunSetup::Output& output : snapshot().setup->outputs)
        offer(output.tensor);
    std::ranges::for_each(m_kept, offer);
    for (const TensorRef tensor : std::span(m_axes).subspan(offered))
        m_against->addItem(shortName(tensor));
}

void PlotPanel::refresh()
{
    offerAxes();
    std::vector<TensorRef> tensors = plotted();
    const int against = m_against->currentIndex();
    const TensorRef x = against >= FirstTensor ? m_axes[against - FirstTensor] : TensorRef{};
    if (tensors.size() > 1)
        std::erase(tensors, x);
    QStringList names;
    std::ranges::transform(tensors, std::back_inserter(names), shortName);
    m_title->setText(names.isEmpty() ? "Nothing" : names.join(", "));
    m_keep->setEnabled(tensors.size() > m_kept.size());
    m_clear->setEnabled(!m_kept.empty());
    if (tensors.empty())
        present({}, "Select a node to plot its values.");
    else if (snapshot().hasRun()
             && (against == Time || (against == Automatic && suitsTime(*snapshot().moment, tensors.back()))))
        plotOverTime(tensors);
    else
        plotValues(tensors, x);
}

void PlotPanel::plotOverTime(const std::vector<TensorRef>& tensors)
{
    session().ask(this, [this, tensors](Debugger& debugger) {
        std::vector<std::string> names;
        std::ranges::transform(tensors, std::back_inserter(names), &TensorRef::path);
        if (debugger.stop().runCount > 1)
            names.insert(names.end(), debugger.watches().begin(), debugger.watches().end());
        PlotData plot;
        std::set<std::pair<TensorRef, std::string>> seen;
        for (const std::string& name : names) {
            const HistoryPtr history = historyIfAny(debugger, name);
            if (!history || !seen.emplace(history->tensor, history->slice).second)
                continue;
            const TimeAxis axis = timeAxisOf(*history);
            if (plot.isEmpty() || plot.xLabel == axis.label)
                addTo(plot, plotHistory(*history, axis, history->countAt(debugger.stop().step)));
        }
        return [this, plot] { present(plot, "Not computed yet in this run."); };
    });
}

void PlotPanel::plotValues(const std::vector<TensorRef>& tensors, TensorRef x)
{
    session().compute(this, [this, tensors, x, moment = snapshot().moment] {
        PlotData plot;
        QString hint;
        const auto valueOf = [&](TensorRef tensor) {
            const Observation observation = observeOrWeight(*moment, tensor);
            if (!observation.value.hasValue()) {
                hint = moment->hasRun() ? shortName(tensor) + " is " + briefText(observation) + '.'
                                        : "Run (F5) to plot " + shortName(tensor) + '.';
            }
            return observation.value;
        };
        const Tensor positions = x ? valueOf(x) : Tensor();
        for (const TensorRef tensor : tensors) {
            try {
                if (const Tensor value = valueOf(tensor); value.hasValue() && !x)
                    addTo(plot, plotAgainstIndex(shortName(tensor), value));
                else if (value.hasValue() && positions.hasValue())
                    addTo(plot, plotAgainst(shortName(tensor), value, shortName(x), positions));
            } catch (const Error& error) {
                hint = qt(error.what());
            }
        }
        return [this, plot, hint] { present(plot, hint); };
    });
}

void PlotPanel::present(const PlotData& plot, const QString& hint)
{
    m_plot->setHint(hint);
    m_plot->setData(plot);
}

} // namespace gs
