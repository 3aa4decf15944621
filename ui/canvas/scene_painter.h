#pragma once

#include "ui/canvas/look.h"

class QPainter;

namespace gs::picture {

/// A scene on its way in from the one before.
struct Transition {
    std::vector<QRectF> origins; ///< For each box.
    std::vector<bool> isNew;
    double progress = 1;
};

struct Exposure {
    QRectF visible; ///< In the scene. Nothing else is painted.
    double zoom = 1; ///< Decides how much detail there is.
    int box = 0; ///< Only this one, with what is inside it.
    const Transition* transition = nullptr;
    bool isOnScreen = false; ///< Then speed counts for more than a file format's needs.
};

/// Paints for the window and for figures alike. The painter's coordinates are the scene's.
void paintScene(QPainter& painter, const Scene& scene, const Look& look, const Exposure& exposure);

/// All that painting a box would touch, with its labels and notes.
QRectF paintedBounds(const Scene& scene, const Look& look, int box);

} // namespace gs::picture
