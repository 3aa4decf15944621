#include "tests/engine/gradient_cases.h"

namespace gs::build {
namespace {

Builder& builderOf(Value value)
{
    return value.op->block->builder;
}

/// Applies `step`, which is given the iteration's number first, `count` times.
Values repeat(Form form, const Operand& count, Values state, const std::function<Values(Value, X)>& step)
{
    Builder& builder = builderOf(state[0]);
    state.insert(state.begin(), builder.constant(Tensor::scalar(0)));
    const auto body = [&](X variables) {
        Values next = step(variables[0], {variables.begin() + 1, variables.end()});
        next.insert(next.begin(), variables[0] + 1);
        return next;
    };
    const Values last = whileLoop(builder, form,
                                  {state,
                                   [&](X variables) {
                                       return make("Less", {variables[0], count});
                                   },
                                   body});
    return {last.begin() + 1, last.end()};
}

Value choose(Form form, Value predicate, const std::function<Value()>& whenTrue,
             const std::function<Value()>& whenFalse)
{
    return cond(
        builderOf(predicate), form, predicate, [&] { return Values{whenTrue()}; },
        [&] { return Values{whenFalse()}; })[0];
}

Value sine(Value x)
{
    return make("Sin", {x});
}

Value branches(Form form, X x, double limit)
{
    return choose(
        form, make("Less", {sum(x[0], 0), limit}), [&] { return sine(x[0] * x[1]); },
        [&] { return square(sine(x[1])); });
}

Value recurrence(Form form, X x, int count)
{
    return repeat(form, count, {x[0], x[1]}, [&](Value, X state) {
        return Values{sine(state[0] * x[1]) + state[1], square(state[1])};
    })[0];
}

Value condInLoop(Form form, X x)
{
    return repeat(form, 4, {x[0]}, [&](Value step, X state) {
        return Values{choose(
            form, make("Equal", {make("FloorMod", {step, 2}), 0}), [&] { return sine(state[0] * x[1]); },
            [&] {
                return recurrence(form, {state[0], x[1]}, 2);
            })};
    })[0];
}

Value loopInLoop(Form form, X x)
{
    return repeat(form, 3, {x[0]}, [&](Value step, X outer) {
        return repeat(form, step, {sine(outer[0])}, [&](Value, X inner) { return Values{inner[0] * x[1] + outer[0]}; });
    })[0];
}

Value loopInCond(Form form, X x, double limit)
{
    return choose(
        form, make("Less", {sum(x[0], 0), limit}), [&] { return recurrence(form, x, 2); }, [&] { return x[0]; });
}

Value calls(Form form, X x)
{
    Builder& builder = builderOf(x[0]);
    const FunctionPtr function = traceFunction(builder, "step", {{"a", x[0].fact()}}, [&](X a) {
        return Values{condInLoop(form, {a[0], x[1]}), a[0]};
    });
    return call(builder, *function, {call(builder, *function, {x[0]}).output()}).output();
}

Value scanWithArrays(Form form, X x)
{
    const Attrs typed{{"dtype", DType::Float64}};
    Operation& from = builderOf(x[0]).add({"TensorArrayV3", {3}, typed});
    Operation& to = builderOf(x[0]).add({"TensorArrayV3", {3}, typed});
    const Value filled = make("TensorArrayScatterV3", {from.output(), Ints{0, 1, 2}, x[0], from.output(1)});
    const Values last = repeat(form, 3, {x[1], to.output(1)}, [&](Value step, X state) {
        const Value next = sine(state[0] * make("TensorArrayReadV3", {from.output(), step, filled}, typed));
        return Values{next, make("TensorArrayWriteV3", {to.output(), step, next, state[1]})};
    });
    return make("TensorArrayGatherV3", {to.output(), Ints{0, 1, 2}, last[1]}, typed);
}

Value scanWithLists(Form form, X x)
{
    const Attrs typed{{"element_dtype", DType::Float64}};
    const Value from = make("TensorListFromTensor", {x[0], -1});
    const Values last =
        repeat(form, 3, {x[1], builderOf(from).op("TensorListReserve", {-1, 3}, typed)}, [&](Value step, X state) {
            const Value next = sine(state[0] * make("TensorListGetItem", {from, step, -1}, typed));
            return Values{next, make("TensorListSetItem", {state[1], step, next})};
        });
    return make("TensorListStack", {last[1], -1}, typed);
}

Value growing(Form form, X x)
{
    return whileLoop(builderOf(x[0]), form,
                     {{x[0]},
                      [](X state) {
                          return make("Less", {make("Size", {state[0]}), 7});
                      },
                      [](X state) {
                          return Values{make("ConcatV2", {state[0], sine(state[0]), 0})};
                      },
                      {Shape::unknown()}})[0];
}

} // namespace

std::vector<GradientCase> flowCases(Form form)
{
    const std::vector<Shape> pair{{2}, {2}};
    return {{"true branch", pair, [=](X x) { return branches(form, x, 9); }},
            {"false branch", pair, [=](X x) { return branches(form, x, 0); }},
            {"loop", pair, [=](X x) { return recurrence(form, x, 3); }},
            {"loop of no iterations", pair, [=](X x) { return recurrence(form, x, 0); }},
            {"cond in a loop", pair, [=](X x) { return condInLoop(form, x); }},
            {"loop in a loop", pair, [=](X x) { return loopInLoop(form, x); }},
            {"loop in a taken branch", pair, [=](X x) { return loopInCond(form, x, 9); }},
            {"loop in an untaken branch", pair, [=](X x) { return loopInCond(form, x, 0); }},
            {"growing shape", {{2}}, [=](X x) { return growing(form, x); }},
            {"calls", pair, [=](X x) { return calls(Form::Functions, x); }},
            {"scan with arrays", {{3, 2}, {2}}, [=](X x) { return scanWithArrays(form, x); }, 1},
            {"scan with lists", {{3, 2}, {2}}, [=](X x) { return scanWithLists(form, x); }}};
}

} // namespace gs::build
