// Trigonometric and special functions.
#include "engine/build/gradients/rules.h"

#include <numbers>

namespace gs::build {
namespace {

constexpr double erfSlope = 2 * std::numbers::inv_sqrtpi;

Value ofInput(In g, std::string_view op)
{
    return make(op, {g.x()});
}

/// y / x for a Bessel function of the first order, whose limit at zero is a half.
Value overInput(In g)
{
    const Value isZero = make("Equal", {g.x(), 0});
    return where(isZero, 0.5, g.y() / where(isZero, 1, g.x()));
}

void addTrigonometry(Rules& rules)
{
    rules.each({"Sin"}, {[](In g) { return g.dy() * make("Cos", {g.x()}); }});
    rules.each({"Cos"}, {[](In g) { return -g.dy() * make("Sin", {g.x()}); }});
    rules.each({"Tan"}, {[](In g) { return g.dy() / square(make("Cos", {g.x()})); }});
    rules.each({"Asin"}, {[](In g) { return g.dy() * make("Rsqrt", {1 - square(g.x())}); }});
    rules.each({"Acos"}, {[](In g) { return -g.dy() * make("Rsqrt", {1 - square(g.x())}); }});
    rules.each({"Atan"}, {[](In g) { return g.dy() / (1 + square(g.x())); }});
    rules.each({"Sinh"}, {[](In g) { return g.dy() * make("Cosh", {g.x()}); }});
    rules.each({"Cosh"}, {[](In g) { return g.dy() * make("Sinh", {g.x()}); }});
    rules.each({"Asinh"}, {[](In g) { return g.dy() / make("Cosh", {g.y()}); }});
    rules.each({"Acosh"}, {[](In g) { return g.dy() / make("Sinh", {g.y()}); }});
    rules.each({"Atanh"}, {[](In g) { return g.dy() / (1 - square(g.x())); }});
}

void addBessels(Rules& rules)
{
    rules.each({"BesselI0"}, {[](In g) { return g.dy() * ofInput(g, "BesselI1"); }});
    rules.each({"BesselI1"}, {[](In g) { return g.dy() * (ofInput(g, "BesselI0") - overInput(g)); }});
    rules.each({"BesselI0e"}, {[](In g) { return g.dy() * (ofInput(g, "BesselI1e") - ofInput(g, "Sign") * g.y()); }});
    rules.each({"BesselI1e"},
               {[](In g) { return g.dy() * (ofInput(g, "BesselI0e") - ofInput(g, "Sign") * g.y() - overInput(g)); }});
    rules.each({"BesselJ0"}, {[](In g) { return -g.dy() * ofInput(g, "BesselJ1"); }});
    rules.each({"BesselJ1"}, {[](In g) { return g.dy() * (ofInput(g, "BesselJ0") - overInput(g)); }});
    rules.each({"BesselK0"}, {[](In g) { return -g.dy() * ofInput(g, "BesselK1"); }});
    rules.each({"BesselK1"}, {[](In g) { return -g.dy() * (ofInput(g, "BesselK0") + g.y() / g.x()); }});
    rules.each({"BesselK0e"}, {[](In g) { return g.dy() * (g.y() - ofInput(g, "BesselK1e")); }});
    rules.each({"BesselK1e"}, {[](In g) { return g.dy() * (g.y() - ofInput(g, "BesselK0e") - g.y() / g.x()); }});
    rules.each({"BesselY0"}, {[](In g) { return -g.dy() * ofInput(g, "BesselY1"); }});
    rules.each({"BesselY1"}, {[](In g) { return g.dy() * (ofInput(g, "BesselY0") - g.y() / g.x()); }});
}

Value fresnelPhase(In g)
{
    return square(g.x()) * (std::numbers::pi / 2);
}

/// Its limit at one is -1.
Value spence(In g)
{
    return g.dy() * where(make("Equal", {g.x(), 1}), -1, ofInput(g, "Log") / (1 - g.x()));
}

void addIntegrals(Rules& rules)
{
    rules.each({"Dawsn"}, {[](In g) { return g.dy() * (1 - g.x() * g.y() * 2); }});
    rules.each({"Expint"}, {[](In g) { return g.dy() * ofInput(g, "Exp") / g.x(); }});
    rules.each({"FresnelCos"}, {[](In g) { return g.dy() * make("Cos", {fresnelPhase(g)}); }});
    rules.each({"FresnelSin"}, {[](In g) { return g.dy() * make("Sin", {fresnelPhase(g)}); }});
    rules.each({"Spence"}, {spence});
}

Value logGamma(Value x)
{
    return make("Lgamma", {x});
}

Value gammaByShape(In g)
{
    return g.dy() * make("IgammaGradA", {g.x(0), g.x(1)});
}

Value gammaDensity(In g)
{
    return g.dy() * make("Exp", {make("Xlogy", {g.x(0) - 1, g.x(1)}) - g.x(1) - logGamma(g.x(0))});
}

Value betaDensity(In g)
{
    const Value logBeta = logGamma(g.x(0)) + logGamma(g.x(1)) - logGamma(g.x(0) + g.x(1));
    return g.dy()
        * make("Exp", {make("Xlogy", {g.x(0) - 1, g.x(2)}) + make("Xlog1py", {g.x(1) - 1, -g.x(2)}) - logBeta});
}

Value nextOrder(In g)
{
    return g.dy() * make(g.node().op, {g.x(0) + 1, g.x(1)});
}

Value gammaSample(In g)
{
    return sumTo(g.dy() * make("RandomGammaGrad", {g.x(1), g.y()}), g.x(1));
}

void addDistributions(Rules& rules)
{
    rules.each({"Erf"}, {[](In g) { return g.dy() * erfSlope * make("Exp", {-square(g.x())}); }});
    rules.each({"Erfc"}, {[](In g) { return g.dy() * -erfSlope * make("Exp", {-square(g.x())}); }});
    rules.each({"Erfinv"}, {[](In g) { return g.dy() / erfSlope * make("Exp", {square(g.y())}); }});
    rules.each({"Lgamma"}, {[](In g) { return g.dy() * make("Digamma", {g.x()}); }});
    rules.each({"Digamma"}, {[](In g) { return g.dy() * make("Polygamma", {1, g.x()}); }});
    rules.each({"Ndtri"},
               {[](In g) { return g.dy() * std::sqrt(2 * std::numbers::pi) * make("Exp", {square(g.y()) / 2}); }});
    rules.broadcasting({"Igamma"}, {gammaByShape, gammaDensity});
    rules.broadcasting({"Igammac"}, {[](In g) { return -gammaByShape(g); }, [](In g) { return -gammaDensity(g); }});
    rules.each({"RandomGamma"}, {nullptr, gammaSample});
    // As in TensorFlow, these have a gradient by their last input alone.
    rules.broadcasting({"Betainc"}, {nullptr, nullptr, betaDensity});
    rules.broadcasting({"Polygamma"}, {nullptr, nextOrder});
    rules.broadcasting({"Zeta"}, {nullptr, [](In g) { return -g.x(0) * nextOrder(g); }});
}

} // namespace

void addSpecialRules(Rules& rules)
{
    addTrigonometry(rules);
    addBessels(rules);
    addIntegrals(rules);
    addDistributions(rules);
}

} // namespace gs::build
