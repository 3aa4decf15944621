#include "engine/ops/math/widening.h"

#include "engine/ops/math/casting.h"

namespace gs {
namespace {

DType nextWider(DType dtype)
{
    switch (dtype) {
    case DType::Half:
    case DType::BFloat16:
        return DType::Float32;
    case DType::Float32:
        return DType::Float64;
    case DType::Complex64:
        return DType::Complex128;
    case DType::Int8:
    case DType::UInt8:
    case DType::Int16:
    case DType::UInt16:
        return DType::Int32;
    case DType::Int32:
    case DType::UInt32:
        return DType::Int64;
    default:
        return isNumeric(dtype) && storageOf(dtype) != dtype ? storageOf(dtype) : DType::Invalid;
    }
}

Kernel withCasts(const Node& node, std::function<DType(DType)> workingTypeOf, Kernel kernel)
{
    return
        [types = node.outputTypes, workingTypeOf = std::move(workingTypeOf), kernel = std::move(kernel)](Call& call) {
            std::vector<Tensor> inputs(call.inputCount());
            for (int input = 0; input < call.inputCount(); ++input)
                castQuickly(inputs[input], call.in(input), workingTypeOf(call.in(input).dtype()));
            const std::vector<Tensor> outputs =
                runKernel(kernel, std::move(inputs), call.outputCount(), call.resources(), call.environment());
            // A part of a fused node may have more outputs than the node, which drops them.
            for (int output = 0; output < std::min<int64_t>(call.outputCount(), std::ssize(types)); ++output)
                castQuickly(call.out(output), outputs[output], types[output]);
        };
}

} // namespace

DType widenUntil(DType dtype, const std::function<bool(DType)>& available)
{
    for (DType wide = dtype; wide != DType::Invalid; wide = nextWider(wide)) {
        if (available(wide))
            return wide;
    }
    failOnDType(dtype);
}

Kernel widened(const Node& node, DType narrow, DType wide, Kernel kernel)
{
    if (narrow == wide)
        return kernel;
    return withCasts(
        node, [=](DType dtype) { return dtype == narrow ? wide : dtype; }, std::move(kernel));
}

Kernel inPrecision(const Node& node, DType working, Kernel kernel)
{
    return withCasts(
        node, [=](DType dtype) { return isFloat(dtype) ? working : dtype; }, std::move(kernel));
}

} // namespace gs
