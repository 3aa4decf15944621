#pragma once

#include "ui/layout/type.h"
#include "ui/view/caption.h"

#include <QRectF>

namespace gs::picture {

inline constexpr double headerHeight = 24;
inline constexpr double mixBarHeight = 3;
/// The strip along a card's left side where a click sets a breakpoint.
inline constexpr double cardMargin = 8;
/// Where a box's open-or-closed sign is centred.
inline constexpr QPointF chevronCentre(13, headerHeight / 2);

/// A caption, set in type. Positions count from the box's top left.
struct Face {
    struct Line {
        double top;
        std::vector<int> nodes;
    };
    static constexpr double lineHeight = 14;

    QSizeF size;
    std::vector<Text> texts;
    std::vector<Line> lines; ///< Those that stand for constants and variables.
    QRectF badge;
    /// For a closed box that is more than one layer: each category's share of its ops.
    std::vector<std::pair<Category, double>> mix;
};

/// An open box's face is its title alone.
Face makeFace(const Outline& outline, int item, bool isOpen, bool showsNames, QSizeF least = {0, 0});

} // namespace gs::picture
