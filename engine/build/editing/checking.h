#pragma once

#include "engine/build/editing/edits.h"

namespace gs::build {

/// Throws if there is no such top-level node.
int indexOf(const Draft& draft, std::string_view node);

/// Why the dtypes of the node's connected inputs do not fit it; empty if they do.
std::string typeProblem(NodeRef node);

/// Sets the type attributes of a node, and of all that follows it, from their inputs wherever those agree.
void inferTypesFrom(Draft& draft, int start);

/// The attribute follows from the op's inputs.
bool isInferred(const OpSignature& signature, std::string_view attr);

/// The nodes, and the constants under their names that only they use.
std::vector<bool> withOwnConstants(const Draft& draft, const Names& nodes);

/// Splits at commas and spaces that are outside brackets and quotes.
Names splitArguments(std::string_view text);

} // namespace gs::build
