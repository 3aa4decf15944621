#include "ui/panels/values.h"

#include "engine/tensor/statistics.h"
#include "ui/session/text.h"

namespace gs {
namespace {

/// The tensor whose value this one always has. Null if there is none.
TensorRef passedOnFrom(TensorRef tensor)
{
    const NodeRef node = tensor.node;
    if (node->role == Role::Argument) {
        const bool isFixed = node.site->caller->role != Role::While || tensor.dtype() == DType::Resource;
        return isFixed ? node.site->argumentSource(node.index) : TensorRef{};
    }
    const bool passesOn = node->op == "Identity" || node->op == "ReadVariableOp" || node->role == Role::Enter;
    return passesOn && node->problem.empty() && !node->inputs.empty() ? node.site->tensor(node->inputs.front())
                                                                      : TensorRef{};
}

} // namespace

Cell valueCell(const Observation& observation)
{
    const Tensor& value = observation.value;
    Cell cell{briefText(observation, 4)};
    if (!value.hasValue()) {
        cell.tint = observation.status == NodeState::Failed ? &Theme::error : &Theme::mutedText;
        return cell;
    }
    if (isNumeric(value.dtype())) {
        const Statistics statistics = statisticsOf(value);
        const int64_t infinities = statistics.positiveInfinities + statistics.negativeInfinities;
        if (value.size() > 8) {
            cell.text = QString("%1 to %2").arg(statistics.min, 0, 'g', 4).arg(statistics.max, 0, 'g', 4);
            if (statistics.min == statistics.max && statistics.nans + infinities == 0)
                cell.text = "all " + QString::number(statistics.min, 'g', 4);
            cell.text += statistics.nans ? ", " + grouped(statistics.nans) + " NaN" : "";
            cell.text += infinities ? ", " + grouped(infinities) + " Inf" : "";
        } else {
            cell.text = briefText(value);
        }
        if (statistics.nans + infinities > 0)
            cell.tint = &Theme::error;
    }
    if (observation.isEdited) {
        cell.text += " (changed by you)";
        cell.tint = &Theme::changed;
    }
    return cell;
}

bool isStale(const Moment& moment, const Observation& observation)
{
    return observation.status == NodeState::RanEarlier && !moment.stop.iterations.empty();
}

bool hasChanged(const Tensor& before, const Tensor& now)
{
    return now.hasValue() && (!before.hasValue() || !now.isIdenticalTo(before));
}

Observation observeOrWeight(const Moment& moment, TensorRef tensor)
{
    constexpr int longestChain = 200;
    Observation observation = moment.observe(tensor);
    if (moment.hasRun() && observation.status != NodeState::Pending && observation.status != NodeState::Unneeded)
        return observation;
    for (int i = 0; i < longestChain && !observation.value.hasValue() && (tensor = passedOnFrom(tensor)); ++i) {
        if (tensor.node->inputs.empty() && tensor.node->role != Role::Argument)
            observation.value = moment.observe(tensor).value;
    }
    return observation;
}

HistoryPtr historyIfAny(Debugger& debugger, const std::string& name)
{
    try {
        return debugger.history(name);
    } catch (const Error&) {
        return nullptr;
    }
}

} // namespace gs
