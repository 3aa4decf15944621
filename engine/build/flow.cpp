#include "engine/build/flow.h"

namespace gs::build {

Flow& Flow::open(Builder& builder, Form form, Role role, int armCount, Value selector)
{
    if (form == Form::Frames)
        return builder.keep(role == Role::While ? makeFrameLoop(builder) : makeFrameCond(builder, selector));
    Flow& flow = builder.keep(makeFunctionalFlow(builder, role, armCount));
    flow.selector = selector ? builder.capture(selector) : selector;
    return flow;
}

Flow::Flow(Builder& builder, Form form, Role role)
    : builder(builder)
    , form(form)
    , role(role)
    , parent(*builder.context().block)
    , scope(builder.context().nameScope)
{
}

void Flow::setResult(size_t arm, size_t position, Value result)
{
    const Inside inside(*arms[arm].block, scope);
    result = builder.capture(result);
    // TensorFlow's functions return each result from a node of their own.
    if (form == Form::Functions)
        result = builder.op("Identity", {result});
    Values& results = arms[arm].results;
    results.resize(std::max(results.size(), position + 1));
    results[position] = result;
}

bool Flow::isInvariant(size_t position) const
{
    Value result = arms[bodyArm].results[position];
    const Value argument = arms[bodyArm].arguments[position];
    while (result && result != argument && result.op->node.op == "Identity")
        result = result.op->inputs[0];
    return result == argument;
}

Value addArgument(Block& function, const Fact& fact, std::string_view name)
{
    const Inside inside(function, "");
    const Value argument = function.builder.placeholder(fact.dtype, fact.shape, name);
    argument.op->facts[0] = fact;
    return argument;
}

} // namespace gs::build
