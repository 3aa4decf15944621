#include "engine/debug/tripwires.h"

namespace gs {

Tripwires::Tripwires(const Plan& plan, std::span<const Breakpoint* const> breakpoints, std::span<const NodeRef> ignored)
    : m_plan(plan)
    , m_traps(plan.steps.size())
    , m_wires(plan.steps.size())
{
    for (const Breakpoint* breakpoint : breakpoints) {
        if (breakpoint->kind == Breakpoint::Kind::NaN || breakpoint->kind == Breakpoint::Kind::Inf)
            addSpecial(*breakpoint, ignored);
        for (const NodeRef node : breakpoint->nodes) {
            if (breakpoint->kind == Breakpoint::Kind::Loop) {
                const auto isThatLoop = [&](const Block& block) {
                    return block.kind == Block::Kind::Loop && block.node == node;
                };
                if (const auto loop = std::ranges::find_if(plan.blocks, isThatLoop); loop != plan.blocks.end())
                    addWire(*breakpoint, loop->begin, -1);
            } else if (plan.stepOf(node) >= 0 && (!breakpoint->condition || breakpoint->output < node->outputCount())) {
                addWire(*breakpoint, plan.stepOf(node),
                        breakpoint->condition ? plan.slotOf({node, breakpoint->output}) : -1);
            }
        }
    }
}

void Tripwires::addWire(const Breakpoint& breakpoint, int position, int slot)
{
    std::vector<int> loops;
    for (int loop = m_plan.blocks[m_plan.steps[position].block].loop; loop > 0;
         loop = m_plan.blocks[m_plan.blocks[loop].parent].loop)
        loops.insert(loops.begin(), loop);
    if (breakpoint.iterations.size() > loops.size())
        return;
    Wire wire{.breakpoint = &breakpoint, .slot = slot};
    for (size_t level = 0; level < breakpoint.iterations.size(); ++level)
        wire.iterations.emplace_back(breakpoint.iterations.size() == 1 ? loops.back() : loops[level],
                                     breakpoint.iterations[level]);
    m_wires[position].push_back(std::move(wire));
    m_traps[position] |= Control::After;
}

void Tripwires::addSpecial(const Breakpoint& breakpoint, std::span<const NodeRef> ignored)
{
    SpecialFinder& finder =
        m_finders.emplace_back(m_plan, breakpoint.kind == Breakpoint::Kind::NaN ? Special::NaN : Special::Inf);
    for (int position = 0; position < std::ssize(m_plan.steps); ++position) {
        const uint8_t traps = finder.trapsAt(position);
        if (traps == 0 || std::ranges::binary_search(ignored, m_plan.steps[position].node))
            continue;
        m_traps[position] |= traps;
        // A NaN matters more than an ordinary breakpoint on the same node.
        std::vector<Wire>& wires = m_wires[position];
        wires.insert(breakpoint.kind == Breakpoint::Kind::NaN ? wires.begin() : wires.end(),
                     {.breakpoint = &breakpoint, .finder = &finder});
    }
}

Watcher Tripwires::watcher(std::function<bool(const Point&, int position)> after)
{
    const auto before = [this](const Point& point, int position) {
        for (SpecialFinder& finder : m_finders)
            finder.before(point.state, position);
    };
    return {m_traps, before, std::move(after)};
}

const Breakpoint* Tripwires::tripped(const State& state, int position) const
{
    const Step& step = m_plan.steps[position];
    for (const Wire& wire : m_wires[position]) {
        if (std::ranges::any_of(wire.iterations,
                                [&](const auto& loop) { return state.iterations[loop.first] != loop.second; }))
            continue;
        if (wire.finder && !wire.finder->made(state, position))
            continue;
        const bool isDead =
            step.action == Action::Switch && wire.slot >= 0 && state.flags[step.flag + 1 + wire.breakpoint->output];
        if (wire.slot < 0 || (!isDead && wire.breakpoint->condition->holdsFor(state.valueAt(wire.slot))))
            return wire.breakpoint;
    }
    return nullptr;
}

} // namespace gs
