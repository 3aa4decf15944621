// Special functions that are defined by integrals, and that Eigen lacks.

#include "engine/ops/math/elementwise.h"

#include <numbers>

namespace gs {
namespace {

using std::numbers::pi;

/// The integral of exp(z t²) for t from 0 to 1.
template <class T>
T meanOfGaussian(T z)
{
    T sum = 1;
    T term = 1;
    for (double n = 1; std::abs(term) > 1e-17 * std::abs(sum); ++n) {
        term *= z / n;
        sum += term / (2 * n + 1);
    }
    return sum;
}

double dawson(double x)
{
    if (std::abs(x) < 6.5)
        return x * std::exp(-x * x) * meanOfGaussian(x * x);
    double series = 1;
    for (int odd = 61; odd > 0; odd -= 2)
        series = 1 + series * odd / (2 * x * x);
    return series / (2 * x);
}

/// The cosine integral, and as the imaginary part the sine integral.
Complex128 fresnel(double x)
{
    constexpr double settledFrom = 36974; // Where TensorFlow stops following the swings.
    const Complex128 phase(0, pi / 2 * x * x);
    if (std::abs(x) < 2)
        return x * meanOfGaussian(phase);
    const Complex128 limit = Complex128(0.5, 0.5) * std::copysign(1.0, x);
    if (std::abs(x) > settledFrom)
        return limit;
    // The rest is a complementary error function, as a continued fraction.
    const Complex128 w = Complex128(0.5, -0.5) * std::sqrt(pi) * std::abs(x);
    Complex128 fraction = w;
    for (int n = 60; n > 0; --n)
        fraction = w + n / 2.0 * std::conj(fraction) / std::norm(fraction);
    return limit * (1.0 - std::exp(phase) / (std::sqrt(pi) * fraction));
}

/// For z up to a half.
double dilogarithm(double z)
{
    double sum = 0;
    for (int n = 50; n > 0; --n)
        sum = (sum + 1.0 / (n * n)) * z;
    return sum;
}

double spence(double x)
{
    const double logarithm = std::log(x);
    if (x > 1)
        return -spence(1 / x) - logarithm * logarithm / 2;
    return x >= 0.5 ? dilogarithm(1 - x) : pi * pi / 6 - (x == 0 ? 0 : logarithm * std::log1p(-x)) - dilogarithm(x);
}

double exponentialIntegral(double x)
{
    if (x <= 0)
        return x == 0 ? -std::numeric_limits<double>::infinity() : std::numeric_limits<double>::quiet_NaN();
    return std::expint(x);
}

} // namespace

void addIntegralOps(OpRegistry& ops)
{
    using Doubles = Types<double>;
    ops.add({
        unary<Doubles, Cost::Library>("Dawsn", [](double x) { return dawson(x); }),
        unary<Doubles, Cost::Library>("Expint", [](double x) { return exponentialIntegral(x); }),
        unary<Doubles, Cost::Library>("FresnelCos", [](double x) { return fresnel(x).real(); }),
        unary<Doubles, Cost::Library>("FresnelSin", [](double x) { return fresnel(x).imag(); }),
        unary<Doubles, Cost::Library>("Spence", [](double x) { return spence(x); }),
    });
}

} // namespace gs
