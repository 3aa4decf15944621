#include "ui/canvas/figure.h"

#include "engine/io/files.h"
#include "ui/canvas/legend.h"
#include "ui/canvas/scene_painter.h"

#include <QBuffer>
#include <QFileInfo>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>

namespace gs::picture {
namespace {

constexpr double margin = 20;
constexpr int dotsPerInch = 96;
constexpr double sharpDensity = 2;
constexpr double leastReadableDensity = 0.5;
constexpr double longestImageSide = 32'000;
constexpr double mostImagePixels = 100e6;
/// PDF readers refuse pages over 200 inches.
constexpr double longestPageSide = 199 * dotsPerInch;

/// A figure with its size worked out.
class Sheet {
public:
    explicit Sheet(const Figure& figure)
        : m_figure(figure)
        , m_area(figure.area)
    {
        if (m_area.isNull())
            m_area = paintedBounds(*figure.scene, figure.look, figure.box) + QMarginsF(margin, margin, margin, margin);
        m_area = m_area.toAlignedRect();
        m_size = m_area.size();
        if (!figure.look.tints->isByCategory()) {
            m_legend = legendOf(*figure.scene, *figure.look.tints, *figure.look.theme);
            const QSizeF legend = paintLegend(nullptr, m_legend, *figure.look.theme, m_area.width());
            m_size = {std::max(m_size.width(), std::ceil(legend.width())), m_size.height() + legend.height()};
        }
    }

    QSizeF size() const { return m_size; }

    void paint(QPaintDevice& device, double density) const
    {
        const Theme& theme = *m_figure.look.theme;
        QPainter painter(&device);
        painter.scale(density, density);
        painter.fillRect(QRectF({}, m_size), theme.isDark ? theme.canvas : theme.surface);
        painter.translate(-m_area.topLeft());
        paintScene(painter, *m_figure.scene, m_figure.look, {.visible = m_area, .box = m_figure.box});
        painter.translate(m_area.bottomLeft());
        painter.setRenderHint(QPainter::Antialiasing);
        paintLegend(&painter, m_legend, theme, m_area.width());
    }

private:
    const Figure& m_figure;
    QRectF m_area;
    QSizeF m_size;
    Tints::Legend m_legend;
};

QByteArray written(const std::function<void(QIODevice&)>& write)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    write(buffer);
    return buffer.data();
}

/// QByteArray::replace takes quadratic time where the text grows.
QByteArray replacedIn(const QByteArray& text, QByteArrayView before, QByteArrayView after)
{
    QByteArray result;
    result.reserve(text.size() + text.count(before) * (after.size() - before.size()));
    qsizetype done = 0;
    for (qsizetype at = 0; (at = text.indexOf(before, done)) >= 0; done = at + before.size())
        result.append(text.data() + done, at - done).append(after);
    return result.append(text.data() + done, text.size() - done);
}

QByteArray figurePng(const Figure& figure)
{
    constexpr int quickCompression = 70;
    return written([&](QIODevice& output) { figureImage(figure).save(&output, "PNG", quickCompression); });
}

QByteArray figurePdf(const Figure& figure)
{
    return written([&](QIODevice& output) {
        const Sheet sheet(figure);
        const double density = std::min(1.0, longestPageSide / std::max(sheet.size().width(), sheet.size().height()));
        const QSizeF points = sheet.size() * density * 72 / dotsPerInch;
        QPdfWriter pdf(&output);
        pdf.setCreator("GraphStep");
        pdf.setResolution(dotsPerInch);
        pdf.setPageSize(QPageSize(QSize(qCeil(points.width()), qCeil(points.height())), {}, QPageSize::ExactMatch));
        pdf.setPageMargins({});
        sheet.paint(pdf, density);
    });
}

} // namespace

Figure plainFigure(ScenePtr scene, const Theme& theme)
{
    Look look{.theme = &theme, .tints = std::make_shared<Tints>(scene->outline, scene->state.colouring)};
    return {std::move(scene), std::move(look)};
}

QImage figureImage(const Figure& figure)
{
    const Sheet sheet(figure);
    const QSizeF size = sheet.size();
    const double density = std::min({sharpDensity, longestImageSide / std::max(size.width(), size.height()),
                                     std::sqrt(mostImagePixels / (size.width() * size.height()))});
    QImage image(density < leastReadableDensity ? QSize() : (size * density).toSize(), QImage::Format_RGB32);
    if (image.isNull()) {
        throw Error(fmt::format("at {:.0f} by {:.0f} pixels the picture is too large for a readable PNG", size.width(),
                                size.height()),
                    "Save it as SVG or PDF, or close some scopes.");
    }
    image.fill(figure.look.theme->canvas);
    sheet.paint(image, density);
    return image;
}

QByteArray figureSvg(const Figure& figure)
{
    const QByteArray svg = written([&](QIODevice& output) {
        const Sheet sheet(figure);
        QSvgGenerator generator;
        generator.setOutputDevice(&output);
        generator.setResolution(dotsPerInch);
        generator.setSize(sheet.size().toSize());
        generator.setViewBox(QRectF({}, sheet.size()));
        generator.setTitle("Graph");
        generator.setDescription("Drawn by GraphStep");
        sheet.paint(generator, 1);
    });
    // A reader without our font gets a narrower one, so that text still fits its box.
    return replacedIn(svg, R"(font-family="Inter")", R"(font-family="Inter, Helvetica, Arial, sans-serif")");
}

void saveFigure(const Figure& figure, const QString& file)
{
    static const QHash<QString, QByteArray (*)(const Figure&)> formats = {
        {"svg", figureSvg}, {"pdf", figurePdf}, {"png", figurePng}, {"dot", figureDot}};
    const auto draw = formats.value(QFileInfo(file).suffix().toLower());
    if (!draw) {
        throw Error(fmt::format("a figure cannot be saved as {}", file.toStdString()),
                    "End the name in .svg, .pdf, .png or .dot.");
    }
    const QByteArray contents = draw(figure);
    writeFileAtomically(QFile::encodeName(file).toStdString(), std::string_view(contents.data(), contents.size()));
}

} // namespace gs::picture
