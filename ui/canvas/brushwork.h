#pragma once

#include "ui/canvas/look.h"

#include <QPainter>

namespace gs::picture {

/// Paints single boxes, in scene coordinates.
class Brushwork {
public:
    Brushwork(QPainter& painter, const Scene& scene, const Look& look, bool isOnScreen);

    /// `rect` differs from the box's own while it is moving.
    void frame(int box, const QRectF& rect, const BoxMarks& marks, const QRectF& visible);
    void frameTitle(int box, const QRectF& rect);
    void card(int box, const QRectF& rect, const BoxMarks& marks);
    /// A card too small to read.
    void speck(int box, const QRectF& rect, const BoxMarks& marks);
    /// Rings, breakpoints and chips, which lie over the edges.
    void decorations(int box, const QRectF& rect, const BoxMarks& marks, double zoom);

    void text(const QString& text, Style style, QPointF position, const QColor& colour);
    /// Text on a rounded patch.
    void chip(const QString& text, const QRectF& rect, const QColor& ink, const QColor& patch);

private:
    QColor headerColour(int box, const BoxMarks& marks) const;
    void texts(int box, QPointF origin, const QColor& headerInk, double fade);
    void chevron(QPointF centre, bool isOpen, const QColor& colour);
    void mixBar(const Face& face, const QRectF& rect, double fade);
    void ring(const QRectF& rect, double radius, const QColor& colour, double width);
    void breakpoint(QPointF centre, BreakpointMark mark);

    QPainter& m_painter;
    const Scene& m_scene;
    const Look& m_look;
    const Theme& m_theme;
    const bool m_isOnScreen;
};

/// Where a chip that starts at this point of its middle line lies.
QRectF chipRect(const QString& text, QPointF start);
QRectF progressRect(const QString& progress, const QRectF& box);
QRectF tagRect(const QString& tag, const QRectF& box);
QRectF runTextRect(const QString& text, const Net& net);

} // namespace gs::picture
