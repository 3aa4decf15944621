#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

// Loops are written once, in plain C++, and compiled both for any processor and for AVX2.

#if defined(__x86_64__)
#define GS_WIDE [[gnu::target("avx2,fma,f16c"), gnu::flatten]]
#else
#define GS_WIDE [[gnu::flatten]]
#endif

/// Before a loop whose output is either apart from its inputs or exactly one of them.
#if defined(__clang__)
#define GS_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define GS_INDEPENDENT _Pragma("GCC ivdep")
#endif

namespace gs {

inline bool hasWideVectors()
{
#if defined(__x86_64__)
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
    return false;
#endif
}

template <auto function, class... Arguments>
GS_WIDE void callWide(Arguments... arguments)
{
    function(arguments...);
}

template <auto function, class... Arguments>
auto pickVersion(void (*)(Arguments...))
{
    return hasWideVectors() ? &callWide<function, Arguments...> : function;
}

/// The version of `function`, and of all that it calls, for this processor.
template <auto function>
auto vectorised()
{
    return pickVersion<function>(function);
}

/// `condition ? yes : no` without a branch, which would keep a loop over floats from being vectorised.
template <class T>
T choose(bool condition, T yes, T no)
{
    if constexpr (std::is_floating_point_v<T>) {
        using Bits = std::conditional_t<sizeof(T) == sizeof(uint32_t), uint32_t, uint64_t>;
        const Bits mask = -static_cast<Bits>(condition);
        return std::bit_cast<T>((std::bit_cast<Bits>(yes) & mask) | (std::bit_cast<Bits>(no) & ~mask));
    } else {
        return condition ? yes : no;
    }
}

/// These pass on a NaN in either place.
template <class T>
T larger(T a, T b)
{
    return choose((a < b) | (b != b), b, a);
}
template <class T>
T smaller(T a, T b)
{
    return choose((b < a) | (b != b), b, a);
}

/// For complex numbers, the plain formula, as in TensorFlow: the standard one also tries to rescue infinities.
template <class T>
T times(T a, T b)
{
    if constexpr (std::is_arithmetic_v<T>)
        return a * b;
    else
        return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

/// Passes on a NaN in `x`.
template <class T>
T clamped(T x, T low, T high)
{
    return choose(x < low, low, choose(x > high, high, x));
}

} // namespace gs
