#pragma once

#include "engine/build/flow.h"

namespace gs::build {

/// Finds the loops and conds among the copies of a body's nodes, and gives each a Flow, so that it has a gradient.
/// One that is not built as TensorFlow 1 builds them stays a set of loose nodes. No node is added or changed.
void recoverFlows(Builder& builder, const Body& body, const std::vector<Operation*>& copies);

} // namespace gs::build
