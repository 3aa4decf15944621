// Apart from the other casts, because GCC vectorises fewer loops in a file that includes immintrin.h.

#include "engine/ops/math/casting.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace gs {

#if defined(__x86_64__)

namespace {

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

} // namespace

#endif

std::optional<UnaryLoop> halfCastLoop([[maybe_unused]] DType from, [[maybe_unused]] DType to)
{
#if defined(__x86_64__)
    if (hasWideVectors() && from == DType::Half && to == DType::Float32)
        return UnaryLoop{convertHalves<true>, from, to, Cost::Trivial};
    if (hasWideVectors() && from == DType::Float32 && to == DType::Half)
        return UnaryLoop{convertHalves<false>, from, to, Cost::Trivial};
#endif
    return {};
}

} // namespace gs
