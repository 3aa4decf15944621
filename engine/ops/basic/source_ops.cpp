// Where values come from, and the ops that pass them on unchanged.

#include "engine/ops/registry.h"

namespace gs {
namespace {

Kernel constant(const Node& node)
{
    return [value = node.attr<Tensor>("value")](Call& call) { call.out() = value; };
}

void constantShape(Inference& inference)
{
    inference.set(0, inference.node().tensorAttrShape("value"));
}

void unfedPlaceholder(Call&)
{
    throw Error("this input has no value", "Feed it, for example with --feed NAME=VALUE or --feed NAME=@FILE.");
}

void placeholderShape(Inference& inference)
{
    constexpr int firstVersionWithScalarPlaceholders = 22;
    const Node& node = inference.node();
    const Shape shape = node.attrOr("shape", Shape::unknown());
    const bool meansUnknown = node.op == "Placeholder" && node.origin->producer < firstVersionWithScalarPlaceholders;
    inference.set(0, shape.isScalar() && meansUnknown ? Shape::unknown() : shape);
}

void forward(Call& call)
{
    for (int output = 0; output < call.outputCount(); ++output)
        call.out(output) = call.in(output);
}

void nothing(Call&) { }

} // namespace

void addSourceOps(OpRegistry& ops)
{
    ops.add({
        {"Const", constant, constantShape},
        {"Placeholder", always(unfedPlaceholder), placeholderShape},
        {"PlaceholderWithDefault", always(forward), placeholderShape},
        {"Identity", always(forward), forwardFacts},
        {"StopGradient", always(forward), forwardFacts},
        {"NoOp", always(nothing), scalarShapes},
    });
    ops.alias("Const", {"HostConst"});
    ops.alias("Placeholder", {"PlaceholderV2", "_Arg"});
    ops.alias("Identity",
              {"IdentityN", "RefIdentity", "Snapshot", "DeepCopy", "GuaranteeConst", "DebugGradientIdentity"});
    ops.alias("StopGradient", {"PreventGradient"});
    ops.alias("NoOp", {"ControlTrigger", "_Retval"});
}

} // namespace gs
