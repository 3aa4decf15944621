#include "ui/canvas/legend.h"

#include <QPainter>

namespace gs::picture {
namespace {

constexpr double padding = 9;
constexpr double rowHeight = 16;
constexpr double swatch = 9;
constexpr double gap = 12;
constexpr int scaleSteps = 24;
constexpr double scaleStep = 4;

} // namespace

Tints::Legend legendOf(const Scene& scene, const Tints& tints, const Theme& theme)
{
    std::vector<int> items;
    for (const Box& box : scene.boxes) {
        if (box.parent >= 0 && (!tints.isByCategory() || (!box.isOpen && box.face.mix.empty())))
            items.push_back(box.item);
    }
    return tints.legend(items, theme);
}

QSizeF paintLegend(QPainter* painter, const Tints::Legend& legend, const Theme& theme, double width)
{
    QPointF next(padding, 4);
    double right = 0;
    const auto take = [&](double length) {
        if (next.x() > padding && next.x() + length + padding > width)
            next = {padding, next.y() + rowHeight};
        right = std::max(right, next.x() + length);
        return std::exchange(next, next + QPointF(length + gap, 0));
    };
    const auto write = [&](const QString& whole, Style style, const QColor& colour) {
        const QString text = elided(whole, style, 200);
        const double indent = colour.isValid() ? swatch + 5 : 0;
        const QPointF at = take(indent + widthOf(text, style));
        if (!painter)
            return;
        painter->setPen(QPen(mix(colour, theme.edge, 0.4), 0.8));
        painter->setBrush(colour);
        if (colour.isValid())
            painter->drawRoundedRect(QRectF(at + QPointF(0, 3.5), QSizeF(swatch, swatch)), 2, 2);
        painter->setFont(fontOf(style));
        painter->setPen(style == Style::Badge ? theme.text : theme.mutedText);
        painter->drawText(at + QPointF(indent, 11.5), text);
    };
    if (!legend.title.isEmpty())
        write(legend.title, Style::Badge, {});
    for (const Tints::Entry& entry : legend.entries) {
        write(entry.label, Style::Key, legend.isScale ? QColor() : entry.colour);
        if (!legend.isScale || &entry != &legend.entries.front())
            continue;
        const QPointF at = take(scaleSteps * scaleStep);
        for (int step = 0; step < scaleSteps && painter; ++step) {
            painter->fillRect(QRectF(at + QPointF(step * scaleStep, 3.5), QSizeF(scaleStep + 0.5, swatch)),
                              theme.heat(step / (scaleSteps - 1.0)));
        }
    }
    return {right + padding, next.y() + rowHeight + 4};
}

void paintPanel(QPainter& painter, const QRectF& rect, const Theme& theme)
{
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(mix(theme.border, theme.canvas, 0.3));
    painter.setBrush(theme.isDark ? theme.window : theme.surface);
    painter.drawRoundedRect(rect.adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
}

LegendView::LegendView(QWidget* parent)
    : QWidget(parent)
{
    setObjectName("legend");
    setAccessibleName("Legend");
}

void LegendView::setLegend(Tints::Legend legend)
{
    m_legend = std::move(legend);

    QStringList words = {m_legend.title};
    for (const Tints::Entry& entry : m_legend.entries)
        words << entry.label;
    setAccessibleDescription(words.join("; "));
    setFixedHeight(qCeil(paintLegend(nullptr, m_legend, Theme::of(palette()), parentWidget()->width()).height()));
    update();
}

void LegendView::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.fillRect(rect(), Theme::of(palette()).canvas);
    painter.setRenderHint(QPainter::Antialiasing);
    paintLegend(&painter, m_legend, Theme::of(palette()), width());
}

} // namespace gs::picture
