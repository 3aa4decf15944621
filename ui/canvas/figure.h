#pragma once

#include "ui/canvas/look.h"

#include <QImage>

namespace gs::picture {

/// A picture to save. It holds all that it needs, so it can be drawn on any thread, with no display.
struct Figure {
    ScenePtr scene;
    Look look;
    int box = 0; ///< Only this one, with what is inside it.
    QRectF area; ///< Only this part of the scene, unless it is null.
};

/// A whole scene with no marks, in its own colouring.
Figure plainFigure(ScenePtr scene, const Theme& theme);

/// Scaled down where it would be too large. Throws if its text could then not be read.
QImage figureImage(const Figure& figure);
QByteArray figureSvg(const Figure& figure);
QByteArray figureDot(const Figure& figure);

/// SVG, PDF, PNG or DOT, by the name's ending. Throws an Error, leaving any old file whole.
void saveFigure(const Figure& figure, const QString& file);

} // namespace gs::picture
