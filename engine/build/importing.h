#pragma once

#include "engine/build/builder.h"

namespace gs::build {

/// As tf.import_graph_def: copies a graph's nodes and functions into a fresh name scope, or with an empty `prefix`
/// into the current one. `inputs` replaces tensors, named as "x:0". Gives the new operations by their old names.
std::map<std::string, Operation*> importGraph(Builder& builder, const Graph& graph, std::string_view prefix,
                                              const std::map<std::string, Value>& inputs = {});

} // namespace gs::build
