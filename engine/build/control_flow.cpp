#include "engine/build/control_flow.h"

#include "engine/analysis/facts.h"
#include "engine/build/flow.h"

namespace gs::build {
namespace {

void checkPredicate(Value predicate, std::string_view what)
{
    if (predicate.dtype() != DType::Bool)
        throw TypeMismatch(fmt::format("{} must be bool, but {} is {}", what, predicate.name(), predicate.dtype()));
    const int64_t size = predicate.shape().size();
    require(size == 1 || size == unknownDim, "{} must be a single value, but {} has the shape {}", what,
            predicate.name(), predicate.shape());
}

Value asScalar(Builder& builder, Value predicate)
{
    return predicate.shape().rank() > 0 ? builder.op("Reshape", {predicate, std::vector<int64_t>{}}) : predicate;
}

Value afterEffects(Builder& builder, size_t firstOperation)
{
    const SavedContext saved(builder);
    for (Operation* operation : std::span(builder.graph().operations).subspan(firstOperation)) {
        if (operation->block == builder.context().block && operation->node.isStateful())
            builder.context().controls.push_back(operation);
    }
    return builder.constant(Tensor::scalar(true), "done");
}

void buildBranch(Flow& flow, size_t arm, const BranchMaker& make)
{
    const Inside inside(*flow.arms[arm].block);
    const size_t firstOperation = flow.builder.graph().operations.size();
    Values results = make();
    if (results.empty())
        results = {afterEffects(flow.builder, firstOperation)};
    for (size_t position = 0; position < results.size(); ++position)
        flow.setResult(arm, position, results[position]);
}

void checkBranchesAgree(const Flow& flow, size_t arm)
{
    const auto title = [&](size_t which) {
        return flow.role == Role::If ? fmt::format("the {} branch", which == 0) : fmt::format("branch {}", which);
    };
    const Values& first = flow.arms.front().results;
    const Values& other = flow.arms[arm].results;
    require(first.size() == other.size(), "{} gives {} values, but {} gives {}", title(0), first.size(), title(arm),
            other.size());
    for (size_t position = 0; position < first.size(); ++position) {
        if (first[position].dtype() != other[position].dtype())
            throw TypeMismatch(fmt::format("result {} is {} in {}, but {} in {}", position, first[position].dtype(),
                                           title(0), other[position].dtype(), title(arm)));
    }
}

Values buildBranches(Flow& flow, const std::vector<BranchMaker>& branches)
{
    for (size_t arm = 0; arm < branches.size(); ++arm) {
        buildBranch(flow, arm, branches[arm]);
        checkBranchesAgree(flow, arm);
    }
    flow.finish();
    Values outputs = flow.outputs;
    for (Value& output : outputs)
        output = flow.form == Form::Functions ? flow.builder.op("Identity", {output}) : output;
    return outputs;
}

/// The variables that TensorFlow puts before the user's: a counter, and in the functional form its limit.
void addCounters(Flow& flow, Value limit)
{
    Builder& builder = flow.builder;
    const bool isFunctional = flow.form == Form::Functions;
    if (isFunctional && !limit)
        limit = builder.constant(Tensor::scalar(-1), "maximum_iterations");
    if (limit)
        flow.addVariable(builder.constant(Tensor::zeros(limit.dtype(), {}), "loop_counter"), {limit.dtype(), {}});
    if (isFunctional)
        flow.addVariable(limit, withoutValue(limit.fact()));
}

Fact invariantOf(const LoopRequest& request, size_t position)
{
    const Value initial = request.initial[position];
    Fact fact = withoutValue(initial.fact());
    if (!request.invariants.empty())
        fact.shape = request.invariants[position];
    require(fact.shape.isCompatibleWith(initial.shape()), "{} has the shape {}, which breaks its shape invariant {}",
            initial.name(), initial.shape(), fact.shape);
    return fact;
}

/// Where it cannot be shown that a variable keeps its shape, the run checks.
Value checkedNext(Builder& builder, Value initial, const Fact& invariant, Value next)
{
    if (next.dtype() != invariant.dtype)
        throw TypeMismatch(fmt::format("{} enters the loop as {}, but is {} after one iteration", initial.name(),
                                       invariant.dtype, next.dtype()));
    if (!invariant.shape.isCompatibleWith(next.shape()))
        throw Error(fmt::format("{} enters the loop with shape {}, but has shape {} after one iteration",
                                initial.name(), invariant.shape, next.shape()),
                    "To let it vary, give a less specific shape in shape_invariants.");
    const bool isShown = relax(invariant.shape, next.shape()) == invariant.shape || !isNumeric(next.dtype());
    return isShown ? next : builder.op("EnsureShape", {next}, {{"shape", invariant.shape}});
}

Values slice(const Values& values, size_t first, size_t count)
{
    const auto part = std::span(values).subspan(first, count);
    return {part.begin(), part.end()};
}

void buildCondition(Flow& flow, const LoopRequest& request, size_t first)
{
    Builder& builder = flow.builder;
    const Inside inside(*flow.arms[Flow::conditionArm].block);
    Value condition = request.condition(slice(flow.arms[Flow::conditionArm].arguments, first, request.initial.size()));
    checkPredicate(condition, "a loop's condition");
    condition = asScalar(builder, condition);
    if (request.maximumIterations) {
        const Values& arguments = flow.arms[Flow::conditionArm].arguments;
        const Value limit = flow.form == Form::Functions ? arguments[1] : request.maximumIterations;
        condition = builder.op("LogicalAnd", {builder.op("Less", {arguments[0], limit}), condition});
    }
    flow.setCondition(condition);
}

void buildBody(Flow& flow, const LoopRequest& request, size_t first)
{
    Builder& builder = flow.builder;
    const Inside inside(*flow.arms[Flow::bodyArm].block);
    const Values arguments = flow.arms[Flow::bodyArm].arguments;
    const Values next = request.body(slice(arguments, first, request.initial.size()));
    require(next.size() == request.initial.size(), "the loop has {} variables, but its body gives {}",
            request.initial.size(), next.size());
    if (first > 0)
        flow.setResult(Flow::bodyArm, 0, builder.op("AddV2", {arguments.front(), 1}, {}, "add"));
    for (size_t position = 0; position < next.size(); ++position) {
        flow.setResult(Flow::bodyArm, first + position,
                       checkedNext(builder, request.initial[position], invariantOf(request, position), next[position]));
    }
}

} // namespace

Values cond(Builder& builder, Form form, Value predicate, const BranchMaker& whenTrue, const BranchMaker& whenFalse,
            std::string_view name)
{
    checkPredicate(predicate, "a cond's predicate");
    const SavedContext saved(builder);
    builder.openNameScope(name.empty() ? "cond" : name);
    return buildBranches(Flow::open(builder, form, Role::If, 2, asScalar(builder, predicate)), {whenTrue, whenFalse});
}

Values switchCase(Builder& builder, Value index, const std::vector<BranchMaker>& branches, std::string_view name)
{
    require(!branches.empty(), "a switch_case needs a branch");
    const SavedContext saved(builder);
    builder.openNameScope(name);
    return buildBranches(Flow::open(builder, Form::Functions, Role::Case, static_cast<int>(branches.size()), index),
                         branches);
}

Values whileLoop(Builder& builder, Form form, const LoopRequest& request)
{
    require(!request.initial.empty() || form == Form::Functions, "a loop needs at least one variable");
    require(request.invariants.empty() || request.invariants.size() == request.initial.size(),
            "the loop has {} variables, but {} shape invariants", request.initial.size(), request.invariants.size());
    const SavedContext saved(builder);
    builder.openNameScope(request.name.empty() ? "while" : request.name);
    Flow& flow = Flow::open(builder, form, Role::While, 2);
    addCounters(flow, request.maximumIterations);
    const size_t first = flow.inputs.size();
    for (size_t position = 0; position < request.initial.size(); ++position)
        flow.addVariable(request.initial[position], invariantOf(request, position));
    buildCondition(flow, request, first);
    buildBody(flow, request, first);
    flow.finish();
    if (first > 0 && flow.outputs.front().dtype() == DType::Int32)
        flow.iterations = flow.outputs.front();
    return slice(flow.outputs, first, request.initial.size());
}

FunctionPtr traceFunction(Builder& builder, std::string_view name, const std::vector<Parameter>& parameters,
                          const BodyMaker& body)
{
    Block& block = builder.addBlock(Block::Function);
    const auto function = std::make_shared<Function>(Function{.graph = &block});
    for (const Parameter& parameter : parameters)
        function->arguments.push_back(addArgument(block, parameter.fact, parameter.name));
    block.admit = [function](Value outer) {
        require(function->name.empty(), "the function {} is finished, and cannot use {}", function->name, outer.name());
        function->captures.push_back(outer);
        // The name scope is that of the op which first uses it.
        const std::string argument = outer.dtype() == DType::Resource
            ? function->graph->builder.context().nameScope + "resource"
            : std::string(outer.op->node.name);
        return function->arguments.emplace_back(addArgument(*function->graph, outer.fact(), argument));
    };

    const Inside inside(block, "");
    for (const Value result : body(Values(function->arguments)))
        function->results.push_back(builder.op("Identity", {result}));
    function->effects = orderEffects(block);
    awaitState(block, function->results);
    function->name = defineFunction({&block, function->arguments, function->results, function->effects}, name);
    return function;
}

Operation& call(Builder& builder, const Function& function, Values arguments, std::string_view name)
{
    if (arguments.size() + function.captures.size() == function.arguments.size())
        std::ranges::copy(function.captures, std::back_inserter(arguments));
    require(arguments.size() == function.arguments.size(), "{} takes {} arguments, but is given {}", function.name,
            function.arguments.size(), arguments.size());
    for (size_t position = 0; position < arguments.size(); ++position) {
        const Value given = arguments[position];
        const Value wanted = function.arguments[position];
        if (given.dtype() != wanted.dtype() || !given.shape().isCompatibleWith(wanted.shape()))
            throw TypeMismatch(fmt::format("the argument {} must be {} {}, but is {} {}", wanted.op->node.name,
                                           wanted.dtype(), wanted.shape(), given.dtype(), given.shape()));
    }
    builder.library().merge(neededBy({function.name}, function.graph->builder.library()));
    std::vector<DType> dtypes;
    std::ranges::transform(function.results, std::back_inserter(dtypes), &Value::dtype);
    Operation& caller = builder.add({isStateful(*function.graph) ? "StatefulPartitionedCall" : "PartitionedCall",
                                     {arguments.begin(), arguments.end()},
                                     {{"f", FunctionName{function.name}}, {"Tout", dtypes}},
                                     name});
    for (size_t position = 0; position < dtypes.size(); ++position)
        caller.facts[position] = withoutValue(function.results[position].fact());
    return caller;
}

} // namespace gs::build
