#include "engine/ops/math/casting.h"

#include "engine/tensor/cast.h"

namespace gs {
namespace {

template <class Froms, class Tos>
std::optional<UnaryLoop> loopAmong(DType from, DType to)
{
    if (!Froms::holds(from) || !Tos::holds(to))
        return {};
    return dispatch<Froms>(from, [&]<class From>() {
        return dispatch<Tos>(
            to, []<class To>() { return unaryLoop<From, Cost::Trivial>([](From x) { return static_cast<To>(x); }); });
    });
}

} // namespace

std::optional<UnaryLoop> castLoop(DType from, DType to)
{
    if (from == DType::Half || to == DType::Half)
        return halfCastLoop(from, to);
    if (from == to)
        return {};
    using Common = Types<float, double, int32_t, int64_t, uint8_t>;
    using Small = Types<int8_t, int16_t, uint16_t>;
    std::optional<UnaryLoop> loop =
        loopAmong<Common, Join<Common, Types<bool>>>(from == DType::Bool ? DType::UInt8 : from, to);
    loop = loop ? loop : loopAmong<Small, Types<int32_t, float>>(from, to);
    loop = loop ? loop : loopAmong<Types<int32_t>, Small>(from, to);
    if (loop)
        loop->input = from;
    return loop;
}

void castQuickly(Tensor& target, const Tensor& source, DType dtype)
{
    const std::optional<UnaryLoop> loop = castLoop(source.dtype(), dtype);
    if (!loop)
        return castInto(target, source, dtype);
    target.reset(dtype, source.shape());
    runLoop(*loop, source.bytes(), target);
}

} // namespace gs
