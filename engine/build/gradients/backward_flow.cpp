// A backward flow needs values from inside the forward one. A branch or call hands them out as further results,
// and a loop collects them in lists, which the backward loop empties from the end.

#include "engine/build/gradients/backward.h"

#include "engine/build/gradients/terms.h"

namespace gs::build {
namespace {

constexpr int noLimit = -1;

Value emptyList(Builder& builder, DType element)
{
    return builder.op("EmptyTensorList", {anyShape, noLimit}, {{"element_dtype", element}}, "saved");
}

/// What a branch gives for a value that only another branch computes.
Value dummy(Builder& builder, DType dtype)
{
    if (dtype == DType::Resource)
        return builder.op("StackV2", {noLimit}, {{"elem_type", DType::Float32}}, "unused");
    return dtype == DType::Variant ? emptyList(builder, DType::Float32)
                                   : builder.constant(Tensor::zeros(dtype, {}), "unused");
}

/// Adds a variable to a finished loop, and gives its last value.
Value carry(Flow& loop, Value initial, const std::function<Value(Value)>& step)
{
    const size_t position = loop.addVariable(initial, {initial.dtype(), {}});
    const Inside inside(*loop.arms[Flow::bodyArm].block);
    loop.setResult(Flow::bodyArm, position, step(loop.arms[Flow::bodyArm].arguments[position]));
    loop.finish();
    return loop.outputs[position];
}

Value iterationsOf(Flow& loop)
{
    const Inside inside(loop.parent);
    if (!loop.iterations)
        loop.iterations =
            carry(loop, loop.builder.constant(Tensor::scalar(0), "count"), [](Value count) { return count + 1; });
    return loop.iterations;
}

Value expose(Flow& flow, size_t arm, Value value)
{
    if (flow.exposed.contains(value))
        return flow.exposed[value];
    const Inside outside(flow.parent);
    if (flow.isLoop()) {
        return flow.exposed[value] = carry(flow, emptyList(flow.builder, value.dtype()), [&](Value list) {
                   return make("TensorListPushBack", {list, value});
               });
    }
    for (size_t each = 0; each < flow.arms.size(); ++each) {
        const Inside inside(*flow.arms[each].block);
        flow.setResult(each, flow.outputs.size(), each == arm ? value : dummy(flow.builder, value.dtype()));
    }
    flow.finish();
    return flow.exposed[value] = flow.outputs.back();
}

/// The flow's input that a value inside it always equals, if any.
Value inputBehind(const Flow& flow, size_t arm, Value value)
{
    const Values& arguments = flow.arms[arm].arguments;
    const size_t position = std::ranges::find(arguments, value) - arguments.begin();
    return position < arguments.size() && (!flow.isLoop() || flow.isInvariant(position)) ? flow.inputs[position]
                                                                                         : Value{};
}

bool isConstant(Value value)
{
    return value.op->node.op == "Const";
}

Value popped(Flow& backward, Value list, DType dtype)
{
    const size_t position = backward.addVariable(list, {DType::Variant, {}});
    Operation& pop = *make("TensorListPopBack", {backward.arms[Flow::bodyArm].arguments[position], anyShape},
                           {{"element_dtype", dtype}})
                          .op;
    backward.setResult(Flow::bodyArm, position, pop.output(0));
    return pop.output(1);
}

Value recall(Flow& forward, Flow& backward, size_t arm, Value value)
{
    Builder& builder = forward.builder;
    if (const Value input = inputBehind(forward, arm, value))
        return builder.capture(input);
    if (isConstant(value))
        return builder.constant(value.op->node.attr<Tensor>("value"));
    const Value outside = expose(forward, arm, value);
    const Value recalled = forward.isLoop() ? popped(backward, outside, value.dtype()) : builder.capture(outside);
    if (forward.isLoop() && isNumeric(value.dtype()))
        builder.setShape(recalled, value.shape());
    recalled.op->facts[recalled.index] = value.fact();
    return recalled;
}

void link(Flow& forward, Flow& backward, size_t arm)
{
    Block& block = *backward.arms[arm].block;
    block.forward = forward.arms[arm].block;
    block.recall = [&forward, &backward, arm](Value value) { return recall(forward, backward, arm, value); };
}

/// The values at the chosen positions, with null elsewhere.
Values only(const Values& values, const std::vector<bool>& chosen)
{
    Values result(chosen.size());
    for (size_t position = 0; position < chosen.size(); ++position)
        result[position] = chosen[position] ? values[position] : Value{};
    return result;
}

std::vector<bool> present(const Values& values)
{
    std::vector<bool> result;
    for (const Value value : values)
        result.push_back(bool(value));
    return result;
}

Values armGradients(const Arm& arm, const Values& seeds, const std::vector<bool>& wanted, const Pass& pass)
{
    const Values targets = only(arm.results, present(seeds));
    const Values sources = only(arm.arguments, wanted);
    return backpropagate(Sweep(targets, sources, arm.arguments), targets, seeds, sources, pass);
}

Values branchGradients(Flow& forward, const Values& incoming, const std::vector<bool>& wanted, const Pass& pass)
{
    const size_t arms = forward.arms.size();
    Flow& backward = Flow::open(forward.builder, forward.form, forward.role, static_cast<int>(arms), forward.selector);
    std::vector<Values> partials;
    for (size_t arm = 0; arm < arms; ++arm) {
        link(forward, backward, arm);
        const Inside inside(*backward.arms[arm].block);
        partials.push_back(armGradients(forward.arms[arm], incoming, wanted, pass));
    }
    std::vector<size_t> reached;
    for (size_t input = 0; input < wanted.size(); ++input) {
        if (std::ranges::none_of(partials, [&](const Values& each) { return bool(each[input]); }))
            continue;
        for (size_t arm = 0; arm < arms; ++arm) {
            const Inside inside(*backward.arms[arm].block);
            const Value partial = partials[arm][input];
            backward.setResult(arm, reached.size(), partial ? partial : zerosLike(forward.inputs[input]));
        }
        reached.push_back(input);
    }
    backward.finish();
    Values gradients(wanted.size());
    for (size_t position = 0; position < reached.size(); ++position)
        gradients[reached[position]] = backward.outputs[position];
    return gradients;
}

/// The variables that, over any number of iterations, both depend on a wanted input and reach a gradient.
std::vector<bool> activeVariables(const Arm& body, std::vector<bool> dependent, std::vector<bool> needed)
{
    for (bool changed = true; changed;) {
        const Sweep forward(body.results, only(body.arguments, dependent), body.arguments);
        const Sweep backward(only(body.results, needed), {}, body.arguments);
        const auto before = std::pair(dependent, needed);
        for (size_t position = 0; position < needed.size(); ++position) {
            dependent[position] = dependent[position] || forward.dependsOnSource(body.results[position]);
            needed[position] = needed[position] || backward.feedsTarget(body.arguments[position]);
        }
        changed = before != std::pair(dependent, needed);
    }
    std::transform(needed.begin(), needed.end(), dependent.begin(), needed.begin(), std::logical_and{});
    return needed;
}

Flow& countdown(Flow& forward)
{
    const Value iterations = iterationsOf(forward);
    Flow& backward = Flow::open(forward.builder, forward.form, Role::While, 2);
    backward.addVariable(iterations, {DType::Int32, {}});
    const Inside inCondition(*backward.arms[Flow::conditionArm].block);
    backward.setCondition(make("Greater", {backward.arms[Flow::conditionArm].arguments.front(), 0}));
    const Inside inBody(*backward.arms[Flow::bodyArm].block);
    backward.setResult(Flow::bodyArm, 0, backward.arms[Flow::bodyArm].arguments.front() - 1);
    link(forward, backward, Flow::bodyArm);
    return backward;
}

/// A variable's gradient is carried back through the iterations, and an invariant's is summed over them.
Values loopGradients(Flow& forward, const Values& incoming, const std::vector<bool>& wanted, const Pass& pass)
{
    const Arm& body = forward.arms[Flow::bodyArm];
    const std::vector<bool> active = activeVariables(body, wanted, present(incoming));
    Flow& backward = countdown(forward);
    std::map<size_t, size_t> carried;
    Values seeds(active.size());
    for (size_t position = 0; position < active.size(); ++position) {
        if (!active[position])
            continue;
        const bool isInvariant = forward.isInvariant(position);
        const Value last = isInvariant ? forward.inputs[position] : forward.outputs[position];
        const Value start = incoming[position] ? incoming[position] : zerosLike(last);
        const Shape& shape = last.dtype() == DType::Resource ? start.shape() : body.arguments[position].shape();
        carried[position] = backward.addVariable(start, {start.dtype(), shape});
        seeds[position] = isInvariant ? Value{} : backward.arms[Flow::bodyArm].arguments[carried[position]];
    }
    {
        const Inside inside(*backward.arms[Flow::bodyArm].block);
        const Values partials = armGradients(body, seeds, active, pass);
        for (const auto& [position, slot] : carried) {
            const Value sofar = backward.arms[Flow::bodyArm].arguments[slot];
            Value next = partials[position];
            if (!seeds[position])
                next = next ? make("AddN", {sofar, next}) : sofar;
            backward.setResult(Flow::bodyArm, slot, next ? next : zerosLike(body.arguments[position]));
        }
    }
    backward.finish();
    Values gradients(active.size());
    for (const auto& [position, slot] : carried)
        gradients[position] = backward.outputs[slot];
    return gradients;
}

void exposeArm(Flow& flow, size_t arm)
{
    const Block& block = *flow.arms[arm].block;
    std::set<Flow*> inner;
    for (Operation* operation : std::vector(block.graph->operations)) {
        if (operation->block == &block && (operation->flow || operation->node.hasCallees())
            && inner.insert(&flowOf(*operation)).second)
            exposeAll(*operation->flow);
    }
    for (Operation* operation : std::vector(block.graph->operations)) {
        const bool isOwn = operation->block == &block && (operation->node.role == Role::Plain || operation->flow);
        for (const Value value : isOwn ? operation->outputs() : Values{}) {
            if (!isConstant(value) && !inputBehind(flow, arm, value)
                && (value.index == 0 || operation->node.role != Role::Merge))
                expose(flow, arm, value);
        }
    }
}

} // namespace

Values flowGradients(Flow& flow, const Values& incoming, const std::vector<bool>& wanted, const Pass& pass)
{
    flow.restore();
    try {
        Values gradients = (flow.isLoop() ? loopGradients : branchGradients)(flow, incoming, wanted, pass);
        flow.seal();
        return gradients;
    } catch (...) {
        // The forward flow has been widened, and must still run.
        flow.seal();
        throw;
    }
}

void exposeAll(Flow& flow)
{
    flow.restore();
    for (size_t arm = flow.isLoop() ? Flow::bodyArm : 0; arm < flow.arms.size(); ++arm)
        exposeArm(flow, arm);
    if (flow.isLoop())
        iterationsOf(flow);
    flow.seal();
}

} // namespace gs::build
