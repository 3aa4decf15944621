#pragma once

#include "ui/canvas/run_overlay.h"
#include "ui/layout/scene.h"

namespace gs::picture {

// Tooltips, as rich text in which the graph's own names stay plain.

QString describeNode(const Outline& outline, NodeRef node, const RunOverlay& run);
QString describeItem(const Outline& outline, int item, const RunOverlay& run);
/// Empty if no edge or label is within `reach` of the point.
QString describeEdgeAt(const Scene& scene, QPointF point, double reach, const RunOverlay& run);

} // namespace gs::picture
