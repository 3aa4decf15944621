#include "ui/plots/plottables.h"

#include "ui/plots/colour_scale.h"
#include "ui/plots/thinning.h"

#include <qcustomplot.h>

namespace gs {
namespace {

/// Above these, dots crowd a line, and smooth strokes get slow.
constexpr size_t mostDottedPoints = 60;
constexpr size_t mostSmoothPoints = 2000;

/// What an axis cannot show becomes a gap.
double drawable(double value, bool isLog)
{
    constexpr double largest = 1e249;
    return std::abs(value) < largest && (!isLog || value > 0) ? value : qQNaN();
}

/// It crosses the plot's height so often that a wide stroke would be a blot, and take seconds to fill.
bool isJagged(const std::vector<double>& y)
{
    constexpr double mostCrossings = 12;
    double low = qQNaN();
    double high = qQNaN();
    double travel = 0;
    for (size_t point = 0; point < y.size(); ++point) {
        low = std::fmin(low, y[point]);
        high = std::fmax(high, y[point]);
        travel += point > 0 ? std::fmax(std::abs(y[point] - y[point - 1]), 0) : 0;
    }
    return travel > mostCrossings * (high - low);
}

/// A width of 0 is one pixel of the device, which Qt draws hundreds of times faster.
QPen penFor(const Series& series, const QColor& colour)
{
    return {colour,
            series.x.size() <= mostDottedPoints || (series.x.size() <= mostSmoothPoints && !isJagged(series.y)) ? 1.8
                                                                                                                : 0};
}

template <class Point>
QVector<Point> pointsOf(const Series& series, const PlotData& data, double shift = 0)
{
    QVector<Point> points;
    points.reserve(std::ssize(series.x));
    for (size_t index = 0; index < series.x.size(); ++index) {
        const double x = drawable(series.x[index], data.logX);
        const double y = drawable(series.y[index], data.logY);
        if (std::isnan(x) || (std::isnan(y) && data.kind != PlotKind::Line))
            continue;
        if constexpr (std::is_same_v<Point, QCPCurveData>)
            points.emplace_back(static_cast<double>(index), x, y);
        else
            points.emplace_back(x + shift, y);
    }
    return points;
}

/// Gives the graph only as many points as can be told apart, anew whenever the axis moves.
void followZoom(QCPGraph& graph, const Series& series, const PlotData& data)
{
    const auto thin = [&graph, &series, &data](const QCPRange& range) {
        graph.data()->set(pointsOf<QCPGraphData>(thinned(series, range.lower, range.upper), data), true);
    };
    thin(graph.keyAxis()->range());
    QObject::connect(graph.keyAxis(), qOverload<const QCPRange&>(&QCPAxis::rangeChanged), &graph, thin);
}

QCPAbstractPlottable* addGraph(QCustomPlot& plot, const Series& series, const PlotData& data, const QColor& colour,
                               bool isSorted)
{
    QCPGraph* graph = plot.addGraph();
    if (isSorted && series.x.size() > mostDrawnPoints)
        followZoom(*graph, series, data);
    else
        graph->data()->set(pointsOf<QCPGraphData>(series, data), isSorted);
    const bool isSparse = series.x.size() <= mostSmoothPoints;
    graph->setPen(penFor(series, colour));
    graph->setAntialiased(isSparse);
    graph->setAntialiasedScatters(isSparse);
    graph->setLineStyle(data.kind == PlotKind::Line      ? QCPGraph::lsLine
                            : data.kind == PlotKind::Bar ? QCPGraph::lsImpulse
                                                         : QCPGraph::lsNone);
    if (data.kind == PlotKind::Scatter || series.x.size() <= mostDottedPoints)
        graph->setScatterStyle(isSparse ? QCPScatterStyle(QCPScatterStyle::ssDisc, 4)
                                        : QCPScatterStyle(QCPScatterStyle::ssPlus, 2));
    return graph;
}

/// A line whose x goes back and forth is joined in the order of its points.
QCPAbstractPlottable* addCurve(QCustomPlot& plot, const Series& series, const PlotData& data, const QColor& colour)
{
    auto* curve = new QCPCurve(plot.xAxis, plot.yAxis);
    curve->data()->set(pointsOf<QCPCurveData>(series, data), true);
    curve->setPen(penFor(series, colour));
    return curve;
}

double narrowestGap(std::vector<double> x)
{
    std::erase_if(x, [](double value) { return !std::isfinite(value); });
    std::ranges::sort(x);
    double gap = qInf();
    for (size_t index = 1; index < x.size(); ++index)
        gap = x[index] > x[index - 1] ? std::min(gap, x[index] - x[index - 1]) : gap;
    return std::isfinite(gap) ? gap : 1;
}

QCPAbstractPlottable* addBars(QCustomPlot& plot, const PlotData& data, int index, const QColor& colour)
{
    const Series& series = data.series[index];
    const auto count = static_cast<double>(std::min(data.series.size(), mostDrawnSeries));
    const double width = narrowestGap(series.x) * (data.isSummary ? 0.92 : 0.76) / count;
    auto* bars = new QCPBars(plot.xAxis, plot.yAxis);
    bars->data()->set(pointsOf<QCPBarsData>(series, data, (index - (count - 1) / 2) * width));
    bars->setWidth(width);
    bars->setPen(Qt::NoPen);
    bars->setBrush(colour);
    bars->setAntialiased(true);
    if (bool found = false; data.logY)
        bars->setBaseValue(bars->data()->valueRange(found).lower / 2);
    return bars;
}

QCPAbstractPlottable* addStyled(QCustomPlot& plot, const Series& series, const PlotData& data, const QColor& usual)
{
    const SeriesStyle& style = *series.style;
    QColor colour = style.colour.isValid() ? style.colour : usual;
    colour.setAlphaF(static_cast<float>(style.opacity));
    if (style.barWidth > 0) {
        auto* bars = new QCPBars(plot.xAxis, plot.yAxis);
        bars->data()->set(pointsOf<QCPBarsData>(series, data));
        bars->setWidth(style.barWidth);
        bars->setPen(Qt::NoPen);
        bars->setBrush(colour);
        return bars;
    }
    auto* curve = static_cast<QCPCurve*>(addCurve(plot, series, data, colour));
    curve->setPen(QPen(colour, curve->pen().widthF(), style.line));
    if (style.hasDots)
        curve->setScatterStyle({QCPScatterStyle::ssCircle, QPen(colour), colour, 5});
    return curve;
}

void addPicture(QCustomPlot& plot, const QImage& picture)
{
    auto* item = new QCPItemPixmap(&plot);
    item->setObjectName("picture");
    item->setPixmap(QPixmap::fromImage(picture));
    item->setScaled(true, Qt::IgnoreAspectRatio, Qt::FastTransformation);
    item->topLeft->setCoords(-0.5, -0.5);
    item->bottomRight->setCoords(picture.width() - 0.5, picture.height() - 0.5);
    plot.yAxis->setRangeReversed(true);
}

void addSeries(QCustomPlot& plot, const PlotData& data, int index, const QColor& colour)
{
    const Series& series = data.series[index];
    const bool isSorted = std::ranges::is_sorted(series.x);
    QCPAbstractPlottable* plottable = nullptr;
    if (series.style)
        plottable = addStyled(plot, series, data, colour);
    else if (data.kind == PlotKind::Bar && series.x.size() <= mostSmoothPoints / 4)
        plottable = addBars(plot, data, index, colour);
    else if (data.kind == PlotKind::Line && !isSorted)
        plottable = addCurve(plot, series, data, colour);
    else
        plottable = addGraph(plot, series, data, colour, isSorted);
    plottable->setName(series.name);
    if (series.name.isEmpty())
        plottable->removeFromLegend();
}

void styleAxis(QCPAxis& axis, const Theme& theme)
{
    axis.setBasePen(theme.border);
    axis.setTickPen(theme.border);
    axis.setSubTicks(false);
    axis.setTickLength(0, 3);
    axis.setTickLabelColor(theme.mutedText);
    axis.setLabelColor(theme.mutedText);
    axis.setTickLabelFont(axis.parentPlot()->font());
    axis.setLabelFont(axis.parentPlot()->font());
    axis.setNumberFormat("gbc");
    axis.setNumberPrecision(8);
    axis.grid()->setPen(mix(theme.surface, theme.border, 0.45));
    axis.grid()->setZeroLinePen(theme.border);
}

void setUpAxis(QCPAxis& axis, const QString& label, bool isLog, bool isWhole, const Theme& theme)
{
    styleAxis(axis, theme);
    axis.setLabel(label);
    axis.setRangeReversed(false);
    axis.setScaleType(isLog ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    if (isLog) {
        axis.setTicker(QSharedPointer<QCPAxisTickerLog>::create());
    } else if (isWhole) {
        const auto ticker = QSharedPointer<QCPAxisTickerFixed>::create();
        ticker->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
        axis.setTicker(ticker);
    } else {
        axis.setTicker(QSharedPointer<QCPAxisTicker>::create());
    }
}

void labelRows(QCPAxis& axis, const std::vector<Series>& rows)
{
    constexpr size_t mostLabels = 10;
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (size_t row = 0; row < rows.size(); row += (rows.size() + mostLabels - 1) / mostLabels) {
        const QString& name = rows[row].name;
        ticker->addTick(static_cast<double>(row), name.mid(std::max<qsizetype>(name.lastIndexOf('['), 0)));
    }
    axis.setTicker(ticker);
    axis.setRangeReversed(true);
}

void addColourBar(QCustomPlot& plot, QCPColorMap& map, const ColourScale& scale, const Theme& theme)
{
    constexpr int stops = 16;
    QCPColorGradient gradient;
    for (int stop = 0; stop <= stops; ++stop)
        gradient.setColorStopAt(1.0 * stop / stops, scale.along(1.0 * stop / stops));
    gradient.setNanHandling(QCPColorGradient::nhTransparent);
    auto* bar = new QCPColorScale(&plot);
    plot.plotLayout()->addElement(0, 1, bar);
    bar->setBarWidth(10);
    bar->setRangeDrag(false);
    bar->setRangeZoom(false);
    bar->setMarginGroup(QCP::msTop | QCP::msBottom, plot.axisRect()->marginGroup(QCP::msTop));
    for (QCPAxis* axis : bar->axis()->axisRect()->axes())
        styleAxis(*axis, theme);
    map.setColorScale(bar);
    map.setGradient(gradient);
    map.setDataRange({scale.low(), scale.high() > scale.low() ? scale.high() : scale.low() + 1});
}

/// Cells lie at equal steps between the first and the last x of the longest row.
void addHeatmap(QCustomPlot& plot, const PlotData& data, const Theme& theme)
{
    const std::vector<double>& x =
        std::ranges::max_element(data.series, {}, [](const Series& row) { return row.x.size(); })->x;
    const int rows = static_cast<int>(data.series.size());
    const int columns = static_cast<int>(x.size());
    if (columns == 0)
        return;
    // A lone row or column would get no width, so it is drawn as two halves.
    auto* map = new QCPColorMap(plot.xAxis, plot.yAxis);
    map->data()->setSize(std::max(columns, 2), std::max(rows, 2));
    map->data()->setRange(columns > 1 ? QCPRange(x.front(), x.back()) : QCPRange(x[0] - 0.25, x[0] + 0.25),
                          rows > 1 ? QCPRange(0, rows - 1) : QCPRange(-0.25, 0.25));
    double low = qQNaN();
    double high = qQNaN();
    for (int row = 0; row < map->data()->valueSize(); ++row) {
        const std::vector<double>& y = data.series[row % rows].y;
        for (int column = 0; column < map->data()->keySize(); ++column) {
            const size_t at = x.front() > x.back() ? columns - 1 - column : column % columns;
            const double value = at < y.size() ? drawable(y[at], false) : qQNaN();
            map->data()->setCell(column, row, value);
            if (!std::isnan(value)) {
                low = low < value ? low : value;
                high = high > value ? high : value;
            }
        }
    }
    map->setInterpolate(false);
    addColourBar(plot, *map, ColourScale(theme, low, high), theme);
    labelRows(*plot.yAxis, data.series);
}

void styleLegend(QCPLegend& legend, const Theme& theme)
{
    QColor veil = theme.surface;
    veil.setAlpha(215);
    legend.setBrush(veil);
    legend.setBorderPen(theme.border);
    legend.setTextColor(theme.text);
    legend.setFont(legend.parentPlot()->font());
    legend.setIconSize(16, 10);
    legend.setRowSpacing(0);
}

bool isWhole(double number)
{
    return number == std::floor(number);
}

} // namespace

void fillPlot(QCustomPlot& plot, const PlotData& data, const Theme& theme)
{
    plot.clearPlottables();
    if (auto* picture = plot.findChild<QCPItemPixmap*>("picture"))
        plot.removeItem(picture);
    if (plot.plotLayout()->hasElement(0, 1)) {
        plot.plotLayout()->remove(plot.plotLayout()->element(0, 1));
        plot.plotLayout()->simplify();
    }
    const bool isHeatmap = data.kind == PlotKind::Heatmap;
    const bool hasWholeX = std::ranges::all_of(data.series, [](const Series& series) {
        return std::ranges::all_of(std::span(series.x).first(std::min(series.x.size(), mostDrawnPoints)), isWhole);
    });
    plot.setBackground(theme.palette().base());
    setUpAxis(*plot.xAxis, data.xLabel, data.logX && !isHeatmap, hasWholeX, theme);
    setUpAxis(*plot.yAxis, isHeatmap && data.yLabel == "value" ? "" : data.yLabel, data.logY && !isHeatmap, false,
              theme);
    styleLegend(*plot.legend, theme);
    plot.legend->setVisible(data.hasLegend.value_or(!isHeatmap && data.series.size() > 1
                                                    && data.series.size() <= theme.seriesColours.size()));
    if (!data.xTicks.isEmpty()) {
        const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
        ticker->setTicks(data.xTicks);
        plot.xAxis->setTicker(ticker);
    }
    if (!data.picture.isNull())
        addPicture(plot, data.picture);
    if (isHeatmap && !data.isEmpty())
        return addHeatmap(plot, data, theme);
    for (int index = 0; index < static_cast<int>(std::min(data.series.size(), mostDrawnSeries)); ++index)
        addSeries(plot, data, index, theme.series(index));
}

} // namespace gs
