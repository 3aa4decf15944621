#pragma once

#include "engine/run/request.h"

namespace gs {

/// Which of a site's nodes must run for `roots` and the site's results, cutting at fed tensors.
std::vector<bool> neededNodes(const Site& site, std::vector<int> roots, const std::map<TensorRef, Tensor>& feeds);

/// A node, or a whole v1 loop.
struct Unit {
    int node = -1;
    int frame = -1;
};

/// The order in which needed nodes run: a list for each v1 frame, after one for the nodes outside any.
/// A loop is one unit in its parent's list, with its Enters before it and its Exits after it.
std::vector<std::vector<Unit>> scheduleNodes(const Body& body, const std::vector<bool>& needed);

} // namespace gs
