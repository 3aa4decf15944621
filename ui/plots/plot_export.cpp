#include "ui/plots/plot_export.h"

#include "engine/io/files.h"
#include "ui/plots/chart.h"

#include <QBuffer>
#include <QFileInfo>
#include <QPdfWriter>
#include <QSvgGenerator>

namespace gs {
namespace {

constexpr int dotsPerInch = 96;

void drawPng(std::span<const Chart::Placed> charts, QSize size, QIODevice& output)
{
    constexpr int density = 2;
    QImage image(size * density, QImage::Format_RGB32);
    image.fill(Qt::white);
    Chart::paintOn(image, charts, density, false);
    image.save(&output, "PNG");
}

void drawSvg(std::span<const Chart::Placed> charts, QSize size, QIODevice& output)
{
    QSvgGenerator svg;
    svg.setOutputDevice(&output);
    svg.setResolution(dotsPerInch);
    svg.setSize(size);
    svg.setViewBox(QRect({}, size));
    svg.setTitle("Plot");
    Chart::paintOn(svg, charts, 1, true);
}

void drawPdf(std::span<const Chart::Placed> charts, QSize size, QIODevice& output)
{
    QPdfWriter pdf(&output);
    pdf.setResolution(dotsPerInch);
    pdf.setPageSize(QPageSize(QSizeF(size) / dotsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    pdf.setCreator("GraphStep");
    Chart::paintOn(pdf, charts, 1, true);
}

} // namespace

void savePlot(const PlotData& data, const QString& path, const Theme& theme, QSize size)
{
    savePlots({{data, {0, 0, 1, 1}}}, path, theme, size);
}

void savePlots(const std::vector<Subplot>& plots, const QString& path, const Theme& theme, QSize size)
{
    const QString format = QFileInfo(path).suffix().toLower();
    const auto draw = format == "png" ? drawPng : format == "svg" ? drawSvg : format == "pdf" ? drawPdf : nullptr;
    if (!draw)
        throw Error(fmt::format("a plot cannot be saved as {}", path.toStdString()),
                    "End the name in .png, .svg or .pdf.");
    std::vector<Chart::Placed> charts;
    for (const auto& [data, area] : plots) {
        const QRect pixels = QTransform::fromScale(size.width(), size.height()).mapRect(area).toRect();
        Chart& chart = *charts.emplace_back(std::make_unique<Chart>(), pixels).first;
        chart.draw(data, theme, false);
        chart.addCaptions(theme);
    }
    QBuffer output;
    output.open(QIODevice::WriteOnly);
    draw(charts, size, output);
    writeFileAtomically(QFile::encodeName(path).toStdString(), output.data().toStdString());
}

} // namespace gs
