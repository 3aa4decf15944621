#pragma once

#include "engine/ops/math/simd.h"
#include "engine/ops/math/vector_library.h"

#include <cmath>
#include <complex>
#include <limits>
#include <numbers>

/// Elementary functions. Those of float are free of branches and calls, so that loops over them are vectorised, and
/// are good to a few units in the last place. Other types go to the standard library.
namespace gs::math {

/// c0 + c1 x + c2 x² + ..., summed in pairs, which keeps the chain of dependent operations short.
template <class... Rest>
float polynomial(float x, float c0, float c1, Rest... rest)
{
    const float first = std::fma(c1, x, c0);
    if constexpr (sizeof...(rest) == 0)
        return first;
    else if constexpr (sizeof...(rest) == 1)
        return std::fma(x * x, (rest, ...), first);
    else
        return std::fma(x * x, polynomial(x, rest...), first);
}

inline float powerOfTwo(int32_t exponent)
{
    return std::bit_cast<float>((exponent + 127) << 23);
}

// ln 2 in two parts, of which the first has so few bits that its multiples are exact.
inline constexpr float ln2High = 0.693359375F;
inline constexpr float ln2Low = -2.12194440e-4F;

/// e^x is 2^exponent (1 + excess).
struct Exponential {
    explicit Exponential(float x)
    {
        constexpr float rounder = 12582912.0F; // 1.5 * 2^23: adding it leaves a whole number in the low bits.
        x = clamped(x, -87.4F, 89.0F);
        const float shifted = std::fma(x, std::numbers::log2e_v<float>, rounder);
        const float whole = shifted - rounder;
        const float r = std::fma(whole, -ln2Low, std::fma(whole, -ln2High, x));
        exponent = std::bit_cast<int32_t>(shifted) - std::bit_cast<int32_t>(rounder);
        excess = std::fma(
            r * r, polynomial(r, 0.5F, 0.16666665F, 0.041665796F, 0.0083334519F, 0.0013981999F, 1.9875691e-4F), r);
    }
    /// 2^128 is out of range, so half of the power is used. The lowest exponent then gives zero.
    float value() const { return std::fma(excess, 2.0F, 2.0F) * powerOfTwo(exponent - 1); }

    int32_t exponent;
    float excess;
};

template <class T>
T exp(T x)
{
    return std::exp(x);
}
inline float exp(float x)
{
    return Exponential(x).value();
}

inline double expm1(double x)
{
    return std::expm1(x);
}
inline float expm1(float x)
{
    const Exponential power(x);
    return choose(power.exponent == 0, power.excess, power.value() - 1);
}
inline std::complex<double> expm1(std::complex<double> x)
{
    const double halfSine = std::sin(x.imag() / 2);
    return {std::expm1(x.real()) * std::cos(x.imag()) - 2 * halfSine * halfSine,
            std::exp(x.real()) * std::sin(x.imag())};
}

template <class T>
T log(T x)
{
    return std::log(x);
}
inline float log(float x)
{
    using Limits = std::numeric_limits<float>;
    constexpr auto halfRootTwo = std::bit_cast<int32_t>(std::numbers::sqrt2_v<float> / 2);
    const int32_t exponent = (std::bit_cast<int32_t>(x) - halfRootTwo) >> 23;
    const float f = std::bit_cast<float>(std::bit_cast<int32_t>(x) - (exponent << 23)) - 1;
    // ln(1 + f) = 2 atanh(s) = f - s (f - 2 s²/3 - 2 s⁴/5 - ...)
    const float s = f / (2 + f);
    const float tail = s * s * polynomial(s * s, 2.0F / 3, 2.0F / 5, 2.0F / 7, 2.0F / 9);
    const auto whole = static_cast<float>(exponent);
    const float result = whole * ln2High + (f - (s * (f - tail) - whole * ln2Low));
    const float special = choose(x == 0, -Limits::infinity(), choose(x < 0, Limits::quiet_NaN(), x));
    return choose((x > 0) & (x < Limits::infinity()), result, special);
}

inline double log1p(double x)
{
    return std::log1p(x);
}
/// The quotient undoes the rounding of 1 + x.
template <class T>
T log1p(T x)
{
    const T sum = T(1) + x;
    const T logarithm = log(sum);
    return choose((sum == T(1)) | (sum == logarithm), x, logarithm * (x / (sum - T(1))));
}

template <class T>
T tanh(T x)
{
    return std::tanh(x);
}
inline float tanh(float x)
{
    const float square = x * x;
    const float odd = polynomial(square, 4.89352456e-3F, 6.37261929e-4F, 1.48572236e-5F, 5.12229709e-8F,
                                 -8.60467152e-11F, 2.00018790e-13F, -2.76076848e-16F);
    const float even = polynomial(square, 4.89352519e-3F, 2.26843463e-3F, 1.18534706e-4F, 1.19825839e-6F);
    const bool saturated = std::abs(x) > 7.8F;
    return choose(saturated | (std::abs(x) < 4e-4F), choose(saturated, std::copysign(1.0F, x), x), x * odd / even);
}

template <class T>
T sigmoid(T x)
{
    return T(1) / (T(1) + exp(-x));
}

template <class T>
T softplus(T x)
{
    return larger(x, T(0)) + log1p(exp(-std::abs(x)));
}

inline double erfc(double x)
{
    return std::erfc(x);
}
inline float erfc(float x)
{
    const float t = 2 / (2 + std::abs(x));
    const float fit = polynomial(t, -1.26551223F, 1.00002368F, 0.37409196F, 0.09678418F, -0.18628806F, 0.27886807F,
                                 -1.13520398F, 1.48851587F, -0.82215223F, 0.17087277F);
    const float tail = t * exp(std::fma(-x, x, fit));
    return choose(x == 0, 1.0F, choose(x < 0, 2 - tail, tail));
}

inline double erf(double x)
{
    return std::erf(x);
}
inline float erf(float x)
{
    const float square = x * x;
    const float odd = polynomial(square, 1.60960333e-2F, 2.95459981e-3F, 7.34990630e-4F, 5.69250639e-5F, 2.10102402e-6F,
                                 -2.77068142e-8F, 2.72614226e-10F);
    const float even =
        polynomial(square, 1.42647391e-2F, 7.37332917e-3F, 1.68282697e-3F, 2.13374055e-4F, 1.45660718e-5F);
    return choose(std::abs(x) > 3.8F, std::copysign(1.0F, x), clamped(x * odd / even, -1.0F, 1.0F));
}

/// `value`, but zero wherever `guard` is zero.
template <class T>
T zeroWith(T guard, T value)
{
    return choose(guard == T(0), T(0), value);
}

/// The compiler vectorises rint, but not floor.
template <class T>
T floor(T x)
{
    const T nearest = std::rint(x);
    return nearest - choose(nearest > x, T(1), T(0));
}

template <class T>
T conj(T x)
{
    if constexpr (std::is_arithmetic_v<T>)
        return x;
    else
        return std::conj(x);
}

} // namespace gs::math
