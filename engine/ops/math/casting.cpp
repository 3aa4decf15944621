#include "engine/ops/math/casting.h"

#include "engine/tensor/cast.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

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

#if defined(__x86_64__)

template <bool widens>
GS_WIDE void convertHalves(const void* input, void* output, int64_t count, double)
{
    constexpr int lanes = 8;
    const auto* from = static_cast<const std::conditional_t<widens, uint16_t, float>*>(input);
    auto* to = static_cast<std::conditional_t<widens, float, uint16_t>*>(output);
    for (; count >= lanes; count -= lanes, from += lanes, to += lanes) {
        if constexpr (widens)
            _mm256_storeu_ps(to, _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from))));
        else
            _mm_storeu_si128(reinterpret_cast<__m128i*>(to), _mm256_cvtps_ph(_mm256_loadu_ps(from), 0));
    }
    for (int64_t at = 0; at < count; ++at) {
        if constexpr (widens)
            to[at] = _cvtsh_ss(from[at]);
        else
            to[at] = _cvtss_sh(from[at], 0);
    }
}

#endif

} // namespace

std::optional<UnaryLoop> castLoop(DType from, DType to)
{
#if defined(__x86_64__)
    if (hasWideVectors() && from == DType::Half && to == DType::Float32)
        return UnaryLoop{convertHalves<true>, from, to, Cost::Trivial};
    if (hasWideVectors() && from == DType::Float32 && to == DType::Half)
        return UnaryLoop{convertHalves<false>, from, to, Cost::Trivial};
#endif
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
