// Elementwise ops.

#include "engine/build/gradients/rules.h"

namespace gs::build {
namespace {

/// For an op whose derivative has an op of its own, which takes the output.
Value fromOutput(In g)
{
    return make(g.gradOp(), {g.y(), g.dy()});
}

/// The ops named ...Grad are linear in their second input.
Value sameOpOnDy(In g)
{
    return make(g.node().op, {g.x(), g.dy()});
}

void addPowersAndLogarithms(Rules& rules)
{
    rules.each({"Neg"}, {[](In g) { return -g.dy(); }});
    rules.each({"Abs"}, {[](In g) { return g.dy() * make("Sign", {g.x()}); }});
    rules.each({"Sign"}, {[](In g) { return zerosLike(g.x()); }});
    rules.each({"Square"}, {[](In g) { return g.dy() * (g.x() * 2); }});
    rules.each({"Sqrt", "Rsqrt", "Reciprocal", "Inv", "Tanh", "Sigmoid"}, {fromOutput});
    rules.each({"Exp"}, {[](In g) { return g.dy() * g.y(); }});
    rules.each({"Expm1"}, {[](In g) { return g.dy() * make("Exp", {g.x()}); }});
    rules.each({"Log"}, {[](In g) { return g.dy() * make("Reciprocal", {g.x()}); }});
    rules.each({"Log1p"}, {[](In g) { return g.dy() * make("Reciprocal", {1 + g.x()}); }});
    rules.each({"Cast"}, {[](In g) { return castTo(g.dy(), g.x().dtype()); }});

    rules.each({"SqrtGrad"}, {[](In g) { return -(g.dy() * g.y()) / g.x(); }, sameOpOnDy});
    rules.each({"RsqrtGrad"}, {[](In g) { return g.dy() * -1.5 * g.x(1) * square(g.x()); }, sameOpOnDy});
    rules.each({"ReciprocalGrad", "InvGrad", "TanhGrad"},
               {[](In g) { return g.dy() * -2 * g.x(1) * g.x(); }, sameOpOnDy});
    rules.each({"SigmoidGrad"}, {[](In g) { return g.dy() * g.x(1) * (1 - g.x() * 2); }, sameOpOnDy});
}

Value powerByExponent(In g)
{
    // There is no real logarithm of a negative base, and its share is taken as zero.
    const Value positiveBase = where(make("Greater", {g.x(), 0}), g.x(), 1);
    return g.dy() * g.y() * make("Log", {positiveBase});
}

Value overSquaredRadius(In g)
{
    return g.dy() / (square(g.x(0)) + square(g.x(1)));
}

Value unlessZero(In g)
{
    return castTo(make("NotEqual", {g.x(), 0}), g.x().dtype());
}

void addArithmetic(Rules& rules)
{
    rules.broadcasting({"Add", "AddV2"}, {same, same});
    rules.broadcasting({"NextAfter"}, {same, [](In g) { return zerosLike(g.dy()); }});
    rules.broadcasting({"Sub"}, {same, [](In g) { return -g.dy(); }});
    rules.broadcasting({"Mul"}, {[](In g) { return g.dy() * g.x(1); }, [](In g) { return g.dy() * g.x(0); }});
    rules.broadcasting({"MulNoNan"},
                       {[](In g) {
                            return make("MulNoNan", {g.dy(), g.x(1)});
                        },
                        [](In g) {
                            return make("MulNoNan", {g.x(0), g.dy()});
                        }});
    rules.broadcasting({"Div", "RealDiv"},
                       {[](In g) { return g.dy() / g.x(1); }, [](In g) { return g.dy() * (-g.y() / g.x(1)); }});
    rules.broadcasting({"DivNoNan"},
                       {[](In g) {
                            return make("DivNoNan", {g.dy(), g.x(1)});
                        },
                        [](In g) {
                            return g.dy() * make("DivNoNan", {-g.y(), g.x(1)});
                        }});
    rules.broadcasting({"FloorMod", "Mod", "TruncateMod"},
                       {same, [](In g) { return g.dy() * make("Round", {(g.y() - g.x(0)) / g.x(1)}); }});
    rules.broadcasting({"Pow"},
                       {[](In g) {
                            return g.dy() * g.x(1) * make("Pow", {g.x(), g.x(1) - 1});
                        },
                        powerByExponent});
    rules.broadcasting(
        {"SquaredDifference"},
        {[](In g) { return g.dy() * 2 * (g.x(0) - g.x(1)); }, [](In g) { return g.dy() * 2 * (g.x(1) - g.x(0)); }});
    rules.broadcasting(
        {"Atan2"},
        {[](In g) { return g.x(1) * overSquaredRadius(g); }, [](In g) { return -g.x(0) * overSquaredRadius(g); }});
    rules.broadcasting({"Xlogy"},
                       {[](In g) {
                            return g.dy() * make("Xlogy", {unlessZero(g), g.x(1)});
                        },
                        [](In g) {
                            return g.dy() * make("Xdivy", {g.x(), g.x(1)});
                        }});
    rules.broadcasting({"Xlog1py"},
                       {[](In g) {
                            return g.dy() * make("Xlog1py", {unlessZero(g), g.x(1)});
                        },
                        [](In g) {
                            return g.dy() * make("Xdivy", {g.x(), g.x(1) + 1});
                        }});
    rules.broadcasting({"Xdivy"},
                       {[](In g) {
                            return g.dy() * make("Xdivy", {unlessZero(g), g.x(1)});
                        },
                        [](In g) {
                            return g.dy() * make("Xdivy", {-g.x(), square(g.x(1))});
                        }});
    rules.add({"AddN", "AccumulateNV2"}, [](Grad& g) {
        for (int input = 0; input < g.inputCount(); ++input)
            g.set(input, g.dy());
    });
}

/// A tie goes to the first operand.
Value firstIsChosen(In g)
{
    return make(g.node().op == "Maximum" ? "GreaterEqual" : "LessEqual", {g.x(0), g.x(1)});
}

Value belowRange(In g)
{
    return make("Less", {g.x(), g.x(1)});
}

Value aboveRange(In g)
{
    return make("Greater", {g.x(), g.x(2)});
}

void addChoices(Rules& rules)
{
    rules.broadcasting({"Maximum", "Minimum"},
                       {[](In g) { return where(firstIsChosen(g), g.dy(), 0); },
                        [](In g) { return where(firstIsChosen(g), 0, g.dy()); }});
    rules.broadcasting({"ClipByValue"},
                       {[](In g) {
                            return where(make("LogicalOr", {belowRange(g), aboveRange(g)}), 0, g.dy());
                        },
                        [](In g) { return where(belowRange(g), g.dy(), 0); },
                        [](In g) { return where(aboveRange(g), g.dy(), 0); }});
    rules.broadcasting(
        {"SelectV2"},
        {nullptr, [](In g) { return where(g.x(), g.dy(), 0); }, [](In g) { return where(g.x(), 0, g.dy()); }});
    rules.each({"Select"},
               {nullptr,
                [](In g) {
                    return make("Select", {g.x(), g.dy(), zerosLike(g.dy())});
                },
                [](In g) {
                    return make("Select", {g.x(), zerosLike(g.dy()), g.dy()});
                }});
}

} // namespace

void addMathRules(Rules& rules)
{
    addPowersAndLogarithms(rules);
    addArithmetic(rules);
    addChoices(rules);
    rules.flat({"Floor", "Ceil", "Round", "Rint", "FloorDiv", "TruncateDiv", "Range", "Multinomial", "RandomShuffle",
                "RandomPoisson", "RandomPoissonV2"});
}

} // namespace gs::build
