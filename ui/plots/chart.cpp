#include "ui/plots/chart.h"

#include "ui/plots/plottables.h"

#include <qcustomplot.h>

namespace gs {
namespace {

/// Every series gets the same bins, so that they can be compared.
PlotData binned(const PlotData& data)
{
    Statistics range{.min = qQNaN(), .max = qQNaN()};
    std::vector<Tensor> values;
    for (const Series& series : std::span(data.series).first(std::min(data.series.size(), mostDrawnSeries))) {
        const Statistics own = statisticsOf(values.emplace_back(Tensor::from(series.y)));
        range = {.count = std::max(range.count, own.count),
                 .min = std::fmin(range.min, own.min),
                 .max = std::fmax(range.max, own.max)};
    }
    const int bins = std::clamp(static_cast<int>(std::sqrt(range.count)), 8, mostHistogramBins);
    PlotData bars;
    for (size_t index = 0; index < values.size(); ++index)
        bars.add(plotOfHistogram(data.series[index].name, histogramOf(values[index], range, bins)));
    bars.title = data.title;
    bars.logX = data.logX;
    bars.logY = data.logY;
    return bars;
}

/// Leaves a little room around the data, in the axis's own scale.
void addMargin(QCPAxis& axis, double share)
{
    const QCPRange range = axis.range();
    const bool isLog = axis.scaleType() == QCPAxis::stLogarithmic;
    axis.scaleRange(1 + share, isLog ? std::sqrt(range.lower) * std::sqrt(range.upper) : range.center());
}

/// QCustomPlot measures bars in pixels, which goes wrong before the plot has been laid out.
void fitBars(QCustomPlot& plot)
{
    QCPRange range = plot.xAxis->range();
    for (int index = 0; index < plot.plottableCount(); ++index) {
        const auto* bars = qobject_cast<QCPBars*>(plot.plottable(index));
        if (!bars || bars->data()->isEmpty() || plot.xAxis->scaleType() != QCPAxis::stLinear)
            return;
        const QCPRange own(bars->dataMainKey(0) - bars->width() / 2,
                           bars->dataMainKey(bars->dataCount() - 1) + bars->width() / 2);
        range = index == 0 ? own : range.expanded(own);
    }
    plot.xAxis->setRange(range);
}

/// Moves the legend to the side and height at which it hides the fewest points.
void placeLegend(QCustomPlot& plot, const PlotData& data)
{
    constexpr size_t mostSamples = 200;
    const auto shareOf = [](const QCPAxis& axis, double value) {
        const QCPRange range = axis.range();
        return axis.scaleType() == QCPAxis::stLinear
            ? (value - range.lower) / range.size()
            : std::log(value / range.lower) / std::log(range.upper / range.lower);
    };
    std::array<int, 6> hidden{}; // From top to bottom on the right, and then on the left.
    for (const Series& series : std::span(data.series).first(std::min(data.series.size(), mostDrawnSeries))) {
        for (size_t point = 0; point < series.x.size(); point += series.x.size() / mostSamples + 1) {
            const double x = shareOf(*plot.xAxis, series.x[point]);
            const double y = shareOf(*plot.yAxis, series.y[point]);
            if (y > 0 && y <= 1 && std::abs(x - 0.5) > 0.1)
                ++hidden[(x < 0.5 ? 3 : 0) + std::min(static_cast<int>((1 - y) * 3), 2)];
        }
    }
    const auto best = std::ranges::min_element(hidden) - hidden.begin();
    constexpr std::array heights{Qt::AlignTop, Qt::AlignVCenter, Qt::AlignBottom};
    plot.axisRect()->insetLayout()->setInsetAlignment(0,
                                                      (best < 3 ? Qt::AlignRight : Qt::AlignLeft) | heights[best % 3]);
}

QString numberText(double value)
{
    // Most values were float32, whose shortest digits are the ones that people know.
    const auto narrow = static_cast<float>(value);
    const bool isNarrow = narrow == value && value != std::floor(value);
    return QString::fromStdString(isNarrow ? fmt::to_string(narrow) : fmt::to_string(value));
}

} // namespace

Chart::Chart(QWidget* parent)
    : QWidget(parent)
    , m_plot(new QCustomPlot(this))
    , m_marker(new QCPItemStraightLine(m_plot))
    , m_tracer(new QCPItemTracer(m_plot))
{
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_plot);
    m_plot->setAccessibleName("Plot");
    m_plot->setLocale(QLocale::c());
    m_plot->setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    m_plot->setPlottingHint(QCP::phFastPolylines);
    m_plot->axisRect()->setMarginGroup(QCP::msTop | QCP::msBottom, new QCPMarginGroup(m_plot));
    // The overlay has a buffer of its own, so these move without the curves being drawn again.
    for (QCPAbstractItem* item : std::array<QCPAbstractItem*, 2>{m_marker, m_tracer}) {
        item->setLayer("overlay");
        item->setVisible(false);
    }
    m_tracer->setStyle(QCPItemTracer::tsCircle);
    m_tracer->setSize(9);

    // In a narrow panel the usual five numbers would run together.
    connect(m_plot, &QCustomPlot::beforeReplot, this, [this] {
        constexpr int roomForTick = 110;
        m_plot->xAxis->ticker()->setTickCount(std::clamp(width() / roomForTick, 2, 5));
    });
    connect(m_plot, &QCustomPlot::mouseWheel, this, [this] { m_isZoomed = true; });
    connect(m_plot, &QCustomPlot::mouseDoubleClick, this, &Chart::fit);
    connect(m_plot, &QCustomPlot::mouseMove, this, [this](QMouseEvent* event) {
        const bool isDragging = event->buttons() & Qt::LeftButton;
        m_isZoomed = m_isZoomed || isDragging;
        hover(isDragging ? std::nullopt : pointAt(event->position()));
    });
    connect(m_plot, &QCustomPlot::mousePress, this, [this](QMouseEvent* event) { m_pressed = event->pos(); });
    connect(m_plot, &QCustomPlot::mouseRelease, this, [this](QMouseEvent* event) {
        const bool isClick = (event->pos() - m_pressed).manhattanLength() < QApplication::startDragDistance();
        if (const auto hit = pointAt(event->position()); hit && isClick && m_shown != &m_bins)
            emit pointClicked(hit->series, hit->index, m_shown->series[hit->series].x[hit->index]);
    });
}

void Chart::draw(const PlotData& data, const Theme& theme, bool keepZoom)
{
    m_bins = data.kind == PlotKind::Histogram ? binned(data) : PlotData{};
    m_shown = data.kind == PlotKind::Histogram ? &m_bins : &data;
    fillPlot(*m_plot, *m_shown, theme);
    m_marker->setPen(QPen(theme.current, 2));
    m_tracer->setPen(QPen(theme.text, 1.5));
    m_tracer->setVisible(false);
    if (keepZoom && m_isZoomed)
        m_plot->replot(QCustomPlot::rpQueuedReplot);
    else
        fit();
}

void Chart::fit()
{
    m_isZoomed = false;
    // Long series follow the axis, and need to hear only where it ends up.
    QSignalBlocker silence(m_plot->xAxis);
    // Data that is a single value is centred in whatever range the axis had.
    for (QCPAxis* axis : {m_plot->xAxis, m_plot->yAxis}) {
        axis->setRange(1, 3);
        axis->rescale();
    }
    if (auto* map = qobject_cast<QCPColorMap*>(m_plot->plottable())) {
        addMargin(*m_plot->xAxis, 1.0 / (map->data()->keySize() - 1));
        addMargin(*m_plot->yAxis, 1.0 / (map->data()->valueSize() - 1));
    } else {
        const bool standsOnZero = m_shown->kind == PlotKind::Bar && m_plot->yAxis->range().lower == 0;
        fitBars(*m_plot);
        addMargin(*m_plot->xAxis, 0.04);
        addMargin(*m_plot->yAxis, 0.1);
        if (standsOnZero)
            m_plot->yAxis->setRangeLower(0);
    }
    for (const auto& [axis, limit] : {std::pair(m_plot->xAxis, 0), std::pair(m_plot->yAxis, 2)})
        axis->setRange(m_shown->limits[limit].value_or(axis->range().lower),
                       m_shown->limits[limit + 1].value_or(axis->range().upper));
    placeLegend(*m_plot, *m_shown);
    silence.unblock();
    emit m_plot->xAxis->rangeChanged(m_plot->xAxis->range());
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

void Chart::addCaptions(const Theme& theme)
{
    const auto addRow = [&](int row, const QString& text, const QFont& font, const QColor& colour) {
        auto* caption = new QCPTextElement(m_plot, text, font);
        caption->setTextColor(colour);
        caption->setMargins({8, 8, 8, 4});
        m_plot->plotLayout()->insertRow(row);
        m_plot->plotLayout()->addElement(row, 0, caption);
    };
    QFont bold = font();
    bold.setBold(true);
    addRow(0, m_shown->title, bold, theme.text);
    if (!m_shown->note.isEmpty())
        addRow(2, m_shown->note, font(), theme.mutedText);
}

void Chart::setMarker(std::optional<double> x)
{
    m_marker->setVisible(x && m_shown != &m_bins);
    m_marker->point1->setCoords(x.value_or(0), 1);
    m_marker->point2->setCoords(x.value_or(0), 2);
    m_marker->layer()->replot();
}

void Chart::paintOn(QPaintDevice& device, std::span<const Placed> charts, double scale, bool isVector)
{
    QCPPainter painter;
    painter.begin(&device);
    painter.setMode(QCPPainter::pmVectorized, isVector);
    painter.scale(scale, scale);
    for (const auto& [chart, area] : charts) {
        painter.save();
        painter.translate(area.topLeft());
        chart->m_plot->toPainter(&painter, area.width(), area.height());
        painter.restore();
    }
}

void Chart::leaveEvent(QEvent*)
{
    hover(std::nullopt);
}

std::optional<Chart::Hit> Chart::cellAt(QPointF position) const
{
    const double row = std::round(m_plot->yAxis->pixelToCoord(position.y()));
    if (row < 0 || row >= static_cast<double>(m_shown->series.size()))
        return std::nullopt;
    const std::vector<double>& x = m_shown->series[static_cast<size_t>(row)].x;
    const double wanted = m_plot->xAxis->pixelToCoord(position.x());
    const auto nearest = std::ranges::min_element(x, {}, [&](double value) { return std::abs(value - wanted); });
    return x.empty() ? std::nullopt : std::optional(Hit{static_cast<int>(row), nearest - x.begin()});
}

std::optional<Chart::Hit> Chart::pointAt(QPointF position) const
{
    if (!m_plot->axisRect()->rect().contains(position.toPoint()))
        return std::nullopt;
    if (m_shown->kind == PlotKind::Heatmap)
        return cellAt(position);
    constexpr double reach = 40;
    // On lines and bars the pointer's height matters little: it only tells series apart.
    const double heightWeight = m_shown->kind == PlotKind::Scatter ? 1 : 0.05;
    const double left = m_plot->xAxis->pixelToCoord(position.x() - reach);
    const double right = m_plot->xAxis->pixelToCoord(position.x() + reach);
    std::optional<Hit> best;
    double bestDistance = 2 * reach;
    for (int index = 0; index < static_cast<int>(std::min(m_shown->series.size(), mostDrawnSeries)); ++index) {
        const Series& series = m_shown->series[index];
        for (qint64 point = 0; point < std::ssize(series.x); ++point) {
            if (series.x[point] < left || series.x[point] > right)
                continue;
            const double distance = std::abs(m_plot->xAxis->coordToPixel(series.x[point]) - position.x())
                + heightWeight * std::abs(m_plot->yAxis->coordToPixel(series.y[point]) - position.y());
            if (distance < bestDistance) {
                bestDistance = distance;
                best = {index, point};
            }
        }
    }
    return best;
}

void Chart::hover(std::optional<Hit> hit)
{
    QString text;
    if (hit) {
        const Series& series = m_shown->series[hit->series];
        const double x = series.x[hit->index];
        const double y = series.y[hit->index];
        m_tracer->position->setCoords(x, m_shown->kind == PlotKind::Heatmap ? hit->series : y);
        text = QString("%1 %2: %3").arg(m_shown->xLabel, numberText(x), numberText(y));
        if (m_shown->series.size() > 1)
            text.prepend((m_shown->yLabel == "row" ? "row " : "") + series.name + ", ");
    }
    m_tracer->setVisible(hit.has_value());
    m_tracer->layer()->replot();
    emit readoutChanged(text);
}

} // namespace gs
