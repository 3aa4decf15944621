#include "ui/canvas/brushwork.h"

#include <QPainterPath>
#include <QStaticText>

namespace gs::picture {
namespace {

constexpr double cardRadius = 5;
constexpr double frameRadius = 8;
constexpr double chipHeight = 15;
constexpr double chipPadding = 5;

QColor withAlpha(QColor colour, double alpha)
{
    colour.setAlphaF(static_cast<float>(alpha));
    return colour;
}

/// How far a box's colours give way to the canvas.
double fadeOf(const BoxMarks& marks)
{
    if (marks.isCurrent || !marks.status)
        return 0;
    return *marks.status == NodeStatus::Dead ? 0.6 : *marks.status == NodeStatus::NotRun ? 0.3 : 0;
}

QPainterPath headerPath(const QRectF& card, double radius)
{
    QPainterPath path({card.left(), card.top() + headerHeight});
    path.arcTo(card.left(), card.top(), 2 * radius, 2 * radius, 180, -90);
    path.arcTo(card.right() - 2 * radius, card.top(), 2 * radius, 2 * radius, 90, -90);
    path.lineTo(card.right(), card.top() + headerHeight);
    path.closeSubpath();
    return path;
}

/// Shaping a text costs more than drawing it, so that is not done again for every frame.
const QStaticText& shaped(const QString& text, Style style)
{
    constexpr qsizetype mostRemembered = 4000;
    static QHash<std::pair<QString, int>, QStaticText> texts;
    if (texts.size() > mostRemembered)
        texts.clear();
    QStaticText& known = texts[{text, static_cast<int>(style)}];
    if (known.text().isEmpty()) {
        known.setTextFormat(Qt::PlainText);
        known.setText(text);
    }
    return known;
}

bool isLoopEnd(const Scene& scene, int box)
{
    const Item& item = scene.itemOf(box);
    const Form form = item.isCard() ? scene.outline->flow().forms()[item.node] : Form::Op;
    return form == Form::Variable || form == Form::NextValue;
}

double radiusOf(const Scene& scene, int box)
{
    return isLoopEnd(scene, box) ? headerHeight / 2 : scene.boxes[box].isOpen ? frameRadius : cardRadius;
}

} // namespace

QRectF chipRect(const QString& text, QPointF start)
{
    return {start.x(), start.y() - chipHeight / 2, widthOf(text, Style::Badge) + 2 * chipPadding, chipHeight};
}

QRectF progressRect(const QString& progress, const QRectF& box)
{
    return chipRect(progress, box.topLeft() + QPointF(frameRadius, -3));
}

QRectF tagRect(const QString& tag, const QRectF& box)
{
    return chipRect(tag, box.topRight() + QPointF(7, headerHeight / 2));
}

QRectF runTextRect(const QString& text, const Net& net)
{
    return chipRect(text, net.label.position + QPointF(net.label.width + (net.label.width > 0 ? 3 : 0), -3));
}

Brushwork::Brushwork(QPainter& painter, const Scene& scene, const Look& look, bool isOnScreen)
    : m_painter(painter)
    , m_scene(scene)
    , m_look(look)
    , m_theme(*look.theme)
    , m_isOnScreen(isOnScreen)
{
}

void Brushwork::text(const QString& text, Style style, QPointF position, const QColor& colour)
{
    m_painter.setFont(fontOf(style));
    m_painter.setPen(colour);
    if (m_isOnScreen)
        m_painter.drawStaticText(position - QPointF(0, QFontMetricsF(fontOf(style)).ascent()), shaped(text, style));
    else
        m_painter.drawText(position, text);
}

void Brushwork::chip(const QString& label, const QRectF& rect, const QColor& ink, const QColor& patch)
{
    m_painter.setPen(Qt::NoPen);
    m_painter.setBrush(patch);
    m_painter.drawRoundedRect(rect, chipHeight / 2, chipHeight / 2);
    text(label, Style::Badge, {rect.left() + chipPadding, rect.center().y() + 3.5}, ink);
}

void Brushwork::frame(int id, const QRectF& rect, const BoxMarks& marks, const QRectF& visible)
{
    const Item& item = m_scene.itemOf(id);
    const bool isDead = marks.status == NodeStatus::Dead;
    const bool isControl = (item.kind == Kind::Loop || item.kind == Kind::Cond) && !isDead;
    const QColor control = mix(m_theme.category(Category::Control), m_theme.changed, 0.5);
    const QColor tint = !m_look.tints->isByCategory() ? m_look.tints->colour(m_scene.boxes[id].item, m_theme)
        : isControl                                   ? control
                                                      : m_theme.edge;
    // Levels alternate, so that deep nesting does not darken.
    const double depth = isDead ? 0.16 : m_scene.boxes[id].depth % 2 == 1 || isControl ? 0.06 : 0.008;
    const QColor fill = mix(m_theme.canvas, tint, depth);
    QPen outline(mix(m_theme.canvas, tint, isControl ? 0.7 : 0.42), isControl ? 1.4 : 1);
    if (item.kind == Kind::Aside || item.kind == Kind::Section)
        outline.setDashPattern({4, 3});
    // A frame may be far larger than the screen, and only what shows is worth smoothing.
    const QRectF shown = rect & visible.adjusted(-4 * frameRadius, -4 * frameRadius, 4 * frameRadius, 4 * frameRadius);
    m_painter.setPen(outline);
    m_painter.setBrush(fill);
    m_painter.drawRoundedRect(shown, frameRadius, frameRadius);
}

void Brushwork::frameTitle(int box, const QRectF& rect)
{
    const QColor ink = m_scene.itemOf(box).kind == Kind::Branch ? m_theme.mutedText : m_theme.text;
    chevron(rect.topLeft() + chevronCentre, true, m_look.hovered == box ? m_theme.accent : m_theme.mutedText);
    texts(box, rect.topLeft(), ink, 0);
}

QColor Brushwork::headerColour(int id, const BoxMarks& marks) const
{
    const Box& box = m_scene.boxes[id];
    const Kind kind = m_scene.itemOf(id).kind;
    QColor colour = m_look.tints->colour(box.item, m_theme);
    if (m_look.tints->isByCategory() && (kind == Kind::Loop || kind == Kind::Cond))
        colour = m_theme.category(Category::Control);
    else if (m_look.tints->isByCategory() && !box.face.mix.empty())
        colour = m_theme.surface;
    if (marks.isCurrent || !m_look.tints->isByCategory())
        return colour;
    if (marks.status == NodeStatus::Dead)
        return mix(m_theme.canvas, m_theme.edge, 0.15);
    return marks.status == NodeStatus::NotRun ? mix(m_theme.surface, colour, 0.24) : colour;
}

void Brushwork::card(int id, const QRectF& rect, const BoxMarks& marks)
{
    const Box& box = m_scene.boxes[id];
    const Item& item = m_scene.itemOf(id);
    const double fade = fadeOf(marks);
    const double radius = radiusOf(m_scene, id);
    const QColor header = headerColour(id, marks);
    const bool hasBody = box.face.texts.back().position.y() > headerHeight;
    QPen outline(mix(mix(m_theme.border, m_theme.edge, 0.35), header, header == m_theme.surface ? 0 : 0.4), 1);
    if (marks.status == NodeStatus::Dead || item.kind == Kind::Aside)
        outline.setDashPattern({3, 2});

    // A closed box is a stack of cards.
    m_painter.setPen(item.isCard() ? Qt::NoPen : outline);
    m_painter.setBrush(item.isCard() ? QColor(0, 0, 0, m_theme.isDark ? 60 : 16) : m_theme.surface);
    m_painter.drawRoundedRect(item.isCard() ? rect.translated(0, 1.5) : rect.translated(3, 3), radius, radius);
    m_painter.setPen(outline);
    m_painter.setBrush(hasBody ? m_theme.surface : header);
    m_painter.drawRoundedRect(rect, radius, radius);
    if (hasBody && header != m_theme.surface) {
        const double inset = header.lightness() > 200 ? 0.5 : -0.5; // A pale header keeps the outline.
        m_painter.fillPath(headerPath(rect.adjusted(inset, inset, -inset, -inset), radius), header);
    }
    if (m_look.selected == id && !m_look.selectedRow.isEmpty())
        m_painter.fillRect(m_look.selectedRow.translated(rect.topLeft() - box.rect.topLeft()),
                           withAlpha(m_theme.accent, 0.18));

    const QColor ink = mix(header == m_theme.surface ? m_theme.text : textOn(header), header, fade * 0.8);
    if (!item.isCard())
        chevron(rect.topLeft() + chevronCentre, false, mix(ink, header, m_look.hovered == id ? 0 : 0.3));
    mixBar(box.face, rect, fade);
    texts(id, rect.topLeft(), ink, fade);
}

void Brushwork::speck(int box, const QRectF& rect, const BoxMarks& marks)
{
    const QColor colour = headerColour(box, marks);
    const bool isFaint = std::abs(colour.lightness() - m_theme.canvas.lightness()) < 45;
    m_painter.fillRect(rect, isFaint ? mix(colour, m_theme.edge, 0.4) : colour);
}

void Brushwork::texts(int box, QPointF origin, const QColor& headerInk, double fade)
{
    const Face& face = m_scene.boxes[box].face;
    if (!face.badge.isEmpty()) {
        m_painter.setPen(Qt::NoPen);
        m_painter.setBrush(withAlpha(headerInk, 0.13));
        m_painter.drawRoundedRect(face.badge.translated(origin), face.badge.height() / 2, face.badge.height() / 2);
    }
    for (const Text& line : face.texts) {
        const QColor ink = line.style == Style::Key ? mix(m_theme.mutedText, m_theme.surface, fade * 0.6)
            : line.style == Style::Value            ? mix(m_theme.text, m_theme.surface, fade * 0.8)
            : line.style == Style::Subtitle         ? withAlpha(headerInk, 0.78)
                                                    : headerInk;
        text(line.text, line.style, origin + line.position, ink);
    }
}

void Brushwork::chevron(QPointF centre, bool isOpen, const QColor& colour)
{
    QPointF points[] = {{-1.75, -3.5}, {1.75, 0}, {-1.75, 3.5}};
    for (QPointF& point : points)
        point = centre + (isOpen ? point.transposed() : point);
    m_painter.setPen(QPen(colour, 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    m_painter.drawPolyline(points, std::size(points));
}

void Brushwork::mixBar(const Face& face, const QRectF& rect, double fade)
{
    constexpr double inset = 9;
    double left = rect.left() + inset;
    for (const auto& [category, share] : face.mix) {
        const double width = share * (rect.width() - 2 * inset);
        const QColor colour = mix(m_theme.category(category), m_theme.edge, category == Category::Math ? 0.3 : 0);
        if (m_look.tints->isByCategory()) {
            m_painter.fillRect(QRectF(left, rect.bottom() - mixBarHeight - 6, width, mixBarHeight),
                               mix(colour, m_theme.surface, fade));
        }
        left += width;
    }
}

void Brushwork::ring(const QRectF& rect, double radius, const QColor& colour, double width)
{
    const double out = width / 2 + 0.5;
    m_painter.setPen(QPen(colour, width));
    m_painter.setBrush(Qt::NoBrush);
    m_painter.drawRoundedRect(rect.adjusted(-out, -out, out, out), radius + out, radius + out);
}

void Brushwork::breakpoint(QPointF centre, BreakpointMark mark)
{
    const bool isDisabled = mark == BreakpointMark::Disabled;
    m_painter.setPen(QPen(isDisabled ? m_theme.error : m_theme.surface, 1.5));
    m_painter.setBrush(isDisabled ? m_theme.surface : m_theme.error);
    m_painter.drawEllipse(centre, isDisabled ? 4.5 : 6, isDisabled ? 4.5 : 6);
    if (mark == BreakpointMark::Conditional)
        m_painter.fillRect(QRectF(centre - QPointF(3, 0.9), QSizeF(6, 1.8)), m_theme.surface);
}

void Brushwork::decorations(int id, const QRectF& rect, const BoxMarks& marks, double zoom)
{
    const Box& box = m_scene.boxes[id];
    const double radius = radiusOf(m_scene, id);
    const double line = std::max(2.0, 1.5 / zoom); // Rings stay visible from afar.
    const bool hasFailed = marks.status == NodeStatus::Failed && (!box.isOpen || marks.isCurrent);
    const bool isChanged = marks.status == NodeStatus::Changed && !box.isOpen;
    if (marks.matches > 0 && !box.isOpen)
        ring(rect, radius, withAlpha(m_theme.accent, 0.35), 2.5 * line);
    if (marks.isCurrent)
        ring(rect, radius, withAlpha(hasFailed ? m_theme.error : m_theme.current, 0.4), 2.5 * line);
    if (hasFailed || marks.isInChain)
        ring(rect, radius, m_theme.error, line);
    else if (marks.isCurrent)
        ring(rect, radius, m_theme.current, line);
    else if (m_look.selected == id || isChanged)
        ring(rect, radius, m_look.selected == id ? m_theme.accent : m_theme.changed, line);
    else if (m_look.hovered == id)
        ring(rect, radius, withAlpha(m_theme.accent, 0.5), line / 2);

    const QPointF margin(rect.left(), rect.top() + headerHeight / 2);
    if (marks.breakpoint || m_look.hovered == id) {
        const double opacity = m_painter.opacity();
        m_painter.setOpacity(marks.breakpoint ? opacity : 0.55 * opacity);
        breakpoint(margin, marks.breakpoint.value_or(BreakpointMark::Disabled));
        m_painter.setOpacity(opacity);
    }
    const auto note = [&](const QString& label, const QRectF& place, const QColor& patch) {
        chip(label, place, textOn(patch), patch);
    };
    const auto corner = [&](const QString& label, const QColor& patch) {
        // A card's is on the left, clear of the edge that arrives and of its label.
        QRectF place = chipRect(label, rect.topLeft() + QPointF(-8, -3));
        place.moveRight(box.isOpen || !marks.progress.isEmpty() ? rect.right() + 8
                                                                : std::min(place.right(), rect.center().x() - 6));
        note(label, place, patch);
    };
    if (!marks.progress.isEmpty())
        note(marks.progress, progressRect(marks.progress, rect), m_theme.category(Category::Control));
    if (!marks.tag.isEmpty())
        note(marks.tag, tagRect(marks.tag, rect), marks.isCurrent ? m_theme.current : m_theme.accent);
    if (hasFailed || isChanged)
        corner(hasFailed ? "failed" : "changed", hasFailed ? m_theme.error : m_theme.changed);
    else if (marks.matches > 0 && !box.isOpen && !m_scene.itemOf(id).isCard())
        corner(QString::number(marks.matches), m_theme.accent);
    else if (const QString amount = m_look.tints->amountText(box.item); !amount.isEmpty())
        corner(amount, m_theme.text);
}

} // namespace gs::picture
