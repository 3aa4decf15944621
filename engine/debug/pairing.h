#pragma once

#include "engine/graph/graph.h"

namespace gs {

/// Pairs the nodes of two graphs, or of a graph and a list of names: by their whole paths where those agree,
/// otherwise by their paths without import and call prefixes, where that leaves one candidate on each side.
/// Gives, for each of `ours`, an index into `theirs`, or -1. `given` overrides both rules.
std::vector<int> pairNames(const std::vector<std::string>& ours, const std::vector<std::string>& theirs,
                           const std::map<std::string, std::string>& given);

} // namespace gs
