// Special functions, which Eigen computes.

#include "engine/ops/math/elementwise.h"
#include "engine/ops/math/functions.h"
#include "engine/tensor/view.h"

#include <unsupported/Eigen/SpecialFunctions>

#include <numbers>

namespace gs {
namespace {

namespace eigen = Eigen::numext;

/// In the node's own precision, as in TensorFlow, although float32 loses many digits on large arguments.
template <class Function>
Op special(std::string_view name, Function function)
{
    return binary<Floats, Cost::Library>(name, function);
}

/// Eigen 3.4.0 gives NaN once the terms underflow, and in float64 sums each term below zero, however many there are.
template <class T>
T zeta(T x, T q)
{
    constexpr T farBelowZero = -1000;
    if (x > 1 && q > 1 && std::pow(q + 9, -x) == 0)
        return std::pow(q, -x);
    if (std::is_same_v<T, float> || q > farBelowZero || q == std::floor(q) || x != std::floor(x) || x <= 1
        || std::isnan(q))
        return eigen::zeta(x, q);
    const T fraction = q - std::floor(q);
    return zeta(x, fraction) + std::pow(T(-1), x) * (zeta(x, 1 - fraction) - zeta(x, 1 - q));
}

template <class T>
T polygamma(T n, T x)
{
    if (n < 1 || n != std::floor(n))
        return eigen::polygamma(n, x);
    return std::pow(T(-1), n + 1) * std::exp(eigen::lgamma(n + 1)) * zeta(n + 1, x);
}

template <class Function, class T>
void runOnArray(const void* input, void* output, int64_t count, double)
{
    using Array = Eigen::Array<T, Eigen::Dynamic, 1>;
    Array::Map(static_cast<T*>(output), count) = Function()(Array::Map(static_cast<const T*>(input), count));
}

/// For a function of an array, which Eigen vectorises for float32.
template <class Function>
Op arrayFunction(std::string_view name, Function)
{
    const std::vector<UnaryLoop> loops{{runOnArray<Function, float>, DType::Float32, DType::Float32, Cost::Library},
                                       {runOnArray<Function, double>, DType::Float64, DType::Float64, Cost::Library}};
    return {name, unaryKernel(loops, nullptr), shapeOfInput()};
}

/// The modified Bessel function of order 0 or 1, times exp(-|x|).
template <int order>
double scaledBessel(double x)
{
    return order == 0 ? eigen::bessel_i0e(x) : eigen::bessel_i1e(x);
}

/// One least-squares fit serves the whole axis, to 3 parts in 10 million, so that the loop vectorises.
template <int order>
float scaledBessel(float x)
{
    const float above = 1 + std::abs(x);
    const float u = 1 - 12 / (std::abs(x) + 6);
    if constexpr (order == 0)
        return math::polynomial(u, 0.440934122F, -0.0857826397F, 0.0919843838F, -0.105129212F, 0.126985252F,
                                -0.148181781F, 0.132872745F, -0.0388785191F, -0.0900997743F, 0.113501683F,
                                -0.0103018926F, -0.0518467985F, 0.0125289522F, 0.0171020459F, -0.00543260016F,
                                -0.00131370302F)
            / std::sqrt(above);
    return math::polynomial(u, 0.469338804F, -0.129470259F, 0.100378849F, -0.0548306182F, -0.0130776288F, 0.0968361571F,
                            -0.15293099F, 0.107221276F, 0.0332050547F, -0.105818003F, 0.0241011642F, 0.0495998487F,
                            -0.0152077768F, -0.0166546647F, 0.00366371032F, 0.00258742273F)
        * choose(above == std::numeric_limits<float>::infinity(), 0.0F, x / above / std::sqrt(above));
}

double normalQuantile(double p)
{
    return p >= 0 && p <= 1 ? eigen::ndtri(p) : std::numeric_limits<double>::quiet_NaN();
}

/// Hastings's fit, which is good to three digits, and then a step of Newton's method.
float normalQuantile(float p)
{
    constexpr float rootTwoPi = std::numbers::sqrt2_v<float> / std::numbers::inv_sqrtpi_v<float>;
    const float tail = smaller(p, 1 - p);
    const float t = std::sqrt(-2 * math::log(tail));
    const float z = t
        - math::polynomial(t, 2.515517F, 0.802853F, 0.010328F)
            / math::polynomial(t, 1.0F, 1.432788F, 0.189269F, 0.001308F);
    const float scaled = z / std::numbers::sqrt2_v<float>;
    const float miss = choose(z < 0.5F, 0.5F - tail - math::erf(scaled) / 2, math::erfc(scaled) / 2 - tail);
    const float distance = choose(p == 0.5F, 0.0F, z + miss * rootTwoPi * math::exp(scaled * scaled));
    return std::copysign(choose(tail == 0, std::numeric_limits<float>::infinity(), distance), p - 0.5F);
}

/// Each operand is a scalar or has the result's shape.
Shape betaShape(const Shape& a, const Shape& b, const Shape& x)
{
    Shape result;
    for (const Shape& shape : {a, b, x}) {
        if (!shape.isScalar())
            result = result.isScalar() ? shape : merge(result, shape);
    }
    return result;
}

template <class T>
void incompleteBeta(Call& call)
{
    const Shape shape = betaShape(call.in(0).shape(), call.in(1).shape(), call.in(2).shape());
    const Tensor a = repeated(call.in(0), shape);
    const Tensor b = repeated(call.in(1), shape);
    call.out() = repeated(call.in(2), shape);
    for (int64_t at = 0; T & x : call.out().mutableValues<T>()) {
        x = eigen::betainc(a.data<T>()[at], b.data<T>()[at], x);
        ++at;
    }
}

} // namespace

void addSpecialOps(OpRegistry& ops)
{
    ops.add({
        unary<Floats, Cost::Library>("Lgamma", [](auto x) { return eigen::lgamma(x); }),
        arrayFunction("Digamma", [](const auto& x) { return x.digamma(); }),
        unary<Floats, Cost::Polynomial>("Ndtri", [](auto p) { return normalQuantile(p); }),
        unary<Floats, Cost::Polynomial>(
            "Erfinv", []<class T>(T x) { return normalQuantile((x + 1) / 2) / std::numbers::sqrt2_v<T>; }),
        unary<Floats, Cost::Polynomial>("BesselI0", [](auto x) { return math::exp(std::abs(x)) * scaledBessel<0>(x); }),
        unary<Floats, Cost::Polynomial>("BesselI0e", [](auto x) { return scaledBessel<0>(x); }),
        unary<Floats, Cost::Polynomial>("BesselI1", [](auto x) { return math::exp(std::abs(x)) * scaledBessel<1>(x); }),
        unary<Floats, Cost::Polynomial>("BesselI1e", [](auto x) { return scaledBessel<1>(x); }),
        arrayFunction("BesselJ0", [](const auto& x) { return Eigen::bessel_j0(x); }),
        arrayFunction("BesselJ1", [](const auto& x) { return Eigen::bessel_j1(x); }),
        arrayFunction("BesselK0", [](const auto& x) { return Eigen::bessel_k0(x); }),
        arrayFunction("BesselK0e", [](const auto& x) { return Eigen::bessel_k0e(x); }),
        arrayFunction("BesselK1", [](const auto& x) { return Eigen::bessel_k1(x); }),
        arrayFunction("BesselK1e", [](const auto& x) { return Eigen::bessel_k1e(x); }),
        arrayFunction("BesselY0", [](const auto& x) { return Eigen::bessel_y0(x); }),
        arrayFunction("BesselY1", [](const auto& x) { return Eigen::bessel_y1(x); }),
        special("Igamma", [](auto a, auto x) { return eigen::igamma(a, x); }),
        special("Igammac", [](auto a, auto x) { return eigen::igammac(a, x); }),
        special("IgammaGradA", [](auto a, auto x) { return eigen::igamma_der_a(a, x); }),
        special("RandomGammaGrad", [](auto a, auto x) { return eigen::gamma_sample_der_alpha(a, x); }),
        special("Polygamma", [](auto n, auto x) { return polygamma(n, x); }),
        special("Zeta", [](auto x, auto q) { return zeta(x, q); }),
        {"Betainc",
         [](const Node& node) { return kernelFor<Floats>(node, []<class T>() { return incompleteBeta<T>; }); },
         [](Inference& in) { in.set(0, betaShape(in.shape(0), in.shape(1), in.shape(2))); }},
    });
}

} // namespace gs
