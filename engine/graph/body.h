#pragma once

#include "engine/graph/node.h"

#include <unordered_map>

namespace gs {

/// A v1 loop: the nodes between its Enters and its Exits.
struct Frame {
    std::string name; ///< Its name scope, such as "rnn/while".
    int parent = -1;
    int condition = -1; ///< Its LoopCond node, if it has one.
};

/// One use of a node's output. `input` and `output` are -1 for a control edge.
struct Use {
    int node;
    int input;
    int output;
};

/// The nodes of the top-level graph or of one function, with names resolved to indices.
struct Body {
    std::string name; ///< The function's; empty at the top level.
    std::vector<Node> nodes; ///< In the file's order, after a function's arguments.
    int argumentCount = 0;
    std::vector<Port> results;
    std::vector<int> controlResults;
    std::vector<Frame> frames; ///< Parents come before their children.
    /// Every node after its inputs, leaving out edges from NextIteration and those that close an illegal cycle.
    /// Otherwise as near the file's order as can be, with constants just before their first use.
    std::vector<int> order;
    std::vector<std::vector<Use>> uses; ///< For each node.
    std::unordered_map<std::string_view, int> indexByName;

    /// -1 if there is none.
    int find(std::string_view node) const
    {
        const auto found = indexByName.find(node);
        return found == indexByName.end() ? -1 : found->second;
    }
};

/// Fills in uses, order and frames from the nodes' inputs, and marks illegal cycles.
void analyseStructure(Body& body);

} // namespace gs
