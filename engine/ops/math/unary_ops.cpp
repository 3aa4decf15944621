// Functions of one number.

#include "engine/ops/math/elementwise.h"
#include "engine/ops/math/functions.h"

namespace gs {
namespace {

using Analytic = Join<Floats, Types<Complex128>>;

constexpr auto sign = []<class T>(T x) {
    if constexpr (isComplexType<T>)
        return x == T(0) ? T(0) : x / std::abs(x);
    else
        return choose(x > 0, T(1), choose(x < T(0), T(-1), choose(x == 0, T(0), x)));
};

constexpr auto absolute = []<class T>(T x) {
    if constexpr (std::is_unsigned_v<T>)
        return x;
    else if constexpr (std::is_integral_v<T>)
        return x < 0 ? -x : x;
    else
        return std::abs(x);
};

constexpr auto roundToEven = []<class T>(T x) {
    if constexpr (std::is_integral_v<T>)
        return x;
    else
        return std::rint(x);
};

void addAlgebraic(OpRegistry& ops)
{
    ops.add({
        unary<WideNumbers>("Neg", [](auto x) { return -x; }),
        unary<WideReals>("Abs", absolute),
        unary<Join<Analytic, Indices>>("Sign", sign),
        unary<WideNumbers>("Square", [](auto x) { return x * x; }),
        unary<Analytic>("Reciprocal", []<class T>(T x) { return T(1) / x; }),
        unary<Analytic>("Sqrt", [](auto x) { return std::sqrt(x); }),
        unary<Analytic>("Rsqrt", []<class T>(T x) { return T(1) / std::sqrt(x); }),
        unary<Floats>("Floor", [](auto x) { return math::floor(x); }),
        unary<Floats>("Ceil", [](auto x) { return -math::floor(-x); }),
        unary<Join<Floats, Indices>>("Round", roundToEven),
        unary<Floats>("IsNan", [](auto x) { return x != x; }),
        unary<Floats>("IsInf", []<class T>(T x) { return std::abs(x) == std::numeric_limits<T>::infinity(); }),
        unary<Floats>("IsFinite", []<class T>(T x) { return std::abs(x) < std::numeric_limits<T>::infinity(); }),
    });
    ops.alias("Reciprocal", {"Inv"});
    ops.alias("Round", {"Rint"});
}

void addTranscendental(OpRegistry& ops)
{
    ops.add({
        unary<Analytic, Cost::Polynomial>("Exp", [](auto x) { return math::exp(x); }),
        unary<Analytic, Cost::Polynomial>("Expm1", [](auto x) { return math::expm1(x); }),
        unary<Analytic, Cost::Polynomial>("Log", [](auto x) { return math::log(x); }),
        unary<Analytic, Cost::Polynomial>("Log1p", [](auto x) { return math::log1p(x); }),
        unary<Analytic, Cost::Polynomial>("Tanh", [](auto x) { return math::tanh(x); }),
        unary<Analytic, Cost::Polynomial>("Sigmoid", [](auto x) { return math::sigmoid(x); }),
        unary<Floats, Cost::Polynomial>("Erf", [](auto x) { return math::erf(x); }),
        unary<Floats, Cost::Polynomial>("Erfc", [](auto x) { return math::erfc(x); }),
        unary<Analytic, Cost::Polynomial>("Sin", [](auto x) { return std::sin(x); }),
        unary<Analytic, Cost::Polynomial>("Cos", [](auto x) { return std::cos(x); }),
        unary<Analytic, Cost::Polynomial>("Tan", [](auto x) { return std::tan(x); }),
        unary<Analytic, Cost::Polynomial>("Asin", [](auto x) { return std::asin(x); }),
        unary<Analytic, Cost::Polynomial>("Acos", [](auto x) { return std::acos(x); }),
        unary<Analytic, Cost::Polynomial>("Atan", [](auto x) { return std::atan(x); }),
        unary<Analytic, Cost::Polynomial>("Sinh", [](auto x) { return std::sinh(x); }),
        unary<Analytic, Cost::Polynomial>("Cosh", [](auto x) { return std::cosh(x); }),
        unary<Analytic, Cost::Polynomial>("Asinh", [](auto x) { return std::asinh(x); }),
        unary<Analytic, Cost::Polynomial>("Acosh", [](auto x) { return std::acosh(x); }),
        unary<Analytic, Cost::Polynomial>("Atanh", [](auto x) { return std::atanh(x); }),
    });
}

void addComplexParts(OpRegistry& ops)
{
    ops.add({
        unary<Complexes>("Real", [](auto x) { return x.real(); }),
        unary<Complexes>("Imag", [](auto x) { return x.imag(); }),
        unary<Complexes>("Conj", [](auto x) { return std::conj(x); }),
        unary<Complexes, Cost::Library>("ComplexAbs", [](auto x) { return std::abs(x); }),
        unary<Complexes, Cost::Library>("Angle", [](auto x) { return std::arg(x); }),
        binary<Floats, Cost::Library>("Complex", [](auto x, auto y) { return std::complex(x, y); }),
    });
}

} // namespace

void addUnaryOps(OpRegistry& ops)
{
    addAlgebraic(ops);
    addTranscendental(ops);
    addComplexParts(ops);
}

} // namespace gs
