#include "engine/build/gradients/backward.h"

#include "engine/build/gradients/rules.h"

#include <ranges>

namespace gs::build {
namespace {

/// The gradients that have reached each value so far.
class Totals {
public:
    explicit Totals(const Sweep& sweep)
        : m_sweep(sweep)
    {
    }

    void add(Value value, Value gradient)
    {
        if (!gradient || !m_sweep.dependsOnSource(value))
            return;
        Builder& builder = gradient.op->block->builder;
        if (isNumeric(value.dtype()) && gradient.shape().isCompatibleWith(value.shape()))
            builder.setShape(gradient, value.shape());
        m_parts[m_sweep.canonical(value)].push_back(gradient);
    }

    Value of(Value value)
    {
        const auto found = m_parts.find(m_sweep.canonical(value));
        if (found == m_parts.end())
            return {};
        Values& parts = found->second;
        if (parts.size() > 1)
            parts = {make("AddN", {parts.begin(), parts.end()})};
        return parts.front();
    }

private:
    const Sweep& m_sweep;
    std::map<Value, Values> m_parts;
};

Values byCustomRule(const std::string& name, Operation& operation, const Values& incoming, const Pass& pass)
{
    std::optional<Values> partials = pass.custom ? pass.custom(name, operation, incoming) : std::nullopt;
    if (!partials)
        throw Error(fmt::format("no gradient is defined for {}", name),
                    "Leave it out with stop_gradient, or use another op.", std::string(operation.node.name));
    require(partials->size() == operation.inputs.size(), "{} has {} inputs, but its gradient gives {} values",
            operation.node.name, operation.inputs.size(), partials->size());
    for (Value& partial : *partials)
        partial = partial ? operation.block->builder.capture(partial) : partial;
    return *partials;
}

Values conjugated(Values values)
{
    for (Value& value : values)
        value = value ? make("Conj", {value}) : value;
    return values;
}

/// Throws if the operation takes complex numbers, and its rule cannot.
bool needsConjugates(const Operation& operation, std::string_view rule)
{
    if (std::ranges::none_of(operation.inputs, isComplex, &Value::dtype))
        return false;
    if (complexUseOf(rule) == ComplexUse::None)
        throw Error(fmt::format("{} has no gradient for complex numbers", rule),
                    "Work on the real and imaginary parts.", std::string(operation.node.name));
    return complexUseOf(rule) == ComplexUse::Conjugated;
}

Values byRule(Operation& operation, const Values& incoming, std::vector<bool> wanted, const Pass& pass)
{
    const std::string name = ruleNameOf(operation);
    const auto rule = gradientRules().all().find(name);
    if (rule == gradientRules().all().end())
        return byCustomRule(name, operation, incoming, pass);
    const OpSignature* lender = name == operation.node.op ? nullptr : findSignature(name);
    require(!lender || (lender->inputs.size() == operation.inputs.size() && lender->outputs.size() == incoming.size()),
            "{} cannot take the gradient of {}, which has other inputs or outputs", operation.node.name, name);
    const bool conjugates = needsConjugates(operation, name);
    Grad grad(operation, conjugates ? conjugated(incoming) : incoming, std::move(wanted), pass.scope);
    rule->second(grad);
    return conjugates ? conjugated(grad.results()) : grad.results();
}

void differentiate(const Sweep& sweep, const Sweep::Unit& unit, Totals& totals, const Pass& pass)
{
    Operation& operation = *unit.operation;
    Builder& builder = operation.block->builder;
    const SavedContext saved(builder);
    builder.context().nameScope = pass.scope;
    Values incoming;
    for (const Value output : unit.outputs)
        incoming.push_back(totals.of(output));
    if (std::ranges::count(incoming, Value{}) == std::ssize(incoming))
        return;

    Flow* flow = operation.flow || operation.node.hasCallees() ? &flowOf(operation) : nullptr;
    const std::string_view name =
        flow ? std::string_view(flow->scope).substr(0, flow->scope.size() - 1) : operation.node.name;
    builder.openNameScope(fmt::format("{}_grad", name));
    const Values inputs = flow ? flow->inputs : operation.inputs;
    std::vector<bool> wanted;
    for (const Value input : inputs)
        wanted.push_back(sweep.dependsOnSource(input));
    const Values partials =
        flow ? flowGradients(*flow, incoming, wanted, pass) : byRule(operation, incoming, wanted, pass);
    for (size_t input = 0; input < inputs.size(); ++input)
        totals.add(inputs[input], partials[input]);
}

/// From what stands for an outer value in the blocks that are being built, to that value.
std::map<Value, Value> capturesAround(const Block& current)
{
    std::map<Value, Value> aliases;
    for (const Block* block = &current; block; block = block->parent) {
        for (const auto& [outer, inner] : block->captured)
            aliases.emplace(inner, outer);
    }
    return aliases;
}

Value seedFor(Value y, Value given)
{
    if (!given)
        return filledLike(y, 1);
    if (given.dtype() != y.dtype())
        throw TypeMismatch(fmt::format("{} is {}, but its gradient is {}", y.name(), y.dtype(), given.dtype()));
    const bool fits = given.shape().isKnown() && given.shape() == y.shape();
    return fits || !isNumeric(y.dtype()) ? given : make("BroadcastTo", {given, shapeOf(y)});
}

} // namespace

Values backpropagate(const Sweep& sweep, const Values& targets, const Values& seeds, const Values& sources,
                     const Pass& pass)
{
    Totals totals(sweep);
    for (size_t target = 0; target < targets.size(); ++target)
        totals.add(targets[target], seeds[target]);
    for (const Sweep::Unit& unit : std::views::reverse(sweep.units()))
        differentiate(sweep, unit, totals, pass);
    Values gradients;
    for (const Value source : sources)
        gradients.push_back(totals.of(source));
    return gradients;
}

Values gradients(Builder& builder, const GradientRequest& request)
{
    const SavedContext saved(builder);
    const Pass pass{builder.openNameScope(request.name.empty() ? "gradients" : request.name), request.custom};
    const Sweep sweep(request.ys, request.xs, request.stops, capturesAround(*builder.context().block));
    Values seeds = request.seeds;
    seeds.resize(request.ys.size());
    for (size_t target = 0; target < seeds.size(); ++target)
        seeds[target] =
            sweep.dependsOnSource(request.ys[target]) ? seedFor(request.ys[target], seeds[target]) : Value{};
    return backpropagate(sweep, request.ys, seeds, request.xs, pass);
}

FunctionPtr keepIntermediates(Builder& builder, Operation& call)
{
    require(call.node.role == Role::Call, "{} is not a call", call.node.name);
    const SavedContext saved(builder);
    Flow& flow = flowOf(call);
    exposeAll(flow);
    const Arm& arm = flow.arms.front();
    return std::make_shared<const Function>(
        Function{call.node.attr<FunctionName>("f").name, arm.block, arm.arguments, {}, arm.results, arm.effects});
}

std::vector<std::string_view> differentiableOps()
{
    std::vector<std::string_view> ops;
    for (const auto& [op, rule] : gradientRules().all()) {
        if (rule)
            ops.push_back(op);
    }
    return ops;
}

} // namespace gs::build
