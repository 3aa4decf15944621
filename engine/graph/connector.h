#pragma once

#include "engine/graph/body.h"

namespace gs {

/// Counts what a few bytes of a file can ask millions of, and throws past the limit.
class PortBudget {
public:
    void spend(size_t ports);

private:
    size_t m_spent = 0;
};

/// Resolves the names that a body's nodes give as their inputs.
class Connector {
public:
    Connector(Body& body, PortBudget& budget)
        : m_body(body)
        , m_budget(budget)
    {
    }

    /// Fills in each node's inputs and controls, or its problem.
    void connect(bool inFunction);
    /// "argument", "node:out:index" or, for a whole list, "node:out".
    std::vector<Port> resolveInFunction(std::string_view text);

private:
    /// "node" or "node:2".
    Port resolveInGraph(std::string_view text);
    Port portOf(int index, int output);

    Body& m_body;
    PortBudget& m_budget;
};

} // namespace gs
