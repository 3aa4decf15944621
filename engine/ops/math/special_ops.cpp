// Special functions, which Eigen computes, mostly in float64.

#include "engine/ops/math/elementwise.h"
#include "engine/tensor/view.h"

#include <unsupported/Eigen/SpecialFunctions>

#include <numbers>

namespace gs {
namespace {

namespace eigen = Eigen::numext;

template <double (*function)(const double&)>
Op special(std::string_view name)
{
    return unary<Types<double>, Cost::Library>(name, [](double x) { return function(x); });
}

template <double (*function)(const double&, const double&)>
Op special(std::string_view name)
{
    return binary<Types<double>, Cost::Library>(name, [](double a, double x) { return function(a, x); });
}

double inverseErf(const double& x)
{
    return eigen::ndtri((x + 1) / 2) / std::numbers::sqrt2;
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
        special<eigen::digamma<double>>("Digamma"),
        special<eigen::ndtri<double>>("Ndtri"),
        special<inverseErf>("Erfinv"),
        special<eigen::bessel_i0<double>>("BesselI0"),
        special<eigen::bessel_i0e<double>>("BesselI0e"),
        special<eigen::bessel_i1<double>>("BesselI1"),
        special<eigen::bessel_i1e<double>>("BesselI1e"),
        special<eigen::bessel_j0<double>>("BesselJ0"),
        special<eigen::bessel_j1<double>>("BesselJ1"),
        special<eigen::bessel_k0<double>>("BesselK0"),
        special<eigen::bessel_k0e<double>>("BesselK0e"),
        special<eigen::bessel_k1<double>>("BesselK1"),
        special<eigen::bessel_k1e<double>>("BesselK1e"),
        special<eigen::bessel_y0<double>>("BesselY0"),
        special<eigen::bessel_y1<double>>("BesselY1"),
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
