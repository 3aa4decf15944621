#include "ui/plots/plot_export.h"

#include "engine/io/files.h"
#include "ui/base/words.h"
#include "ui/plots/chart.h"

#include <QBuffer>
#include <QFileInfo>
#include <QPdfWriter>
#include <QSvgGenerator>

namespace gs {
namespace {

constexpr int dotsPerInch = 96;

QImage drawImage(std::span<const Chart::Placed> charts, QSize size)
{
    constexpr int density = 2;
    QImage image(size * density, QImage::Format_RGB32);
    image.fill(Qt::white);
    Chart::paintOn(image, charts, density, false);
    return image;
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

/// Pointers, since copying a large plot takes longer than drawing it.
using Page = std::vector<std::pair<const PlotData*, QRectF>>;

std::function<void()> drawPage(const Page& plots, const QString& path, const Theme& theme, QSize size)
{
    const QString format = QFileInfo(path).suffix().toLower();
    if (format != "png" && format != "svg" && format != "pdf")
        throw Error(fmt::format("a plot cannot be saved as {}", path.toStdString()),
                    "End the name in .png, .svg or .pdf.");
    std::vector<Chart::Placed> charts;
    for (const auto& [data, area] : plots) {
        const QRect pixels = QTransform::fromScale(size.width(), size.height()).mapRect(area).toRect();
        Chart& chart = *charts.emplace_back(std::make_unique<Chart>(), pixels).first;
        chart.draw(*data, theme, false);
        chart.addCaptions(theme);
    }
    if (format == "png") {
        return [image = drawImage(charts, size), path] {
            QBuffer png;
            image.save(&png, "PNG");
            writeFileAtomically(toPath(path), png.data().toStdString());
        };
    }
    QBuffer output;
    output.open(QIODevice::WriteOnly);
    (format == "svg" ? drawSvg : drawPdf)(charts, size, output);
    return [bytes = output.data(), path] { writeFileAtomically(toPath(path), bytes.toStdString()); };
}

} // namespace

std::function<void()> drawPlot(const PlotData& data, const QString& path, const Theme& theme, QSize size)
{
    return drawPage({{&data, {0, 0, 1, 1}}}, path, theme, size);
}

void savePlot(const PlotData& data, const QString& path, const Theme& theme, QSize size)
{
    drawPlot(data, path, theme, size)();
}

void savePlots(const std::vector<Subplot>& plots, const QString& path, const Theme& theme, QSize size)
{
    Page page;
    for (const auto& [data, area] : plots)
        page.emplace_back(&data, area);
    drawPage(page, path, theme, size)();
}

} // namespace gs
