#include "engine/build/gradients/sweep.h"

#include "engine/build/gradients/rules.h"

namespace gs::build {
namespace {

bool carriesGradient(Value value)
{
    const DType dtype = value ? value.dtype() : DType::Invalid;
    return isFloat(dtype) || isComplex(dtype) || dtype == DType::Variant || dtype == DType::Resource;
}

bool countsAsConstant(const Operation& operation)
{
    const auto rule = gradientRules().all().find(ruleNameOf(operation));
    // From inside a loop that is still being built, what earlier iterations did is given.
    const bool isLoopVariable = operation.node.role == Role::Merge && operation.block->kind == Block::Loop
        && !operation.inputs.empty() && operation.inputs[0].op->node.role == Role::Enter;
    return isLoopVariable || (rule != gradientRules().all().end() && !rule->second);
}

} // namespace

Sweep::Sweep(const Values& targets, const Values& sources, const Values& limits, std::map<Value, Value> aliases)
    : m_aliases(std::move(aliases))
{
    for (const Value limit : limits)
        m_limits.insert(canonical(limit));
    for (const Value source : sources) {
        if (carriesGradient(source))
            m_dependent.insert(canonical(source));
    }
    std::vector<std::pair<Unit, size_t>> path{{Unit{nullptr, targets}, 0}};
    while (!path.empty()) {
        auto& [unit, next] = path.back();
        if (next == unit.inputs.size()) {
            settle(std::move(unit));
            path.pop_back();
        } else if (std::optional<Unit> producer = discover(canonical(unit.inputs[next++]))) {
            path.emplace_back(std::move(*producer), 0);
        }
    }
}

Value Sweep::canonical(Value value) const
{
    for (auto alias = m_aliases.find(value); alias != m_aliases.end(); alias = m_aliases.find(value))
        value = alias->second;
    return value;
}

std::optional<Sweep::Unit> Sweep::discover(Value value)
{
    if (!carriesGradient(value))
        return std::nullopt;
    m_reached.insert(value);
    Operation& operation = *value.op;
    // What was pushed is no input of the pop, so its part of the gradient would be lost without a word.
    if (operation.node.op.starts_with("StackPop"))
        throw Error("the gradient of a loop that TensorFlow 1 has differentiated cannot be differentiated again",
                    "Take both gradients of the loop's result here.", std::string(operation.node.name));
    const Flow* frames = operation.flow && operation.flow->form == Form::Frames ? operation.flow : nullptr;
    if (m_limits.contains(value) || countsAsConstant(operation)
        || !m_visited.insert(frames ? static_cast<const void*>(frames) : &operation).second)
        return std::nullopt;
    return frames ? Unit{&operation, frames->inputs, frames->outputs}
                  : Unit{&operation, operation.inputs, operation.outputs()};
}

void Sweep::settle(Unit unit)
{
    if (!unit.operation || std::ranges::none_of(unit.inputs, [&](Value input) { return dependsOnSource(input); }))
        return;
    for (Value& output : unit.outputs) {
        if (m_limits.contains(output))
            output = {};
        else if (carriesGradient(output))
            m_dependent.insert(output);
    }
    m_units.push_back(std::move(unit));
}

} // namespace gs::build
