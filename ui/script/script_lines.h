#pragma once

#include "engine/build/builder.h"

namespace gs {

/// The nodes that a line of the script made, in the graph's order.
std::vector<NodeRef> nodesOfLine(const build::Snapshot& graph, int line);

/// Those of them whose results leave the line. A breakpoint on the line stops at these.
std::vector<NodeRef> resultsOfLine(const build::Snapshot& graph, int line);

} // namespace gs
