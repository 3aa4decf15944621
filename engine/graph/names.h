#pragma once

#include "engine/graph/graph.h"

namespace gs {

/// The node with exactly this path, else the only one whose path ends in it.
/// Throws, with candidates, if there is none or several.
NodeRef findNode(const Graph& graph, std::string_view name);

/// The same for "node:N". Without ":N" it is output 0.
TensorRef findTensor(const Graph& graph, std::string_view name);

/// The node with exactly this path, else every node of that scope, else the only node whose path ends in it.
/// A trailing slash asks for the scope. Throws as findNode() does.
std::vector<NodeRef> findNodeOrScope(const Graph& graph, std::string_view name);

} // namespace gs
