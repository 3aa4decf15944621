#include "ui/panels/history_plot.h"

#include "ui/session/text.h"

namespace gs {

TimeAxis timeAxisOf(const History& history)
{
    TimeAxis axis{history.loopDepth == 0 ? "run" : "iteration"};
    for (size_t i = 0; i < history.size(); ++i)
        axis.positions.push_back(history.loopDepth == 0 ? history.runs[i] : history.iterations(i).back());
    if (std::ranges::adjacent_find(axis.positions, std::greater_equal{}) != axis.positions.end()) {
        axis.label = "execution";
        std::iota(axis.positions.begin(), axis.positions.end(), 0);
    }
    return axis;
}

PlotData plotHistory(const History& history, const TimeAxis& axis, size_t count)
{
    constexpr int64_t fewElements = 8;
    const QString name = tailName(history.tensor) + (history.slice.empty() ? "" : '[' + qt(history.slice) + ']');
    if (count == 0)
        return {};
    const auto first = [count](const std::vector<double>& values) {
        return std::vector(values.begin(), values.begin() + count);
    };
    const std::vector<double> x = first(axis.positions);
    const int64_t elements = history.values.empty() ? 0 : history.values.front().size();
    if (history.values.size() >= count && elements > 1 && elements <= fewElements
        && isNumeric(history.values.front().dtype()))
        return plotOverTime(name, std::span(history.values).first(count), axis.label, x);

    PlotData plot{.title = name, .xLabel = axis.label, .series = {{name, x, first(history.means)}}};
    if (elements != 1) {
        plot.series.front().name = "mean";
        plot.yLabel = tailName(history.tensor).section('/', -1);
        plot.series.push_back({"min", x, first(history.minima)});
        plot.series.push_back({"max", x, first(history.maxima)});
    }
    return plot;
}

} // namespace gs
