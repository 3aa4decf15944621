#pragma once

#include "engine/graph/graph.h"

namespace gs {

/// `STAT OP NUMBER`. `value` holds if it does for any element.
struct Condition {
    enum class Stat { Value, Min, Max, Mean, AbsMax, Size };
    enum class Comparison { Less, LessEqual, Greater, GreaterEqual, Equal, NotEqual };

    Stat stat;
    Comparison comparison;
    double number;

    bool holdsFor(const Tensor& tensor) const;
};

struct Breakpoint {
    enum class Kind { Nodes, Loop, NaN, Inf };

    int id = 0;
    std::string text; ///< What follows `break`.
    bool isEnabled = true;
    int64_t hits = 0;

    Kind kind = Kind::Nodes;
    std::vector<NodeRef> nodes; ///< For a loop: its While, or its LoopCond.
    int output = 0; ///< The one that the condition looks at.
    std::vector<int64_t> iterations;
    std::optional<Condition> condition;
};

/// From "NAME [iteration I[,J...]] [if STAT OP NUMBER]", "op TYPE ...", "nan" or "inf". Throws on a wrong one.
Breakpoint parseBreakpoint(const Graph& graph, std::string_view text);

/// A name as a console command needs it: in quotes if it holds a space or a quote, or is a keyword.
std::string quotedName(std::string_view name);

} // namespace gs
