#pragma once

#include "engine/analysis/summary.h"

namespace gs {

/// Tells the model from the machinery around it, for each top-level node.
std::vector<Purpose> findPurposes(const Graph& graph, const ModelFile& file);

bool isVariableOp(const Node& node);
/// It gives other numbers each time that it runs.
bool isRandomOp(const Node& node);
/// A placeholder, or an op that takes data from a queue or an iterator.
bool isInputOp(const Node& node);
/// "gradients/", "gradients_1/" or "gradient_tape/", at any depth.
bool isInGradientScope(std::string_view name);
/// A While's body hands this variable back unchanged.
bool isInvariant(const Body& body, int variable);
/// The node, or any node of the functions that it calls, is such.
bool isOrCalls(NodeRef node, const std::function<bool(const Node&)>& isSuch);

} // namespace gs
