// Reference variables and resource variables. Both keep their value in a Variable.

#include "engine/ops/array/combine.h"
#include "engine/ops/array/operands.h"
#include "engine/ops/state/variables.h"

namespace gs {
namespace {

Shape declaredShape(const Node& node)
{
    const auto shape = node.attr<Shape>("shape");
    return node.op == "Variable" && shape.isScalar() ? Shape::unknown() : shape;
}

std::shared_ptr<Variable> newVariable(const std::string& name, const Shape& shape)
{
    auto variable = std::make_shared<Variable>(name);
    variable->declaredShape = shape;
    return variable;
}

Kernel variable(const Node& node)
{
    const DType kind = node.op == "VarHandleOp" ? DType::Resource : DType::Reference;
    return [kind, name = resourceName(node), shape = declaredShape(node)](Call& call) {
        call.out() = Resources::handle(call.resources().named(name, [&] { return newVariable(name, shape); }), kind);
    };
}

void referenceShape(Inference& inference)
{
    inference.set(0, declaredShape(inference.node()));
}

void handleFacts(Inference& inference)
{
    inference.set(0, {});
    inference.out().contents = {{inference.node().attr<DType>("dtype"), declaredShape(inference.node())}};
}

Kernel temporaryVariable(const Node& node)
{
    return [name = std::string(node.name), dtype = node.attr<DType>("dtype"), shape = declaredShape(node)](Call& call) {
        auto variable = newVariable(name, shape);
        if (shape.isKnown())
            variable->value = Tensor::zeros(dtype, shape);
        call.out() = Resources::handle(call.resources().addTemporary(std::move(variable)), DType::Reference);
    };
}

void destroyTemporaryVariable(Call& call)
{
    call.out() = std::move(editVariable(call));
}

void destroyResource(Call& call)
{
    if (dynamic_cast<const Variable*>(&call.resources().at(call.in(0))))
        call.resources().edit<Variable>(call.in(0)).value.clear();
}

Kernel readVariables(const Node& node)
{
    return [dtypes = node.outputTypes](Call& call) {
        require(call.inputCount() == call.outputCount(), "there are {} variables for {} dtypes", call.inputCount(),
                call.outputCount());
        for (int input = 0; input < call.inputCount(); ++input) {
            const Tensor& value = readVariable(call, input);
            require(value.dtype() == dtypes[input], "the variable holds {}, but is read as {}", value.dtype(),
                    dtypes[input]);
            call.out(input) = value;
        }
    };
}

void readFacts(Inference& inference)
{
    for (int input = 0; input < std::min(inference.inputCount(), inference.outputCount()); ++input) {
        if (const auto& contents = inference.in(input).contents; !contents.empty()) {
            inference.set(input, contents[0].shape);
            inference.out(input).contents.assign(contents.begin() + 1, contents.end());
        }
    }
}

void isInitialized(Call& call)
{
    call.out() = Tensor::scalar(call.resources().get<Variable>(call.in(0)).value.hasValue());
}

Kernel assign(const Node& node)
{
    return [validates = node.attr<bool>("validate_shape")](Call& call) {
        Variable& variable = call.resources().edit<Variable>(call.in(0));
        const Tensor& value = call.in(1);
        const Tensor& old = variable.value;
        const Shape& shape = old.hasValue() ? old.shape() : variable.declaredShape;
        require(!validates || shape.isCompatibleWith(value.shape()),
                "cannot assign shape {} to the variable {}, whose shape is {}", value.shape(), variable.name, shape);
        require(!old.hasValue() || old.dtype() == value.dtype(), "cannot assign {} to the variable {}, which holds {}",
                value.dtype(), variable.name, old.dtype());
        variable.value = value;
        forwardReference(call);
    };
}

void assignedShape(Inference& inference)
{
    const bool validates = inference.node().attr<bool>("validate_shape");
    inference.set(0, validates ? merge(inference.shape(0), inference.shape(1)) : inference.shape(1));
}

Shape updatedShape(const Operands& in)
{
    return merge(in.variableShape(0), in.shape(1));
}

Op update(std::string_view name, Combine how)
{
    const auto kernel = [how](Call& call) {
        combineInto(editVariable(call), call.in(1), how);
        forwardReference(call);
    };
    return {name, always(kernel), ruleFrom(updatedShape)};
}

Kernel countUpTo(const Node& node)
{
    return [limit = node.attr<int64_t>("limit")](Call& call) {
        Tensor& counter = editVariable(call);
        counter.shape().withRank(0);
        const int64_t count = counter.toInt();
        require(count < limit, "the counter has reached its limit of {}", limit);
        call.out() = counter;
        storeInt(counter, counter.dtype(), count + 1);
    };
}

void nothing(Call&) { }

/// Ops run one at a time, so a mutex has nothing to do.
void emptyHandle(Call& call)
{
    const auto make = [] { return std::make_shared<Variable>("mutex"); };
    call.out() = Resources::handle(call.resources().named("::mutex", make));
}

void emptyLock(Call& call)
{
    call.out() = Tensor::scalar(Variant());
}

} // namespace

void addVariableOps(OpRegistry& ops)
{
    ops.add({
        {"VariableV2", variable, referenceShape},
        {"VarHandleOp", variable, handleFacts},
        {"TemporaryVariable", temporaryVariable, referenceShape},
        {"DestroyTemporaryVariable", always(destroyTemporaryVariable), shapeOfInput()},
        {"DestroyResourceOp", always(destroyResource), scalarShapes},
        {"ReadVariableOp", readVariables, readFacts},
        {"IsVariableInitialized", always(isInitialized), scalarShapes},
        {"Assign", assign, assignedShape},
        {"AssignVariableOp", assign, scalarShapes},
        update("AssignAdd", Combine::Add),
        update("AssignSub", Combine::Subtract),
        {"CountUpTo", countUpTo, scalarShapes},
        {"DisableCopyOnRead", always(nothing), scalarShapes},
        {"MutexV2", always(emptyHandle), scalarShapes},
        {"MutexLock", always(emptyLock), scalarShapes},
    });
    ops.alias("VariableV2", {"Variable"});
    ops.alias("ReadVariableOp", {"_ReadVariablesOp"});
    ops.alias("IsVariableInitialized", {"VarIsInitializedOp"});
    ops.alias("AssignAdd", {"AssignAddVariableOp"});
    ops.alias("AssignSub", {"AssignSubVariableOp"});
    ops.alias("CountUpTo", {"ResourceCountUpTo"});
    ops.alias("DisableCopyOnRead", {"ConsumeMutexLock"});
}

} // namespace gs
