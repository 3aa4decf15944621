#include "ui/script/figures.h"

#include <QFile>

namespace gs {
namespace {

Qt::PenStyle penStyleOf(const std::string& line)
{
    static const std::map<std::string, Qt::PenStyle> styles = {
        {"", Qt::NoPen}, {"--", Qt::DashLine}, {":", Qt::DotLine}, {"-.", Qt::DashDotLine}};
    return styles.contains(line) ? styles.at(line) : Qt::SolidLine;
}

Series seriesOf(const script::Marks& marks)
{
    return {QString::fromStdString(marks.label), marks.x, marks.y,
            SeriesStyle{QColor(QString::fromStdString(marks.colour)), marks.opacity, penStyleOf(marks.line),
                        marks.hasDots, marks.barWidth}};
}

void addImage(PlotData& data, const Tensor& image)
{
    const auto height = static_cast<int>(image.dim(0));
    const auto width = static_cast<int>(image.dim(1));
    if (image.rank() == 3) {
        data.picture = QImage(image.data<uint8_t>(), width, height, 3 * width, QImage::Format_RGB888).copy();
        data.limits = {-0.5, width - 0.5, -0.5, height - 0.5};
        data.series.emplace_back();
        return;
    }
    data.kind = PlotKind::Heatmap;
    data.series.clear();
    std::vector<double> columns(width);
    std::iota(columns.begin(), columns.end(), 0);
    for (int row = 0; row < height; ++row) {
        const auto values = image.values<double>().subspan(row * columns.size(), columns.size());
        data.series.push_back({QString::number(row), columns, {values.begin(), values.end()}});
    }
}

/// The axis would otherwise end in the middle of the outer bars.
void standBarsFree(PlotData& data)
{
    data.kind = PlotKind::Bar;
    std::vector<double> ends;
    for (const Series& series : data.series) {
        for (const double x : series.x)
            ends.insert(ends.end(), {x - series.style->barWidth, x + series.style->barWidth});
    }
    if (ends.empty())
        return;
    data.limits[0] = data.limits[0].value_or(std::ranges::min(ends));
    data.limits[1] = data.limits[1].value_or(std::ranges::max(ends));
}

PlotData plotOf(const script::Axes& axes)
{
    PlotData data{.title = QString::fromStdString(axes.title),
                  .xLabel = QString::fromStdString(axes.xLabel),
                  .yLabel = QString::fromStdString(axes.yLabel),
                  .isSummary = true,
                  .logX = axes.isLog[0],
                  .logY = axes.isLog[1],
                  .hasLegend = axes.hasLegend,
                  .limits = axes.limits};
    for (const auto& [position, label] : axes.xTicks)
        data.xTicks[position] = QString::fromStdString(label);
    std::ranges::transform(axes.marks, std::back_inserter(data.series), seriesOf);
    if (!axes.marks.empty() && std::ranges::all_of(axes.marks, &script::Marks::barWidth))
        standBarsFree(data);
    if (axes.image.hasValue())
        addImage(data, axes.image);
    return data;
}

} // namespace

std::vector<Subplot> subplotsOf(const script::Figure& figure)
{
    std::vector<Subplot> plots;
    for (const script::Axes& axes : figure.axes) {
        const auto [rows, columns, position] = axes.cell;
        const int row = position / columns;
        plots.push_back(
            {plotOf(axes), {1.0 * (position % columns) / columns, 1.0 * row / rows, 1.0 / columns, 1.0 / rows}});
    }
    if (!plots.empty() && !figure.title.empty()) {
        QString& first = plots.front().data.title;
        first = QString::fromStdString(figure.title) + (first.isEmpty() ? "" : ": " + first);
    }
    return plots;
}

void saveFigure(const script::Figure& figure, const std::string& path)
{
    constexpr double pixelsPerInch = 100;
    savePlots(subplotsOf(figure), QFile::decodeName(path.c_str()), Theme::light(),
              (QSizeF(figure.inches[0], figure.inches[1]) * pixelsPerInch).toSize());
}

} // namespace gs
