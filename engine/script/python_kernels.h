#pragma once

#include "engine/run/plan.h"

namespace gs::script {

/// Moves resources elsewhere while it lives, so that changing them need not copy.
class Loan {
public:
    Loan(Resources& lender, Resources& borrower)
        : m_lender(lender)
        , m_borrower(borrower)
    {
        std::swap(m_lender, m_borrower);
    }
    Loan(const Loan&) = delete;
    ~Loan() { std::swap(m_lender, m_borrower); }

private:
    Resources& m_lender;
    Resources& m_borrower;
};

class Host;

/// The script whose functions a graph calls.
struct Owner {
    std::weak_ptr<Host> host;
    std::shared_ptr<Resources> home; ///< Where eager ops look for variables. A run lends it its own during a call.
};

// These kernels are not in the registry, so a graph that comes from a file can never run Python.

/// A kernel for an op that calls the running script's functions or writes to its standard output; else none.
Kernel pythonKernel(const Node& node, const Owner& owner, bool mayBeReplayed);

/// compilePlan(), with those kernels.
PlanPtr compileScriptPlan(const Graph& graph, const Request& request, Values values, const Owner& owner);

} // namespace gs::script
