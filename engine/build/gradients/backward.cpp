#include "engine/build/gradients/backward.h"

#include "engine/build/gradients.h"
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
        if (isComplex(value.dtype()))
            throw Error("gradients through complex numbers are not supported", "", value.name());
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

Values byRule(Operation& operation, Values incoming, std::vector<bool> wanted, const std::string& root)
{
    const auto rule = gradientRules().all().find(operation.node.op);
    if (rule == gradientRules().all().end())
        throw Error(fmt::format("no gradient is defined for {}", operation.node.op),
                    "Leave it out with stop_gradient, or use another op.", std::string(operation.node.name));
    Grad grad(operation, std::move(incoming), std::move(wanted), root);
    rule->second(grad);
    return grad.results();
}

void differentiate(const Sweep& sweep, const Sweep::Unit& unit, Totals& totals, const std::string& root)
{
    Operation& operation = *unit.operation;
    Builder& builder = operation.block->builder;
    const SavedContext saved(builder);
    builder.context().nameScope = root;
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
        flow ? flowGradients(*flow, incoming, wanted, root) : byRule(operation, incoming, wanted, root);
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
                     const std::string& root)
{
    Totals totals(sweep);
    for (size_t target = 0; target < targets.size(); ++target)
        totals.add(targets[target], seeds[target]);
    for (const Sweep::Unit& unit : std::views::reverse(sweep.units()))
        differentiate(sweep, unit, totals, root);
    Values gradients;
    for (const Value source : sources)
        gradients.push_back(totals.of(source));
    return gradients;
}

Values gradients(Builder& builder, const GradientRequest& request)
{
    const SavedContext saved(builder);
    const std::string root = builder.openNameScope(request.name.empty() ? "gradients" : request.name);
    const Sweep sweep(request.ys, request.xs, request.stops, capturesAround(*builder.context().block));
    Values seeds = request.seeds;
    seeds.resize(request.ys.size());
    for (size_t target = 0; target < seeds.size(); ++target)
        seeds[target] =
            sweep.dependsOnSource(request.ys[target]) ? seedFor(request.ys[target], seeds[target]) : Value{};
    return backpropagate(sweep, request.ys, seeds, request.xs, root);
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
