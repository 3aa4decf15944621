#include "ui/view/constructs.h"

namespace gs::picture {
namespace {

std::string_view scopeOf(std::string_view name)
{
    const size_t slash = name.rfind('/');
    return name.substr(0, slash == std::string_view::npos ? 0 : slash);
}

class Finder {
public:
    Finder(const Body& body, Constructs& result)
        : m_body(body)
        , m_result(result)
        , m_conditionOf(body.nodes.size(), -1)
        , m_loopOfFrame(body.frames.size(), -1)
    {
        for (int frame = 0; frame < std::ssize(body.frames); ++frame)
            markCondition(frame);
        for (const int index : body.order)
            place(index);
    }

private:
    void markCondition(int frame)
    {
        std::vector<int> pending = {m_body.frames[frame].condition};
        while (!pending.empty()) {
            const int index = pending.back();
            pending.pop_back();
            if (index < 0 || m_conditionOf[index] == frame)
                continue;
            const Node& node = m_body.nodes[index];
            if (node.frame < frame || (node.frame == frame && nextIterationOf(m_body, node) >= 0))
                continue;
            m_conditionOf[index] = frame;
            for (const Port input : node.inputs)
                pending.push_back(input.node);
            std::ranges::copy(node.controls, std::back_inserter(pending));
        }
    }

    int depthOf(Place place) const { return place.construct < 0 ? 0 : m_result.all[place.construct].depth; }
    int frameOf(Place place) const { return place.construct < 0 ? -1 : m_result.all[place.construct].frame; }
    bool isLoop(Place place) const { return place.construct >= 0 && m_result.all[place.construct].isLoop; }

    /// Where the consumers of an output are, unless another input says more.
    Place placeAfter(Port port) const
    {
        const Place own = m_result.places[port.node];
        const Role role = m_body.nodes[port.node].role;
        const Duty duty = m_result.duties[port.node];
        if (duty == Duty::Choice || (role == Role::Exit && isLoop(own)))
            return m_result.all[own.construct].parent;
        if (role == Role::Switch && duty == Duty::Plumbing && !isLoop(own))
            return {own.construct, port.output == 0 ? Side::Else : Side::Then};
        return own;
    }

    Place inheritedPlace(int index) const
    {
        const Node& node = m_body.nodes[index];
        Place deepest;
        const auto consider = [&](Port port) {
            if (port.isValid() && depthOf(placeAfter(port)) > depthOf(deepest))
                deepest = placeAfter(port);
        };
        std::ranges::for_each(node.inputs, consider);
        for (const int control : node.controls)
            consider({control, 0});
        return withLoopSide(deepest, index);
    }

    Place withLoopSide(Place place, int index) const
    {
        if (isLoop(place))
            place.side = m_conditionOf[index] == frameOf(place) ? Side::Condition : Side::Body;
        return place;
    }

    int add(Construct construct)
    {
        construct.depth = depthOf(construct.parent) + 1;
        m_result.all.push_back(construct);
        return static_cast<int>(m_result.all.size()) - 1;
    }

    void place(int index)
    {
        const Node& node = m_body.nodes[index];
        Place& place = m_result.places[index] = inheritedPlace(index);
        if (node.frame >= 0 && frameOf(place) != node.frame) {
            const Frame& frame = m_body.frames[node.frame];
            int& loop = m_loopOfFrame[node.frame];
            if (loop < 0)
                loop = add({true, frame.name, frame.condition >= 0 ? frame.condition : index, node.frame, place});
            place = withLoopSide({loop}, index);
        }
        Duty& duty = m_result.duties[index] = loopDuty(node);
        if (duty != Duty::None) {
            if (isLoop(place) && node.role != Role::Enter && node.role != Role::LoopCond)
                place.side = Side::None;
        } else if (const std::string_view scope = condScope(node); !scope.empty()) {
            const auto [cond, isNew] = m_condOfScope.try_emplace(scope);
            if (isNew)
                cond->second = add({false, scope, index, node.frame, place});
            place = {cond->second};
            duty = Duty::Plumbing;
        } else if (node.role == Role::Merge && place.construct >= 0 && !isLoop(place)) {
            place.side = Side::None;
            duty = Duty::Choice;
        }
    }

    const Node* predicateOf(const Node& node) const
    {
        const bool hasOne = node.role == Role::Switch && node.inputCount() == 2 && node.inputs[1].isValid();
        return hasOne ? &m_body.nodes[node.inputs[1].node] : nullptr;
    }

    Duty loopDuty(const Node& node) const
    {
        if (node.role == Role::Enter)
            return Duty::Plumbing;
        if (node.frame < 0)
            return Duty::None;
        if (nextIterationOf(m_body, node) >= 0)
            return Duty::Variable;
        if (node.role == Role::NextIteration)
            return Duty::NextValue;
        const Node* predicate = predicateOf(node);
        const bool isLoopSwitch = predicate && predicate->role == Role::LoopCond;
        return isLoopSwitch || node.role == Role::Exit || node.role == Role::LoopCond ? Duty::Plumbing : Duty::None;
    }

    std::string_view condScope(const Node& node) const
    {
        const Node* predicate = predicateOf(node);
        if (!predicate)
            return {};
        if (!predicate->name.ends_with("/pred_id"))
            return node.inputs[0] == node.inputs[1] ? scopeOf(node.name) : "";
        const std::string_view scope = scopeOf(predicate->name);
        return node.name.starts_with(predicate->name.substr(0, scope.size() + 1)) ? scope : "";
    }

    const Body& m_body;
    Constructs& m_result;
    std::vector<int> m_conditionOf; ///< For each node, the frame whose condition it helps to compute.
    std::vector<int> m_loopOfFrame;
    std::unordered_map<std::string_view, int> m_condOfScope;
};

} // namespace

Constructs::Constructs(const Body& body)
    : places(body.nodes.size())
    , duties(body.nodes.size(), Duty::None)
{
    if (!body.frames.empty() || std::ranges::count(body.nodes, Role::Switch, &Node::role) > 0)
        const Finder finder(body, *this);
}

int nextIterationOf(const Body& body, const Node& merge)
{
    if (merge.role != Role::Merge)
        return -1;
    for (const Port input : merge.inputs) {
        if (input.isValid() && body.nodes[input.node].role == Role::NextIteration)
            return input.node;
    }
    return -1;
}

} // namespace gs::picture
