#pragma once

#include "ui/view/outline.h"

namespace gs::picture {

/// What a box says.
struct Caption {
    struct Line {
        QString key;
        QString value;
        std::vector<int> nodes; ///< The constants and variables that it stands for.
    };

    QString title;
    QString subtitle;
    QString badge;
    std::vector<Line> lines;
};

Caption captionOf(const Outline& outline, int item, bool isOpen, bool showsNames);

/// A short name for an item in a list or a row.
QString titleOf(const Outline& outline, int item);

/// A loop variable is named after what it starts from.
QString loopVariableName(const Outline& outline, int card);

/// The static shape, or what a handle holds. Empty where nothing is known.
QString tensorLabel(const Outline& outline, TensorRef tensor);

} // namespace gs::picture
