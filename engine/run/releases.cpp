#include "engine/run/compiler.h"

namespace gs {
namespace {

constexpr int never = std::numeric_limits<int>::max();

/// A value made outside a loop and read inside it is needed until that loop has ended.
int endOfNeed(const Plan& plan, int reader, int writer)
{
    int end = reader;
    for (int loop = plan.blocks[plan.steps[reader].block].loop; loop > 0;
         loop = plan.blocks[plan.blocks[loop].parent].loop) {
        if (writer >= plan.blocks[loop].begin && writer < plan.blocks[loop].end)
            break;
        end = plan.blocks[loop].end;
    }
    return end;
}

/// For each slot, the step after which nothing needs it.
std::vector<int> lastNeeds(const Plan& plan)
{
    std::vector<int> writers(plan.slotCount, -1);
    for (int position = static_cast<int>(plan.steps.size()) - 1; position >= 0; --position) {
        const Wiring& wiring = plan.steps[position].wiring;
        std::fill_n(writers.begin() + wiring.firstOutput, wiring.outputCount, position);
    }
    std::vector<int> ends(plan.slotCount, -1);
    for (int position = 0; position < std::ssize(plan.steps); ++position) {
        const Wiring& wiring = plan.steps[position].wiring;
        for (const int slot : std::span(wiring.inputs, wiring.inputCount))
            ends[slot] = std::max(ends[slot], endOfNeed(plan, position, writers[slot]));
    }
    for (int slot = 0; slot < plan.slotCount; ++slot) {
        if (ends[slot] < 0)
            ends[slot] = writers[slot] < 0 ? never : writers[slot];
    }
    // Scalars that hold no buffer have nothing to free.
    for (const Step& step : plan.steps) {
        if (step.action == Action::Merge || step.action == Action::LoopMerge)
            ends[step.wiring.firstOutput + 1] = never;
        if (step.action == Action::Forward && step.isCounted
            && (step.node->op == "Const" || step.node->role == Role::LoopCond))
            ends[step.wiring.firstOutput] = never;
    }
    for (const auto& feed : plan.feedSlots)
        ends[feed.second] = never;
    for (const auto& constant : plan.constants)
        ends[constant.first] = never;
    for (const Plan::Result& result : plan.results)
        ends[result.slot] = never;
    return ends;
}

} // namespace

void planReleases(Plan& plan)
{
    const std::vector<int> ends = lastNeeds(plan);
    std::vector<std::vector<int>> releases(plan.steps.size());
    for (int slot = 0; slot < plan.slotCount; ++slot) {
        if (ends[slot] != never)
            releases[ends[slot]].push_back(slot);
    }
    for (int position = 0; position < std::ssize(plan.steps); ++position) {
        Step& step = plan.steps[position];
        step.releases = plan.keep(releases[position]);
        const std::span inputs(step.wiring.inputs, step.wiring.inputCount);
        for (int input = 0; input < std::min(step.wiring.inputCount, 32); ++input) {
            if (ends[inputs[input]] == position && std::ranges::count(inputs, inputs[input]) == 1)
                step.wiring.expiring |= 1U << input;
        }
    }
}

} // namespace gs
