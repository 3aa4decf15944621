#pragma once

#include "engine/build/builder.h"

namespace gs::build {

/// Runs the top level of a builder's graph, after `inits`, and gives the fetched values in order.
std::vector<Tensor> evaluate(Builder& builder, const Values& fetches, const std::map<Value, Tensor>& feeds = {},
                             const std::vector<Operation*>& inits = {});

} // namespace gs::build
