#include "engine/debug/origin.h"

#include "engine/debug/specials.h"

namespace gs {
namespace {

constexpr int clean = -1;

Resources::Id idOf(const Tensor& handle)
{
    return *handle.elements<Resources::Id>();
}

/// Gives each bad value a link to the op that computed it, and that a link to its worst input, and so on.
class Tracer {
public:
    explicit Tracer(const Plan& plan)
        : m_plan(plan)
        , m_slotLinks(plan.slotCount, clean)
        , m_passages(plan.steps.size())
    {
        for (const Step& step : plan.steps) {
            const bool storesInList = step.action == Action::Compute
                && (step.node->op.starts_with("TensorArray") || step.node->op.starts_with("Stack"));
            m_writes.push_back(storesInList || (step.action == Action::Compute && writesVariables(*step.node)));
        }
    }

    void follow(const Point& point, int position)
    {
        const State& state = point.state;
        const Step& step = m_plan.steps[position];
        if (point.run != m_run) {
            m_run = point.run;
            std::erase_if(m_resourceLinks, [](const auto& entry) { return entry.first < 0; });
        }
        const bool returns = step.action == Action::Mark && step.node->hasCallees();
        const int cause = worstInput(state, step);
        for (auto [slot, end] = outputSlots(m_plan, step); slot < end && !returns; ++slot)
            m_slotLinks[slot] = linkFor(point, position, state.values[slot], cause);
        for (int input = 0; m_writes[position] && input < step.wiring.inputCount; ++input) {
            if (const Tensor& handle = state.values[step.wiring.inputs[input]]; isHandle(handle))
                noteWrite(point, position, handle, cause);
        }
    }

    std::vector<OriginLink> chainOf(const State& state, int slot) const
    {
        std::vector<OriginLink> chain;
        for (int link = linkAt(state, slot); link != clean; link = m_links[link].cause)
            chain.push_back(m_links[link].origin);
        std::ranges::reverse(chain);
        return chain;
    }

private:
    struct Link {
        OriginLink origin;
        int cause;
        int root;
    };

    int linkAt(const State& state, int slot) const
    {
        if (!isHandle(state.values[slot]))
            return m_slotLinks[slot];
        const auto found = m_resourceLinks.find(idOf(state.values[slot]));
        return found == m_resourceLinks.end() ? clean : found->second;
    }

    /// A NaN explains more than an infinity, and an early cause more than a late one.
    int worstInput(const State& state, const Step& step) const
    {
        std::span inputs(step.wiring.inputs, step.wiring.inputCount);
        if (step.action == Action::Merge || step.action == Action::LoopMerge)
            inputs = inputs.subspan(state.values[step.wiring.firstOutput + 1].item<int32_t>(), 1);
        const auto rank = [&](int link) { return std::pair(!m_links[link].origin.holdsNaN, m_links[link].root); };
        int worst = clean;
        for (const int slot : inputs) {
            if (const int link = linkAt(state, slot); link != clean && (worst == clean || rank(link) < rank(worst)))
                worst = link;
        }
        return worst;
    }

    int linkFor(const Point& point, int position, const Tensor& value, int cause)
    {
        const Step& step = m_plan.steps[position];
        if (isHandle(value)) {
            // A variable may come from its checkpoint already bad.
            if (step.wiring.inputCount == 0 && !m_resourceLinks.contains(idOf(value)))
                noteWrite(point, position, value, clean);
            return clean;
        }
        // Searching a whole list at each step would take quadratic time; what is taken out of it is searched anyway.
        if (value.dtype() == DType::Variant
            || (step.action != Action::Compute && step.action != Action::Mark && cause != clean))
            return cause;
        return addIfBad(point, position, value, cause);
    }

    void noteWrite(const Point& point, int position, const Tensor& handle, int cause)
    {
        const bool isVariable = dynamic_cast<const Variable*>(&point.state.resources.at(handle)) != nullptr;
        m_resourceLinks[idOf(handle)] = isVariable ? addIfBad(point, position, handle, cause) : cause;
    }

    int addIfBad(const Point& point, int position, const Tensor& value, int cause)
    {
        const bool holdsNaN = holdsSpecial(point.state, value, Special::NaN);
        if (!holdsNaN && !holdsSpecial(point.state, value, Special::Inf))
            return clean;
        // A bad value that goes round a loop passes the same ops again and again. Only the first time is news.
        const int root = cause == clean ? static_cast<int>(m_links.size()) : m_links[cause].root;
        int& passage = m_passages[position].links[holdsNaN];
        if (passage != clean && m_links[passage].root == root)
            return passage;
        const OriginLink origin{m_plan.steps[position].node, point.state.iterationsAt(m_plan, position), point.run,
                                point.state.steps, holdsNaN};
        m_links.push_back({origin, cause, root});
        return passage = static_cast<int>(m_links.size()) - 1;
    }

    struct Passages {
        int links[2] = {clean, clean}; ///< The latest with only an infinity, and with a NaN.
    };

    const Plan& m_plan;
    std::vector<bool> m_writes;
    std::vector<Link> m_links;
    std::vector<int> m_slotLinks;
    std::map<Resources::Id, int> m_resourceLinks;
    std::vector<Passages> m_passages;
    int m_run = 0;
};

} // namespace

std::vector<OriginLink> traceOrigin(Timeline& timeline, int slot, int position)
{
    const Plan& plan = *timeline.plan();
    const Point& now = timeline.now();
    Tracer tracer(plan);
    Watcher watcher{.after = [&](const Point& point, int at) {
        tracer.follow(point, at);
        return false;
    }};
    for (const Step& step : plan.steps)
        watcher.traps.push_back(
            step.action != Action::Iterate && (step.isCounted || step.wiring.outputCount > 0) ? Control::After : 0);
    timeline.replay(0, now.state.steps, watcher);

    std::vector<OriginLink> chain = tracer.chainOf(now.state, slot);
    if (position >= 0 && !isHandle(now.state.values[slot])
        && (chain.empty() || chain.back().node != plan.steps[position].node)) {
        chain.push_back({plan.steps[position].node, now.state.iterationsAt(plan, position), now.run,
                         now.state.ranAt[position], holdsSpecial(now.state, now.state.values[slot], Special::NaN)});
    }
    return chain;
}

} // namespace gs
