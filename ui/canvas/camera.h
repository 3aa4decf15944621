#pragma once

#include "ui/layout/scene.h"

#include <QTransform>

namespace gs::picture {

/// Which part of a scene a widget shows.
struct Camera {
    static constexpr double leastZoom = 0.001;
    static constexpr double mostZoom = 4;

    QPointF origin; ///< The point of the scene at the widget's top left.
    double zoom = 1;

    bool operator==(const Camera&) const = default;

    /// Shifts by whole pixels, which keeps lines sharp.
    QTransform transform() const;
    QPointF toScene(QPointF point) const { return origin + point / zoom; }
    QRectF visible(QSizeF widget) const { return {origin, widget / zoom}; }

    static Camera centredOn(QPointF point, double zoom, QSizeF widget);
    static Camera fitting(const QRectF& rect, QSizeF widget);
    /// All of it if its text can then be read, and else its inputs.
    static Camera firstView(const Scene& scene, QSizeF widget);
    /// With the point under `fixed` staying where it is.
    Camera zoomed(double factor, QPointF fixed) const;
    /// Moved as little as it takes to show the rectangle with some room around it.
    Camera showing(const QRectF& rect, QSizeF widget) const;
    /// Moved back if it has left the rectangle behind.
    Camera within(const QRectF& rect, QSizeF widget) const;
    /// Moved as little as it takes to show all of the rectangle, or where that is too large, nothing else.
    Camera filling(const QRectF& rect, QSizeF widget) const;
    /// Moved sideways, if the rectangle is behind this part of the widget.
    Camera clearOf(const QRectF& rect, const QRectF& covered) const;
    Camera towards(const Camera& goal, double progress) const;
};

} // namespace gs::picture
