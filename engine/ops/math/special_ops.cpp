// Special functions, which Eigen computes.

#include "engine/ops/math/elementwise.h"
#include "engine/ops/math/functions.h"
#include "engine/tensor/view.h"

#include <unsupported/Eigen/SpecialFunctions>

#include <numbers>

namespace gs {
namespace {

namespace eigen = Eigen::numext;

template <double (*function)(const double&, const double&)>
Op special(std::string_view name)
{
    return binary<Types<double>, Cost::Library>(name, [](double a, double x) { return function(a, x); });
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

void incompleteBeta(Call& call)
{
    const Shape shape = betaShape(call.in(0).shape(), call.in(1).shape(), call.in(2).shape());
    const Tensor a = repeated(call.in(0), shape);
    const Tensor b = repeated(call.in(1), shape);
    call.out() = repeated(call.in(2), shape);
    for (int64_t at = 0; double& x : call.out().mutableValues<double>()) {
        x = eigen::betainc(a.data<double>()[at], b.data<double>()[at], x);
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
        arrayFunction("BesselI0", [](const auto& x) { return Eigen::bessel_i0(x); }),
        arrayFunction("BesselI0e", [](const auto& x) { return Eigen::bessel_i0e(x); }),
        arrayFunction("BesselI1", [](const auto& x) { return Eigen::bessel_i1(x); }),
        arrayFunction("BesselI1e", [](const auto& x) { return Eigen::bessel_i1e(x); }),
        arrayFunction("BesselJ0", [](const auto& x) { return Eigen::bessel_j0(x); }),
        arrayFunction("BesselJ1", [](const auto& x) { return Eigen::bessel_j1(x); }),
        arrayFunction("BesselK0", [](const auto& x) { return Eigen::bessel_k0(x); }),
        arrayFunction("BesselK0e", [](const auto& x) { return Eigen::bessel_k0e(x); }),
        arrayFunction("BesselK1", [](const auto& x) { return Eigen::bessel_k1(x); }),
        arrayFunction("BesselK1e", [](const auto& x) { return Eigen::bessel_k1e(x); }),
        arrayFunction("BesselY0", [](const auto& x) { return Eigen::bessel_y0(x); }),
        arrayFunction("BesselY1", [](const auto& x) { return Eigen::bessel_y1(x); }),
        special<eigen::igamma<double>>("Igamma"),
        special<eigen::igammac<double>>("Igammac"),
        special<eigen::igamma_der_a<double>>("IgammaGradA"),
        special<eigen::gamma_sample_der_alpha<double>>("RandomGammaGrad"),
        special<eigen::polygamma<double>>("Polygamma"),
        special<eigen::zeta<double>>("Zeta"),
        {"Betainc", [](const Node& node) { return inPrecision(node, DType::Float64, incompleteBeta); },
         [](Inference& in) { in.set(0, betaShape(in.shape(0), in.shape(1), in.shape(2))); }},
    });
}

} // namespace gs
