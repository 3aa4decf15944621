// Converting between dtypes.

#include "engine/ops/math/casting.h"
#include "engine/tensor/cast.h"

namespace gs {
namespace {

/// With Truncate, a float loses the low bits of its mantissa instead of being rounded.
Tensor withoutLowBits(const Tensor& source, DType target)
{
    const auto mantissaBits = [](DType dtype) {
        const bool isDouble = dtype == DType::Float64 || dtype == DType::Complex128;
        return isDouble ? 52 : dtype == DType::Half ? 10 : dtype == DType::BFloat16 ? 7 : 23;
    };
    const int dropped = mantissaBits(source.dtype()) - mantissaBits(target);
    if (dropped <= 0 || elementSize(source.dtype()) < sizeof(float) || !isPlain(source.dtype()))
        return source;
    Tensor result = source;
    const auto clear = [&]<class Real, class Bits>(Real* values, Bits mask) {
        for (Real& value : std::span(values, result.byteSize() / sizeof(Real)))
            value = std::isnan(value) ? value : std::bit_cast<Real>(std::bit_cast<Bits>(value) & mask);
    };
    if (mantissaBits(source.dtype()) == mantissaBits(DType::Float64))
        clear(result.mutableElements<double>(), ~uint64_t{0} << dropped);
    else
        clear(result.mutableElements<float>(), ~uint32_t{0} << dropped);
    return result;
}

Kernel castKernel(const Node& node)
{
    const auto from = node.attr<DType>("SrcT");
    const auto to = node.attr<DType>("DstT");
    const auto isInexact = [](DType dtype) { return isFloat(dtype) || isComplex(dtype); };
    if (node.attr<bool>("Truncate") && isInexact(from) && isInexact(to))
        return [to](Call& call) { castInto(call.out(), withoutLowBits(call.in(0), to), to); };
    if (const std::optional<UnaryLoop> loop = castLoop(from, to))
        return unaryKernel({*loop}, nullptr)(node);
    return [to](Call& call) { castInto(call.out(), call.in(0), to); };
}

void castShape(Inference& inference)
{
    inference.set(0, inference.shape(0));
    if (inference.in(0).isPartial && Indices::holds(inference.out().dtype))
        inference.setInts(0, *inference.partialInts(0), inference.shape(0));
}

} // namespace

void addCastOps(OpRegistry& ops)
{
    ops.add({"Cast", castKernel, castShape});
}

} // namespace gs
