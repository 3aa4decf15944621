#pragma once

#include "engine/debug/breakpoint.h"
#include "engine/debug/specials.h"
#include "engine/debug/timeline.h"

namespace gs {

/// Breakpoints compiled for one plan, so that a step costs nothing unless one is on it.
class Tripwires {
public:
    Tripwires(const Plan& plan, std::span<const Breakpoint* const> breakpoints, std::span<const NodeRef> ignored);

    /// A watcher with these traps, and `after` as given. It must not outlive this object.
    Watcher watcher(std::function<bool(const Point&, int position)> after);
    /// The first breakpoint that holds for the step that has just run.
    const Breakpoint* tripped(const State& state, int position) const;

private:
    struct Wire {
        const Breakpoint* breakpoint;
        std::vector<std::pair<int, int64_t>> iterations; ///< Loop blocks, and the iteration that each must be in.
        int slot = -1; ///< For a condition.
        SpecialFinder* finder = nullptr;
    };

    void addWire(const Breakpoint& breakpoint, int position, int slot);
    void addSpecial(const Breakpoint& breakpoint, std::span<const NodeRef> ignored);

    const Plan& m_plan;
    std::vector<uint8_t> m_traps;
    std::vector<std::vector<Wire>> m_wires;
    std::deque<SpecialFinder> m_finders;
};

} // namespace gs
