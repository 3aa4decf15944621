#pragma once

#include "engine/graph/graph.h"

namespace gs {

/// The top-level node whose call holds this one, or the node itself if it is in no function.
inline NodeRef outermost(NodeRef node)
{
    while (node.site->caller)
        node = node.site->caller;
    return node;
}

} // namespace gs
