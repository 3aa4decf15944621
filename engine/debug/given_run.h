#pragma once

#include "engine/ops/environment.h"
#include "engine/run/plan.h"

namespace gs {

/// A run that its owner, such as a script, has set up, in place of a model's checkpoint and init ops.
struct GivenRun {
    Request request;
    Environment environment;
    Resources resources;
    std::function<PlanPtr(const Graph&, const Request&)> compile; ///< Its plans keep every value.
};

} // namespace gs
