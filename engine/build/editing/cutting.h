#pragma once

#include "engine/build/editing/surgery.h"

namespace gs::build {

/// A cut's ends, by the names that they have once calls are inlined.
struct Ends {
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
    bool areInsideCalls = false;
};

bool isTable(const Node& node);

/// Throws for an end inside a loop or a branch.
Ends resolveEnds(const Model& model, const Cut& cut);

/// For ends at the top level.
void keepBetween(Draft& draft, const std::vector<std::string>& inputs, const std::vector<std::string>& outputs);

/// Leaves no call at the top level.
void cutInlining(Draft& draft, const Ends& ends);

} // namespace gs::build
