#pragma once

#include "engine/graph/graph.h"
#include "engine/ops/inference.h"

namespace gs {

/// What is known of every tensor before a run, inside loops and functions too. Immutable once made.
class StaticShapes {
public:
    explicit StaticShapes(const Graph& graph);

    const Fact& fact(TensorRef tensor) const;
    const Shape& shape(TensorRef tensor) const { return fact(tensor).shape; }
    /// Why the node's inputs cannot fit it; empty if they can.
    std::string conflict(NodeRef node) const;

    struct SiteFacts {
        std::vector<int> firstOutput; ///< For each node, into `facts`.
        std::vector<Fact> facts;
        std::map<int, std::string> conflicts;
    };

private:
    std::unordered_map<const Site*, SiteFacts> m_sites;
};

} // namespace gs
