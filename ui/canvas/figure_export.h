#pragma once

#include "ui/canvas/figure.h"
#include "ui/canvas/graph_view.h"
#include "ui/canvas/stage.h"

namespace gs::picture {

enum class Extent { Graph, View, Selection };

/// What a stage shows, with its marks copied so that another thread can draw it. Throws if there is nothing to draw.
Figure figureOf(const Stage& stage, Extent extent, bool withValues, const Theme& theme);

// These draw on another thread, and report through the view's message().

/// Asks what to save, and where.
void exportWithDialog(GraphView& view, const Stage& stage);
/// The selected scope if it is open, or else the whole graph.
void copyPicture(GraphView& view, const Stage& stage);

} // namespace gs::picture
