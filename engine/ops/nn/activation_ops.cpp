// Activations, and the ops that compute the gradients of elementwise functions.

#include "engine/ops/math/elementwise.h"
#include "engine/ops/math/functions.h"

namespace gs {
namespace {

using Rectifiable = Join<Floats, Types<int64_t, uint64_t>>;
using Analytic = Join<Floats, Types<Complex128>>;

constexpr double seluScale = 1.0507009873554805;
constexpr double seluDepth = 1.7580993408473768;

double alpha(const Node& node)
{
    return node.attr<float>(node.op.starts_with("_Fused") ? "leakyrelu_alpha" : "alpha");
}

void addActivations(OpRegistry& ops)
{
    ops.add({
        unary<Rectifiable>("Relu", []<class T>(T x) { return x < T(0) ? T(0) : x; }),
        unary<Rectifiable>("Relu6", []<class T>(T x) { return clamped(x, T(0), T(6)); }),
        unary<Floats>(
            "LeakyRelu", []<class T>(T x, double slope) { return choose(x > 0, x, x * T(slope)); }, alpha),
        unary<Floats, Cost::Polynomial>("Elu", [](auto x) { return choose(x < 0, math::expm1(x), x); }),
        unary<Floats, Cost::Polynomial>(
            "Selu", []<class T>(T x) { return choose(x < 0, T(seluDepth) * math::expm1(x), T(seluScale) * x); }),
        unary<Floats, Cost::Polynomial>("Softplus", [](auto x) { return math::softplus(x); }),
        unary<Floats>("Softsign", [](auto x) { return x / (1 + std::abs(x)); }),
    });
}

/// These take the gradient first, and then the activation's input `x` or output `y`.
void addActivationGradients(OpRegistry& ops)
{
    ops.add({
        pairwise<Rectifiable>("ReluGrad", []<class T>(T dy, T x) { return dy * choose(x > 0, T(1), T(0)); }),
        pairwise<Rectifiable>("Relu6Grad",
                              []<class T>(T dy, T x) { return dy * choose((x > 0) & (x < 6), T(1), T(0)); }),
        pairwise<Floats>(
            "LeakyReluGrad", []<class T>(T dy, T x, double slope) { return choose(x > 0, dy, dy * T(slope)); }, alpha),
        pairwise<Floats>("EluGrad", [](auto dy, auto y) { return choose(y < 0, (y + 1) * dy, dy); }),
        pairwise<Floats>("SeluGrad",
                         []<class T>(T dy, T y) { return dy * choose(y < 0, y + T(seluDepth), T(seluScale)); }),
        pairwise<Floats, Cost::Polynomial>("SoftplusGrad", [](auto dy, auto x) { return dy / (1 + math::exp(-x)); }),
        pairwise<Floats>("SoftsignGrad", [](auto dy, auto x) { return dy / ((1 + std::abs(x)) * (1 + std::abs(x))); }),
    });
}

/// These take the function's output first.
void addFunctionGradients(OpRegistry& ops)
{
    using math::conj;
    ops.add({
        pairwise<Analytic>("TanhGrad", []<class T>(T y, T dy) { return dy * (T(1) - y * y); }),
        pairwise<Analytic>("SigmoidGrad", []<class T>(T y, T dy) { return dy * y * (T(1) - y); }),
        // Where no gradient arrives, an infinite slope makes no NaN.
        pairwise<Analytic>("SqrtGrad", []<class T>(T y, T dy) { return math::zeroWith(dy, T(0.5) * dy / conj(y)); }),
        pairwise<Analytic>(
            "RsqrtGrad", []<class T>(T y, T dy) { return math::zeroWith(dy, T(-0.5) * (dy * conj(y)) * conj(y * y)); }),
        pairwise<Analytic>("ReciprocalGrad", [](auto y, auto dy) { return math::zeroWith(dy, -dy * conj(y * y)); }),
    });
    ops.alias("ReciprocalGrad", {"InvGrad"});
}

} // namespace

void addActivationOps(OpRegistry& ops)
{
    addActivations(ops);
    addActivationGradients(ops);
    addFunctionGradients(ops);
}

} // namespace gs
