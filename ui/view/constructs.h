#pragma once

#include "engine/graph/body.h"

namespace gs::picture {

enum class Side : uint8_t { None, Condition, Body, Then, Else };

/// A position among the v1 loops and conds of a Body.
struct Place {
    int construct = -1; ///< -1 outside all of them.
    Side side = Side::None;
};

struct Construct {
    bool isLoop = false;
    std::string_view scope;
    int anchor = -1; ///< A loop's LoopCond, or a cond's first Switch.
    int frame = -1; ///< The innermost loop, which may be itself.
    Place parent;
    int depth = 0;
};

/// What a node does for its loop or cond.
enum class Duty : uint8_t { None, Variable, NextValue, Choice, Plumbing };

/// The loops and conds that Switch and Merge nodes spell out. A cond is known by the names that tf.cond gives;
/// other Switches stay ordinary ops.
struct Constructs {
    explicit Constructs(const Body& body);

    std::vector<Construct> all; ///< Parents come first.
    std::vector<Place> places; ///< For each node.
    std::vector<Duty> duties; ///< For each node.
};

/// The NextIteration that feeds a Merge, or -1.
int nextIterationOf(const Body& body, const Node& merge);

} // namespace gs::picture
