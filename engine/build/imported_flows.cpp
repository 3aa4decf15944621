#include "engine/build/imported_flows.h"

#include <unordered_set>

namespace gs::build {
namespace {

/// A loop or a cond that has been found.
struct Region {
    std::string scope;
    std::vector<std::vector<Operation*>> arms; ///< With all that is nested in them. A loop has one.
    std::vector<Operation*> ends; ///< Its Exits or Merges.
    std::variant<LoopNodes, CondNodes> nodes;
};

std::string scopeOf(const Operation& operation)
{
    return std::string(operation.node.name.substr(0, operation.node.name.rfind('/') + 1));
}

bool isConstantEnter(const Operation& operation)
{
    return operation.node.role == Role::Enter && operation.node.attrOr("is_constant", false);
}

class Finder {
public:
    Finder(const Body& body, const std::vector<Operation*>& copies)
        : m_body(body)
        , m_copies(copies)
    {
    }

    std::vector<Region> loops() const
    {
        std::vector<std::vector<int>> own(m_body.frames.size());
        std::vector<std::vector<Operation*>> nested(m_body.frames.size());
        for (int index = 0; index < std::ssize(m_copies); ++index) {
            const int home = frameOf(index);
            if (home >= 0)
                own[home].push_back(index);
            for (int frame = home; frame >= 0; frame = m_body.frames[frame].parent) {
                if (frame != home || m_body.nodes[index].role != Role::Exit)
                    nested[frame].push_back(m_copies[index]);
            }
        }
        std::vector<Region> regions;
        for (size_t frame = 0; frame < own.size(); ++frame) {
            if (std::optional<Region> region = loop(m_body.frames[frame].condition, own[frame])) {
                region->arms = {std::move(nested[frame])};
                regions.push_back(std::move(*region));
            }
        }
        return regions;
    }

    std::vector<Region> conds() const
    {
        std::map<std::string, std::vector<Operation*>> merges;
        for (Operation* operation : m_copies) {
            if (operation->node.role == Role::Merge && operation->inputs.size() == 2)
                merges[scopeOf(*operation)].push_back(operation);
        }
        std::vector<Region> regions;
        for (Operation* operation : m_copies) {
            if (operation->node.op != "Identity" || operation->inputs.size() != 1)
                continue;
            const std::string scope = scopeOf(*operation);
            if (operation->node.name != scope + "pred_id" || !merges.contains(scope))
                continue;
            Region region{scope, {{}, {}}, merges[scope], CondNodes{operation->output(), merges[scope]}};
            if (fillArm(region, 0) && fillArm(region, 1) && areApart(region))
                regions.push_back(std::move(region));
        }
        return regions;
    }

private:
    /// Here an Enter counts as inside its loop.
    int frameOf(int index) const
    {
        const bool enters = m_body.nodes[index].role == Role::Enter && !m_body.uses[index].empty();
        return m_body.nodes[enters ? m_body.uses[index].front().node : index].frame;
    }

    /// The only consumer with that role, or -1.
    int consumer(int index, int output, Role role) const
    {
        const auto fits = [&](const Use& use) {
            return use.output == output && use.input == 0 && m_body.nodes[use.node].role == role;
        };
        const std::vector<Use>& uses = m_body.uses[index];
        return std::ranges::count_if(uses, fits) == 1 ? std::ranges::find_if(uses, fits)->node : -1;
    }

    std::optional<LoopNodes::Variable> variableFrom(int enter, Value condition) const
    {
        const int merge = consumer(enter, 0, Role::Merge);
        const int choice = merge < 0 ? -1 : consumer(merge, 0, Role::Switch);
        if (choice < 0 || m_body.uses[enter].size() != 1)
            return std::nullopt;
        const Values& merged = m_copies[merge]->inputs;
        const Values switched{m_copies[merge]->output(), condition};
        if (merged.size() != 2 || merged[0].op != m_copies[enter] || merged[1].op->node.role != Role::NextIteration
            || merged[1].op->inputs.size() != 1 || m_copies[choice]->inputs != switched)
            return std::nullopt;
        const int exit = consumer(choice, 0, Role::Exit);
        return LoopNodes::Variable{m_copies[merge], m_copies[choice], exit < 0 ? nullptr : m_copies[exit]};
    }

    std::optional<Region> loop(int condition, const std::vector<int>& members) const
    {
        if (condition < 0)
            return std::nullopt;
        LoopNodes nodes{m_copies[condition]->output()};
        Region region{scopeOf(*m_copies[condition])};
        for (const int index : members) {
            if (m_body.nodes[index].role != Role::Enter || frameOf(index) == m_body.nodes[index].frame)
                continue;
            if (m_copies[index]->inputs.size() != 1)
                return std::nullopt;
            if (isConstantEnter(*m_copies[index])) {
                nodes.constants.push_back(m_copies[index]);
                continue;
            }
            const std::optional<LoopNodes::Variable> variable = variableFrom(index, nodes.condition);
            if (!variable)
                return std::nullopt;
            nodes.variables.push_back(*variable);
            if (variable->exit)
                region.ends.push_back(variable->exit);
        }
        if (region.ends.empty())
            return std::nullopt;
        region.nodes = std::move(nodes);
        return region;
    }

    /// Walks back from the Merges. False unless every path ends at one of the cond's Switches, on this arm's side.
    static bool fillArm(Region& region, int arm)
    {
        CondNodes& nodes = std::get<CondNodes>(region.nodes);
        const int side = 1 - arm;
        const Value predicate = nodes.selector.op->inputs[0];
        std::unordered_set<const Operation*> seen;
        Values pending;
        for (const Operation* merge : nodes.merges)
            pending.push_back(merge->inputs[side]);
        while (!pending.empty()) {
            const auto [operation, output] = pending.back();
            pending.pop_back();
            const Values& inputs = operation->inputs;
            const bool isSwitch = operation->node.role == Role::Switch && inputs.size() == 2;
            const bool admits = isSwitch && inputs[1] == nodes.selector;
            const bool isPivot = isSwitch && inputs == Values{predicate, predicate};
            if (((admits || isPivot) && output != side) || (inputs.empty() && operation->controls.empty()))
                return false;
            if (isPivot || !seen.insert(operation).second)
                continue;
            region.arms[arm].push_back(operation);
            if (admits)
                nodes.switches[arm].push_back(operation);
            else if (!inputs.empty())
                pending.insert(pending.end(), inputs.begin(), inputs.end());
            else
                pending.push_back(pivotOf(*operation));
        }
        return true;
    }

    /// What keeps an operation without inputs in its branch or loop.
    static Value pivotOf(const Operation& operation)
    {
        const auto isPivot = [](const Operation* control) {
            return control->node.role == Role::Merge
                || (control->inputs.size() == 1 && control->inputs[0].op->node.role == Role::Switch);
        };
        const auto found = std::ranges::find_if(operation.controls, isPivot);
        return {found == operation.controls.end() ? operation.controls.front() : *found};
    }

    static bool areApart(const Region& cond)
    {
        const std::unordered_set<const Operation*> first(cond.arms[0].begin(), cond.arms[0].end());
        return std::ranges::none_of(cond.arms[1], [&](const Operation* each) { return first.contains(each); });
    }

    const Body& m_body;
    const std::vector<Operation*>& m_copies;
};

/// What it pops comes from none of its inputs, so a gradient must meet those nodes, and refuse them.
bool popsStacks(const Region& region)
{
    const auto pops = [](const Operation* each) { return each->node.op.starts_with("StackPop"); };
    return std::ranges::any_of(region.arms, [&](const auto& arm) { return std::ranges::any_of(arm, pops); });
}

void adopt(Builder& builder, const Region& region, Block& parent)
{
    const Inside inside(parent, region.scope);
    Flow& flow = builder.keep(std::visit([&](const auto& nodes) { return adoptFrames(builder, nodes); }, region.nodes));
    for (size_t arm = 0; arm < region.arms.size(); ++arm) {
        for (Operation* operation : region.arms[arm])
            operation->block = flow.arms[arm].block;
    }
    for (Operation* end : region.ends) {
        end->block = &parent;
        end->flow = &flow;
    }
}

} // namespace

void recoverFlows(Builder& builder, const Body& body, const std::vector<Operation*>& copies)
{
    const Finder finder(body, copies);
    std::vector<Region> regions = finder.loops();
    std::ranges::move(finder.conds(), std::back_inserter(regions));
    std::erase_if(regions, popsStacks);

    std::unordered_map<const Operation*, int> depths;
    for (const Region& region : regions) {
        for (const std::vector<Operation*>& arm : region.arms) {
            for (const Operation* operation : arm)
                ++depths[operation];
        }
    }
    // Outer ones come first. An end that nothing uses lies in no branch, so the deepest end tells where a region is.
    std::multimap<int, std::pair<const Region*, const Operation*>> ordered;
    for (const Region& region : regions) {
        const Operation* end = std::ranges::max(region.ends, {}, [&](const Operation* each) { return depths[each]; });
        ordered.insert({depths[end], {&region, end}});
    }
    for (const auto& [depth, found] : ordered)
        adopt(builder, *found.first, *found.second->block);
}

} // namespace gs::build
