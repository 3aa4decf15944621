#pragma once

#include "engine/graph/graph.h"

#include <QString>

namespace gs {

enum class NodeStatus : uint8_t { NotRun, Ran, Dead, Failed, Changed };
enum class BreakpointMark : uint8_t { Enabled, Conditional, Disabled };

/// A run, as the picture shows it. The callbacks are called on the window's thread, and only for what is on screen,
/// so they should read a finished snapshot that they hold. Any may be empty; an empty overlay means no run.
struct RunOverlay {
    NodeRef current;
    std::function<NodeStatus(NodeRef)> status;
    /// The shape in this run, which edges show beside the static one.
    std::function<std::optional<Shape>(TensorRef)> shape;
    /// A few characters for a small value, such as "8" or "[2, 4]". Empty for none.
    std::function<QString(TensorRef)> value;
    /// The iteration under way, counted from 0, of a While node or of the v1 loop with this LoopCond node.
    /// A loop's box shows its variables through `value`: a v1 loop's Merge nodes, or the arguments of a While's body.
    std::function<std::optional<int64_t>(NodeRef)> iteration;
};

/// An amount for each node, such as its time or its error, which colours the cards.
struct Heat {
    QString title; ///< For the legend.
    std::unordered_map<NodeRef, double> amounts;
    std::function<QString(double)> format; ///< "1.2 ms". Empty for plain numbers.
    bool isSummed = true; ///< A scope shows its nodes' sum, or else their maximum.
};
using HeatPtr = std::shared_ptr<const Heat>;

} // namespace gs
