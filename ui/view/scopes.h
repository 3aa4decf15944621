#pragma once

#include "ui/view/flow.h"

namespace gs::picture {

enum class Kind : uint8_t {
    Root,
    Card,
    Scope,
    Call,
    Loop,
    Cond,
    Branch, ///< A loop's condition or body, or one way of a cond.
    Block, ///< Siblings whose names begin alike: "block_3_conv", "block_3_relu".
    Series, ///< Like siblings that do not feed each other: "Assign_1" to "Assign_40".
    Section, ///< A stretch of a scope that is too large to lay out at once.
    Aside, ///< Machinery that stands beside the model.
};

struct Scope {
    Kind kind = Kind::Scope;
    int parent = -1;
    int depth = 0;
    std::string_view segment;
    std::string path; ///< Without the last slash. A Branch has its parent's; an Aside has none.
    int node = -1; ///< The caller, or a v1 loop's LoopCond.
};

/// The nesting that the cards' names, loops, conds and calls give, before anything is split, merged or folded.
struct Scopes {
    Scopes(const Flow& flow, const Simplifications& simplifications);

    std::vector<Scope> all; ///< The root is first, and parents come before their children.
    std::vector<int> scopeOf; ///< For each card; and for each Caller, its own.
    std::vector<std::string_view> leafOf; ///< For each card, its name within that scope.

    /// The child of `scope` that holds the card, or `scope` itself.
    int childHolding(int scope, int card) const;
};

/// For each top-level node, whether it belongs to the model and yet no edge ties it to a main input or output.
std::vector<bool> findUnconnected(const Flow& flow);

} // namespace gs::picture
