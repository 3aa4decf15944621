#include "ui/panels/plot_panel.h"

#include "ui/panels/values.h"
#include "ui/plots/plot_data.h"
#include "ui/plots/plot_view.h"

#include <ranges>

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

/// The tensors that this one is computed from and that may have its size, the furthest upstream first.
std::vector<TensorRef> likelyAxes(const Model& model, TensorRef plotted)
{
    constexpr size_t mostVisited = 300;
    constexpr size_t mostAxes = 20;
    std::vector<TensorRef> upstream = {plotted};
    for (size_t next = 0; next < upstream.size() && upstream.size() < mostVisited; ++next) {
        const NodeRef node = upstream[next].node;
        for (const Port input : std::span(node->inputs).first(std::min(node->inputs.size(), mostAxes)))
            addOnce(upstream, node.site->tensor(input));
    }
    std::vector<TensorRef> axes;
    for (const TensorRef tensor : upstream | std::views::drop(1) | std::views::reverse) {
        const bool isDefault = std::ranges::any_of(tensor.node.site->body.uses[tensor.node.index], [&](const Use& use) {
            return tensor.node.site->node(use.node)->op == "PlaceholderWithDefault";
        });
        if (isNumeric(tensor.dtype()) && !isDefault && axes.size() < mostAxes
            && model.shapes().shape(tensor).isCompatibleWith(model.shapes().shape(plotted)))
            axes.push_back(tensor);
    }
    return axes;
}

/// Rising floats along one axis, as a range is.
bool looksLikeAxis(const Tensor& x, const Tensor& y)
{
    constexpr int64_t fewestPoints = 10;
    if (!x.hasValue() || !y.hasValue() || !isFloat(x.dtype()) || x.rank() != 1 || x.shape() != y.shape()
        || x.size() < fewestPoints)
        return false;
    const auto rises = [&](int64_t i) { return x.toDouble(i - 1) < x.toDouble(i); };
    return std::ranges::all_of(std::views::iota(int64_t{1}, x.size()), rises);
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
    m_isExportWanted = true;
    invalidate();
}

void PlotPanel::forget()
{
    m_kept.clear();
    m_axes.clear();
    m_against->setCurrentIndex(Automatic);
    m_against->model()->removeRows(FirstTensor, m_against->count() - FirstTensor);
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

void PlotPanel::offerAxes(TensorRef plotted)
{
    const int against = m_against->currentIndex();
    const TensorRef chosen = against >= FirstTensor ? m_axes[against - FirstTensor] : TensorRef{};
    std::vector<TensorRef> axes;
    addOnce(axes, chosen);
    for (const TensorRef tensor : plotted ? likelyAxes(*session().model(), plotted) : std::vector<TensorRef>{})
        addOnce(axes, tensor);
    for (const TensorRef tensor : m_kept)
        addOnce(axes, tensor);
    if (std::exchange(m_axes, axes) == axes)
        return;
    m_against->model()->removeRows(FirstTensor, m_against->count() - FirstTensor);
    for (const TensorRef tensor : m_axes)
        m_against->addItem(tailName(tensor));
    m_against->setCurrentIndex(std::min<int>(against, FirstTensor));
}

void PlotPanel::refresh()
{
    session().loadWeights();
    std::vector<TensorRef> tensors = plotted();
    offerAxes(tensors.empty() ? TensorRef{} : tensors.back());
    const int against = m_against->currentIndex();
    const TensorRef x = against >= FirstTensor ? m_axes[against - FirstTensor] : TensorRef{};
    if (tensors.size() > 1)
        std::erase(tensors, x);
    QStringList names;
    std::ranges::transform(tensors, std::back_inserter(names), tailName);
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
            const QString slice = history->slice.empty() ? "" : '[' + qt(history->slice) + ']';
            PlotData part =
                plotOfHistory(tailName(history->tensor) + slice, *history, history->countAt(debugger.stop().step));
            if (plot.isEmpty() || plot.xLabel == part.xLabel)
                addTo(plot, std::move(part));
        }
        return [this, plot = std::move(plot)]() mutable { present(std::move(plot), "Not computed yet in this run."); };
    });
}

void PlotPanel::plotValues(const std::vector<TensorRef>& tensors, TensorRef x)
{
    const TensorRef guess = m_against->currentIndex() == Automatic && !m_axes.empty() ? m_axes.front() : TensorRef{};
    compute([this, tensors, x, guess, moment = snapshot().moment]() mutable {
        if (guess && looksLikeAxis(moment->observe(guess).value, moment->observe(tensors.back()).value))
            x = guess;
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
                    addTo(plot, plotAgainstIndex(tailName(tensor), value));
                else if (value.hasValue() && positions.hasValue())
                    addTo(plot, plotAgainst(tailName(tensor), value, tailName(x), positions));
            } catch (const Error& error) {
                hint = qt(error.what());
            }
        }
        return [this, plot = std::move(plot), hint]() mutable { present(std::move(plot), hint); };
    });
}

void PlotPanel::present(PlotData plot, const QString& hint)
{
    m_plot->setHint(hint);
    m_plot->setData(std::move(plot));
    if (std::exchange(m_isExportWanted, false))
        m_plot->saveAs();
}

} // namespace gs
