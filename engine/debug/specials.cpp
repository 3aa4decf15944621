#include "engine/debug/specials.h"

#include "engine/tensor/text.h"

namespace gs {
namespace {

bool mentions(const Node& node, std::initializer_list<std::string_view> words)
{
    return std::ranges::any_of(words,
                               [&](std::string_view word) { return node.op.find(word) != std::string_view::npos; });
}

std::string operandText(const Node& node, const Tensor& operand, const Shape& result, int64_t index)
{
    const bool mixesElements = mentions(
        node, {"MatMul", "Conv", "Softmax", "Pool", "Norm", "Cum", "Matrix", "FFT", "Einsum", "LRN", "Cholesky"});
    if (operand.size() == 1)
        return elementText(operand, 0);
    if (broadcasts(node) || (operand.shape() == result && !mixesElements)) {
        int64_t offset = 0;
        int64_t stride = 1;
        for (int axis = -1; axis >= -operand.rank(); --axis) {
            offset += index % result[axis] % operand.dim(axis) * stride;
            index /= result[axis];
            stride *= operand.dim(axis);
        }
        return elementText(operand, offset);
    }
    const Statistics statistics = statisticsOf(operand);
    const bool hasInfinities = statistics.positiveInfinities + statistics.negativeInfinities > 0;
    return fmt::format("{} from {:g} to {:g}{}", operand.shape(), statistics.min, statistics.max,
                       hasInfinities ? ", with infinities" : "");
}

} // namespace

bool broadcasts(const Node& node)
{
    static const std::set<std::string_view> ops{
        "Add",      "AddV2",       "Atan2",        "Div",      "DivNoNan",  "Equal",   "FloorDiv",
        "FloorMod", "Greater",     "GreaterEqual", "Less",     "LessEqual", "Maximum", "Minimum",
        "Mod",      "Mul",         "MulNoNan",     "NotEqual", "Pow",       "RealDiv", "SquaredDifference",
        "Sub",      "TruncateDiv", "Xdivy",        "Xlog1py",  "Xlogy"};
    return node.inputCount() == 2 && ops.contains(node.op);
}

bool writesVariables(const Node& node)
{
    const ArgSignature* first = node.inputArg(0);
    return first && (first->isRef || first->type == DType::Resource) && mentions(node, {"Assign", "Apply", "Scatter"})
        && !node.op.starts_with("TensorArray");
}

std::pair<int, int> outputSlots(const Plan& plan, const Step& step)
{
    if (step.isCounted && step.action == Action::Mark && !step.node->hasCallees())
        return {plan.slotOf({step.node, 0}), plan.slotOf({step.node, 0}) + 1};
    return {step.wiring.firstOutput, step.wiring.firstOutput + step.wiring.outputCount};
}

bool holdsSpecial(const State& state, const Tensor& value, Special special)
{
    bool found = false;
    const auto look = [&](const Tensor& tensor) {
        found = found || (tensor.hasValue() && holdsSpecial(state, tensor, special));
    };
    if (isHandle(value)) {
        state.resources.at(value).forEachTensor(
            [&](const Tensor& tensor) { isHandle(tensor) ? void() : look(tensor); });
    } else if (value.dtype() == DType::Variant) {
        for (const Variant& object : value.values<Variant>())
            object ? object->forEachTensor(look) : void();
    } else {
        found = value.hasValue() && findSpecial(value, special);
    }
    return found;
}

SpecialFinder::SpecialFinder(const Plan& plan, Special special)
    : m_plan(plan)
    , m_special(special)
{
    for (const Step& step : plan.steps)
        m_writes.push_back(step.action == Action::Compute && writesVariables(*step.node));
}

uint8_t SpecialFinder::trapsAt(int position) const
{
    const Step& step = m_plan.steps[position];
    if (m_writes[position])
        return Control::Before | Control::After;
    if (!step.isCounted || step.node->hasCallees()
        || (step.action != Action::Compute && step.action != Action::Mark && step.node->op != "Const"))
        return 0;
    const auto canHold = [](DType dtype) { return isFloat(dtype) || isComplex(dtype); };
    return std::ranges::any_of(step.node->outputTypes, canHold) || step.node->op == "VarHandleOp" ? Control::After : 0;
}

bool SpecialFinder::inputsHold(const State& state, const Step& step) const
{
    return std::ranges::any_of(std::span(step.wiring.inputs, step.wiring.inputCount), [&](int slot) {
        // What comes out of a list or a stack was made by an op before it went in.
        const Tensor& value = state.valueAt(slot);
        return isHandle(value) || value.dtype() == DType::Variant
            || (value.hasValue() && findSpecial(value, m_special));
    });
}

void SpecialFinder::before(const State& state, int position)
{
    m_heldBefore = inputsHold(state, m_plan.steps[position]);
}

bool SpecialFinder::made(const State& state, int position) const
{
    const Step& step = m_plan.steps[position];
    if (m_writes[position])
        return !m_heldBefore && inputsHold(state, step);
    for (auto [slot, end] = outputSlots(m_plan, step); slot < end; ++slot) {
        const Tensor& value = state.valueAt(slot);
        if (value.hasValue() && findSpecial(value, m_special))
            return step.node->inputs.empty() || !inputsHold(state, step);
    }
    return false;
}

std::optional<BadElement> describeSpecial(const Plan& plan, const State& state, Special special)
{
    const Step& step = plan.steps[state.last];
    const NodeRef node = step.node;
    std::vector<std::pair<TensorRef, int>> results;
    for (auto [slot, end] = outputSlots(plan, step); slot < end; ++slot)
        results.emplace_back(TensorRef{node, static_cast<int>(results.size())}, slot);
    for (int input = 0; writesVariables(*node) && input < step.wiring.inputCount; ++input)
        results.emplace_back(node.site->tensor(node->inputs[input]), step.wiring.inputs[input]);

    for (const auto& [tensor, slot] : results) {
        const Tensor& result = state.valueAt(slot);
        const std::optional<int64_t> index = result.hasValue() ? findSpecial(result, special) : std::nullopt;
        if (!index)
            continue;
        BadElement bad{tensor.path(), indexText(result.shape(), *index), elementText(result, *index)};
        for (int input = 0; input < std::min(step.wiring.inputCount, node->inputCount()); ++input) {
            if (const Tensor& operand = state.values[step.wiring.inputs[input]]; isNumeric(operand.dtype()))
                bad.operands.emplace_back(node.site->tensor(node->inputs[input]).path(),
                                          operandText(*node, operand, result.shape(), *index));
        }
        return bad;
    }
    return std::nullopt;
}

} // namespace gs
