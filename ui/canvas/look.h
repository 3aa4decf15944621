#pragma once

#include "ui/canvas/run_overlay.h"
#include "ui/layout/scene.h"
#include "ui/view/tints.h"

namespace gs::picture {

struct BoxMarks {
    std::optional<NodeStatus> status; ///< None outside a run.
    std::optional<BreakpointMark> breakpoint;
    bool isCurrent = false;
    bool isInChain = false;
    int matches = 0; ///< Of a search, among the nodes that it stands for.
    QString progress; ///< A loop's iteration and variables.
    QString tag; ///< The real name of a current or selected node that has no card of its own.
};

struct NetMarks {
    QString text; ///< The shape and value in this run.
    NodeStatus status = NodeStatus::Ran; ///< With NotRun, the text is left from an earlier iteration.
    bool isInChain = false;
};

/// How a scene is painted, beyond its geometry.
struct Look {
    const Theme* theme = &Theme::light();
    std::shared_ptr<const Tints> tints;
    std::function<BoxMarks(int box)> boxMarks = [](int) { return BoxMarks(); };
    std::function<NetMarks(int net)> netMarks = [](int) { return NetMarks(); };
    int selected = -1; ///< A box.
    int hovered = -1;
    QRectF selectedRow;
    std::vector<std::pair<int, int>> cutEdges; ///< Between boxes: those of the selection that are otherwise left out.
};

} // namespace gs::picture
