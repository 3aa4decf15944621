#pragma once

#include "engine/build/editing/draft.h"
#include "engine/ops/resources.h"

// Each of these throws an Error that gives the reason, and may then leave the draft half changed: work on a copy.

namespace gs::build {

struct Cut {
    std::vector<std::string> inputs; ///< Tensors that become placeholders.
    std::vector<std::string> outputs; ///< Tensors or ops. Empty means the signature's, else the model's main outputs.
    std::string signature; ///< Its keys may stand for tensors.
};

/// Keeps what the outputs need, back to the inputs. Calls are inlined if an end lies inside one.
void cut(Draft& draft, const Cut& ends);

/// Cuts, inlines the calls, and turns the variables that are left into constants of their `values`.
/// A variable that the outputs change is refused.
void freeze(Draft& draft, const Cut& ends, const Resources& values);

/// Sets the first size of the main inputs, and of the Reshapes that spell it out. It may be unknownDim.
void setBatchSize(Draft& draft, int64_t size);

/// Puts the nodes of each top-level call under its name, and an IdentityN in its place. False if there was none.
bool inlineCalls(Draft& draft);

/// What a GraphDef of this model would lack, such as its variables' values, as sentences with remedies.
std::vector<std::string> savingCaveats(const Model& model);

/// Atomically, as text if the name ends in .pbtxt.
void saveGraph(const Graph& graph, const std::filesystem::path& file);

} // namespace gs::build
