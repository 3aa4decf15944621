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

void drawPng(Chart& chart, QSize size, QIODevice& output)
{
    constexpr int density = 2;
    QImage image(size * density, QImage::Format_RGB32);
    image.fill(Qt::white);
    chart.paintOn(image, size, density, false);
    image.save(&output, "PNG");
}

void drawSvg(Chart& chart, QSize size, QIODevice& output)
{
    QSvgGenerator svg;
    svg.setOutputDevice(&output);
    svg.setResolution(dotsPerInch);
    svg.setSize(size);
    svg.setViewBox(QRect({}, size));
    svg.setTitle("Plot");
    chart.paintOn(svg, size, 1, true);
}

void drawPdf(Chart& chart, QSize size, QIODevice& output)
{
    QPdfWriter pdf(&output);
    pdf.setResolution(dotsPerInch);
    pdf.setPageSize(QPageSize(QSizeF(size) / dotsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    pdf.setCreator("GraphStep");
    chart.paintOn(pdf, size, 1, true);
}

} // namespace

void savePlot(const PlotData& data, const QString& path, const Theme& theme, QSize size)
{
    const QString format = QFileInfo(path).suffix().toLower();
    const auto draw = format == "png" ? drawPng : format == "svg" ? drawSvg : format == "pdf" ? drawPdf : nullptr;
    if (!draw)
        throw Error(fmt::format("a plot cannot be saved as {}", path.toStdString()),
                    "End the name in .png, .svg or .pdf.");
    Chart chart;
    chart.draw(data, theme, false);
    chart.addCaptions(theme);
    QBuffer output;
    output.open(QIODevice::WriteOnly);
    draw(chart, size, output);
    writeFileAtomically(QFile::encodeName(path).toStdString(), output.data().toStdString());
}

} // namespace gs
