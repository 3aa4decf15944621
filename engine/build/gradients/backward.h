#pragma once

#include "engine/build/gradients.h"
#include "engine/build/gradients/sweep.h"

namespace gs::build {

/// What holds for the whole of one computation of gradients.
struct Pass {
    std::string scope;
    CustomRule custom;
};

/// Builds the gradients of one block's operations in the current one. Gives one for each source, or null.
Values backpropagate(const Sweep& sweep, const Values& targets, const Values& seeds, const Values& sources,
                     const Pass& pass);

/// The gradient of each of a flow's inputs, by a flow of the same kind that runs it backward.
Values flowGradients(Flow& flow, const Values& incoming, const std::vector<bool>& wanted, const Pass& pass);

/// Widens a flow, so that it gives every value inside it that its gradient could need.
void exposeAll(Flow& flow);

} // namespace gs::build
