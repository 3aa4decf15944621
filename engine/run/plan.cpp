#include "engine/run/plan.h"

namespace gs {

std::string Block::name() const
{
    if (!node)
        return {};
    std::string path = node.path();
    if (kind != Kind::Loop || node->role == Role::While)
        return path;
    return path.substr(0, path.size() - node->name.size()) + node.site->body.frames[node->frame].name;
}

int Plan::stepOf(NodeRef node) const
{
    const auto site = sites.find(node.site);
    return site == sites.end() ? -1 : site->second.steps[node.index];
}

int Plan::slotOf(TensorRef tensor) const
{
    if (const auto fed = feedSlots.find(tensor); fed != feedSlots.end())
        return fed->second;
    return stepOf(tensor.node) < 0 ? -1 : sites.at(tensor.node.site).firstSlots[tensor.node.index] + tensor.output;
}

std::span<const int> Plan::keep(std::span<const int> list)
{
    // Chunks never grow, so earlier lists stay where they are, and neighbouring steps' lists lie together.
    constexpr size_t chunkSize = 4096;
    if (pool.empty() || pool.back().size() + list.size() > pool.back().capacity())
        pool.emplace_back().reserve(std::max(chunkSize, list.size()));
    std::vector<int>& chunk = pool.back();
    chunk.insert(chunk.end(), list.begin(), list.end());
    return std::span(chunk).last(list.size());
}

std::string planListing(const Plan& plan)
{
    constexpr std::string_view actions[] = {"compute",      "forward",    "read",       "mark",        "switch",
                                            "merge",        "loop-merge", "begin-loop", "iterate",     "repeat-if-live",
                                            "leave-unless", "branch",     "jump",       "expect-live", "end"};
    std::string text;
    for (size_t position = 0; position < plan.steps.size(); ++position) {
        const Step& step = plan.steps[position];
        const Wiring& wiring = step.wiring;
        text += fmt::format("{:5}  {:{}}", position, "", 2 * plan.blocks[step.block].depth);
        for (int output = 0; output < wiring.outputCount; ++output)
            text += fmt::format("%{}{}", wiring.firstOutput + output, output + 1 < wiring.outputCount ? ", " : " = ");
        text += step.action == Action::Compute ? step.node->op : actions[static_cast<int>(step.action)];
        if (wiring.inputCount > 0)
            text += fmt::format(" %{}", fmt::join(wiring.inputs, wiring.inputs + wiring.inputCount, ", %"));
        if (step.action == Action::Branch)
            text += fmt::format(" -> {}", fmt::join(step.operands, ", "));
        else if (step.target >= 0 && step.action != Action::Mark && step.action != Action::BeginLoop)
            text += fmt::format(" -> {}", step.target);
        if (step.isCounted && step.action != Action::Iterate)
            text += "  ; " + step.node.path();
        text += '\n';
    }
    return text;
}

} // namespace gs
