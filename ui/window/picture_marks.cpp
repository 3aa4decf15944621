#include "ui/window/picture_marks.h"

#include "engine/debug/wording.h"
#include "ui/panels/focus.h"
#include "ui/panels/values.h"
#include "ui/session/debug_session.h"
#include "ui/session/text.h"

namespace gs {
namespace {

NodeStatus markOf(const Moment& moment, NodeRef node)
{
    switch (moment.status(node)) {
    case NodeState::Ran:
        return !moment.edits.empty() && node->outputCount() > 0 && moment.observe({node, 0}).isEdited
            ? NodeStatus::Changed
            : NodeStatus::Ran;
    case NodeState::RanEarlier:
        return moment.stop.iterations.empty() ? NodeStatus::Ran : NodeStatus::NotRun;
    case NodeState::Dead:
        return NodeStatus::Dead;
    case NodeState::Failed:
        return NodeStatus::Failed;
    default:
        return NodeStatus::NotRun;
    }
}

/// What a loop's variable holds in this iteration, even before its node has run. Any other tensor has no value.
Tensor loopVariableAt(const Moment& moment, TensorRef tensor)
{
    const NodeRef node = tensor.node;
    const NodeRef loop = node->role == Role::Argument ? node.site->caller
        : node->role == Role::Merge                   ? node
                                                      : NodeRef();
    if (!loop || (loop != node && loop->role != Role::While))
        return {};
    const LoopState state = moment.loopState(loop).value_or(LoopState{});
    for (const auto& [variable, value] : state.variables) {
        if (variable == tensor)
            return value;
    }
    return {};
}

/// Has no value for a constant, which the picture shows itself and which may be slow to read.
Tensor arrayAt(const Moment& moment, TensorRef tensor)
{
    if (tensor.node->op == "Const")
        return {};
    const Observation observation = moment.observe(tensor);
    Tensor value = observation.status == NodeState::Ran ? Tensor() : loopVariableAt(moment, tensor);
    if (!value.hasValue() && !isStale(moment, observation))
        value = observation.value;
    return isNumeric(value.dtype()) || value.dtype() == DType::String ? value : Tensor();
}

RunOverlay overlayOf(const MomentPtr& moment)
{
    constexpr int64_t mostElements = 5;
    constexpr int longestText = 28;
    return {
        .current = moment->stop.node,
        .status = [moment](NodeRef node) { return markOf(*moment, node); },
        .shape =
            [moment](TensorRef tensor) {
                const Tensor value = arrayAt(*moment, tensor);
                return value.hasValue() ? std::optional(value.shape()) : std::nullopt;
            },
        .value =
            [moment](TensorRef tensor) {
                const Tensor value = arrayAt(*moment, tensor);
                const QString text = value.hasValue() && isNumeric(value.dtype()) && value.size() <= mostElements
                    ? briefText(value)
                    : "";
                return text.size() <= longestText ? text : QString();
            },
        .iteration =
            [moment](NodeRef loop) {
                const auto state = moment->loopState(loop);
                return state ? std::optional(state->iteration) : std::nullopt;
            },
    };
}

void showBreakpoints(GraphView& view, const std::vector<Breakpoint>& breakpoints)
{
    std::unordered_map<NodeRef, BreakpointMark> nodes;
    std::map<QString, BreakpointMark> scopes;
    for (const Breakpoint& breakpoint : breakpoints) {
        const bool isConditional = breakpoint.condition || !breakpoint.iterations.empty();
        const BreakpointMark mark = !breakpoint.isEnabled ? BreakpointMark::Disabled
            : isConditional                               ? BreakpointMark::Conditional
                                                          : BreakpointMark::Enabled;
        const auto put = [mark](auto& marks, const auto& key) {
            BreakpointMark& shown = marks.try_emplace(key, mark).first->second;
            shown = std::min(shown, mark);
        };
        if (const QString scope = scopeOf(breakpoint); !scope.isEmpty())
            put(scopes, scope);
        else
            std::ranges::for_each(breakpoint.nodes, [&](NodeRef node) { put(nodes, node); });
    }
    view.setBreakpoints(std::move(nodes), std::move(scopes));
}

void followStop(Focus& focus, const Stop& stop)
{
    const bool isFinding =
        stop.error || stop.badElement || (stop.reason == StopReason::Breakpoint && !stop.beginsIteration);
    if (!stop.node || (!isFinding && !focus.view().action("followRun")->isChecked()))
        return;
    // A plot stays on the tensor that the user chose while they step.
    if (isFinding
        && (!focus.tensor() || stop.reason != StopReason::Breakpoint || !hasValuePerIteration(focus.tensor())))
        focus.select(stop.node);
    else
        focus.follow(stop.node);
}

} // namespace

QString scopeOf(const Breakpoint& breakpoint)
{
    std::string_view text = breakpoint.text;
    const QString name = qt(takeWord(text));
    if (breakpoint.nodes.empty() || breakpoint.text.starts_with("op "))
        return {};
    if (breakpoint.nodes.size() == 1 && (!name.endsWith('/') || qt(breakpoint.nodes.front().path()) == name))
        return {};
    return name.endsWith('/') ? name : name + '/';
}

void showRunOnPicture(DebugSession& session, Focus& focus)
{
    GraphView& view = focus.view();
    QObject::connect(&session, &DebugSession::changed, &view, [&session, &view] {
        const Snapshot& snapshot = *session.snapshot();
        view.setRunOverlay(snapshot.hasRun() ? overlayOf(snapshot.moment) : RunOverlay{});
        showBreakpoints(view, snapshot.breakpoints);
    });
    QObject::connect(&session, &DebugSession::stopped, &focus, [&focus](const Stop& stop) { followStop(focus, stop); });
}

} // namespace gs
