#pragma once

#include "engine/build/builder.h"

namespace gs::build {

/// Makes a function's stateful operations run in the order they were added, and gives those that must run.
std::vector<Operation*> orderEffects(Block& block);

/// Makes a function's results wait for its reads and effects, through a NoOp, as tf.function does.
void awaitState(Block& block, const Values& results);

bool isStateful(const Block& block);

} // namespace gs::build
