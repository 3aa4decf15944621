#include "engine/debug/moment.h"

#include "engine/analysis/purposes.h"
#include "engine/debug/specials.h"

namespace gs {
namespace {

/// The position of the latest step that execution has passed.
int cursorOf(const Moment& moment)
{
    const StopReason reason = moment.stop.reason;
    return reason == StopReason::Finished || reason == StopReason::Error ? moment.state.next - 1 : moment.state.last;
}

bool isEdited(const Moment& moment, int64_t since, const std::function<bool(const Edit&)>& concerns)
{
    return std::ranges::any_of(moment.edits, [&](const Edit& edit) {
        return edit.step >= since && edit.step <= moment.state.steps && concerns(edit);
    });
}

bool isVariableEdited(const Moment& moment, Resources::Id id)
{
    return isEdited(moment, 0, [&](const Edit& edit) { return edit.slot < 0 && edit.variable == id; });
}

void showValue(const Moment& moment, const Tensor& value, Observation& observation)
{
    observation.value = value;
    if (value.dtype() == DType::Variant && value.size() == 1 && value.item<Variant>())
        observation.description = value.item<Variant>()->describe();
    if (!isHandle(value))
        return;
    const Resource& resource = moment.state.resources.at(value);
    observation.description = resource.describe();
    if (const auto* variable = dynamic_cast<const Variable*>(&resource)) {
        observation.value = variable->value;
        observation.isEdited = isVariableEdited(moment, *value.elements<Resources::Id>());
    }
}

void showWeight(const Moment& moment, const Node& node, Observation& observation)
{
    try {
        if (node.op == "Const")
            observation.value = node.attr<Tensor>("value");
        const auto& names = moment.state.resources.names();
        if (const auto id = isVariableOp(node) ? names.find(resourceName(node)) : names.end(); id != names.end())
            showValue(moment, Resources::handle(id->second), observation);
    } catch (const Error& error) {
        observation.description = error.cause;
    }
}

bool stretches(const Shape& operand, const Shape& result)
{
    return operand.size() > 1 && operand.size() < result.size();
}

} // namespace

std::string_view nameOf(StopReason reason)
{
    constexpr std::string_view names[] = {"start", "step",  "breakpoint",  "nan",
                                          "inf",   "error", "interrupted", "finished"};
    return names[static_cast<int>(reason)];
}

std::string Stop::text() const
{
    std::string place = beginsIteration ? "in " + name : "after " + name;
    if (reason == StopReason::Error)
        place = "in " + name;
    if (!iterations.empty())
        place += fmt::format(", {}iteration {}", beginsIteration ? "beginning " : "", fmt::join(iterations, ","));
    const std::string when = fmt::format("({}step {})", runCount > 1 ? fmt::format("run {}, ", run) : "", step);
    switch (reason) {
    case StopReason::Start:
        return "At the start";
    case StopReason::Finished:
        return fmt::format("Finished{} after {} steps", runCount > 1 ? fmt::format(" {} runs", runCount) : "", step);
    case StopReason::Breakpoint:
        return fmt::format("Breakpoint {} {} {}", breakpoint, place, when);
    case StopReason::NaN:
    case StopReason::Inf:
        return fmt::format("{} made by {} {}", reason == StopReason::NaN ? "NaN" : "Inf",
                           place.substr(place.find(' ') + 1), when);
    case StopReason::Error:
        return fmt::format("Error {} {}", place, when);
    case StopReason::Interrupted:
    case StopReason::Step:
        break;
    }
    return fmt::format("{} {} {}", reason == StopReason::Step ? "Paused" : "Interrupted", place, when);
}

NodeState Moment::status(NodeRef node) const
{
    if (!plan)
        return NodeState::Pending;
    if (stop.reason == StopReason::Error && stop.node == node)
        return NodeState::Failed;
    const int position = plan->stepOf(node);
    if (position < 0)
        return NodeState::Unneeded;
    const int cursor = cursorOf(*this);
    const int64_t ranAt = state.ranAt[position];
    if (ranAt <= state.stepsBeforeRun)
        return position <= cursor ? NodeState::Dead : NodeState::Pending;
    if (position > cursor)
        return NodeState::RanEarlier;

    NodeState status = NodeState::Ran;
    for (int loop = plan->blocks[plan->steps[position].block].loop; loop > 0;
         loop = plan->blocks[plan->blocks[loop].parent].loop) {
        const Block& block = plan->blocks[loop];
        if (ranAt > state.ranAt[block.begin])
            continue;
        if (cursor < block.end)
            return NodeState::Dead;
        status = NodeState::RanEarlier;
    }
    return status;
}

Observation Moment::observe(TensorRef tensor) const
{
    const bool isFed = plan && plan->feedSlots.contains(tensor);
    Observation observation{.status = isFed ? NodeState::Ran : status(tensor.node)};
    if (observation.status != NodeState::Ran && observation.status != NodeState::RanEarlier) {
        if (observation.status != NodeState::Dead)
            showWeight(*this, *tensor.node, observation);
        return observation;
    }
    const int position = plan->stepOf(tensor.node);
    const int slot = plan->slotOf(tensor);
    if (!isFed && plan->steps[position].action == Action::Switch
        && state.flags[plan->steps[position].flag + 1 + tensor.output])
        return {.status = NodeState::Dead};
    observation.step = isFed ? state.stepsBeforeRun : state.ranAt[position];
    showValue(*this, state.values[slot], observation);
    observation.isEdited =
        observation.isEdited || isEdited(*this, observation.step, [&](const Edit& edit) { return edit.slot == slot; });
    return observation;
}

std::vector<StackLevel> Moment::stack() const
{
    std::vector<StackLevel> levels;
    if (!plan || !stop.node)
        return levels;
    const int position = stop.reason == StopReason::Error ? state.next : state.last;
    for (int index = plan->steps[position].block; index > 0; index = plan->blocks[index].parent) {
        const Block& block = plan->blocks[index];
        levels.insert(levels.begin(), {block.kind, block.node, block.name(), block.role, state.iterations[index]});
    }
    return levels;
}

std::optional<LoopState> Moment::loopState(NodeRef node) const
{
    if (!plan)
        return std::nullopt;
    const auto block = std::ranges::find_if(plan->blocks, [&](const Block& candidate) {
        if (candidate.kind != Block::Kind::Loop || candidate.node.site != node.site)
            return false;
        return node->role == Role::While ? candidate.node == node
                                         : candidate.node->role != Role::While && candidate.node->frame == node->frame;
    });
    if (block == plan->blocks.end() || state.ranAt[block->begin] <= state.stepsBeforeRun)
        return std::nullopt;

    const int index = static_cast<int>(block - plan->blocks.begin());
    LoopState loop{state.iterations[index], cursorOf(*this) >= block->begin && cursorOf(*this) < block->end};
    const auto add = [&](TensorRef tensor, int slot) {
        Observation observation;
        showValue(*this, state.values[slot], observation);
        loop.variables.emplace_back(tensor, observation.value);
    };
    if (node->role == Role::While) {
        const Site& body = *node.callees()[1];
        for (int output = 0; output < node->outputCount(); ++output) {
            if (!isInvariant(body.body, output))
                add({body.node(output), 0}, plan->slotOf({node, output}));
        }
    }
    for (int position = block->begin; position < block->end; ++position) {
        const Step& step = plan->steps[position];
        if (step.action != Action::LoopMerge || step.block != index)
            continue;
        const bool hasMerged = state.ranAt[position] > state.ranAt[block->begin];
        add({step.node, 0},
            hasMerged ? step.wiring.firstOutput
                      : step.wiring.inputs[loop.iteration > 0 ? 1 - step.operands[2] : step.operands[2]]);
    }
    return loop;
}

std::vector<VariableState> Moment::variables() const
{
    std::vector<VariableState> variables;
    for (const auto& [name, id] : state.resources.names()) {
        if (const auto* variable = dynamic_cast<const Variable*>(&state.resources.at(Resources::handle(id))))
            variables.push_back({name, variable->value, isVariableEdited(*this, id)});
    }
    return variables;
}

NamedTensors Moment::results() const
{
    NamedTensors results;
    for (const Plan::Result& result : plan ? std::span(plan->results) : std::span<const Plan::Result>{}) {
        if (const Observation observation = observe(result.fetch.tensor);
            observation.status == NodeState::Ran && observation.value.hasValue())
            results.emplace_back(result.fetch.name, observation.value);
    }
    return results;
}

std::vector<std::pair<NodeRef, std::string>> Moment::warnings() const
{
    std::vector<std::pair<NodeRef, std::string>> warnings;
    for (int position = 0; plan && position < std::ssize(plan->steps); ++position) {
        const Step& step = plan->steps[position];
        if (step.action != Action::Compute || step.wiring.inputCount != 2 || step.wiring.outputCount != 1
            || state.ranAt[position] <= state.stepsBeforeRun)
            continue;
        const Shape& left = state.values[step.wiring.inputs[0]].shape();
        const Shape& right = state.values[step.wiring.inputs[1]].shape();
        const Shape& result = state.values[step.wiring.firstOutput].shape();
        if (stretches(left, result) && stretches(right, result) && broadcasts(*step.node))
            warnings.emplace_back(step.node,
                                  fmt::format("broadcasting {} with {} stretches both to {}", left, right, result));
    }
    return warnings;
}

} // namespace gs
