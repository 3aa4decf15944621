// The optimizers' formulas. `s` holds the settings and `g` is the gradient.

#include "engine/ops/training/optimizer.h"

namespace gs {
namespace {

template <class T>
T sign(T value)
{
    return choose(value > 0, T(1), choose(value < 0, T(-1), value));
}

/// Moves a running mean towards a new sample.
template <class T>
void decay(T& mean, T sample, T kept)
{
    mean += (sample - mean) * (1 - kept);
}

/// Moves a value towards zero, and no further.
template <class T>
T shrunk(T value, T amount)
{
    return amount > 0 ? sign(value) * std::max(std::abs(value) - amount, T(0)) : value;
}

template <class T>
T proximalStep(const Settings<T>& s, T rate, T g, T var)
{
    return shrunk(var - g * rate, rate * s.l1) / (1 + s.l2 * rate);
}

template <class T>
T adamRate(const Settings<T>& s)
{
    return s.rate * std::sqrt(1 - s.beta2Power) / (1 - s.beta1Power);
}

template <class T>
void rmsPropStep(const Settings<T>& s, T g, T variance, T& var, T& mom)
{
    mom = mom * s.momentum + g * s.rate / std::sqrt(variance + s.epsilon);
    var -= mom;
}

/// Updates the mean gradient, and tells whether this one agrees with it.
template <class T>
T agreement(const Settings<T>& s, T g, T& m)
{
    m = m * s.beta1 + g * (1 - s.beta1);
    return s.signDecay * sign(g) * sign(m);
}

const auto gradientDescent = [](const auto& s, bool, auto g, auto& var) { var -= g * s.rate; };

const auto proximalGradientDescent = [](const auto& s, bool, auto g, auto& var) {
    var = proximalStep(s, s.rate, g, var);
};

const auto momentum = [](const auto& s, bool nesterov, auto g, auto& var, auto& accum) {
    accum = accum * s.momentum + g;
    var -= nesterov ? g * s.rate + accum * s.momentum * s.rate : accum * s.rate;
};

const auto kerasMomentum = [](const auto& s, bool nesterov, auto g, auto& var, auto& accum) {
    accum = accum * s.momentum - g * s.rate;
    var += nesterov ? accum * s.momentum - g * s.rate : accum;
};

const auto adagrad = [](const auto& s, bool updatesSlots, auto g, auto& var, auto& accum) {
    if (updatesSlots)
        accum += g * g;
    var -= g * s.rate / (std::sqrt(accum) + s.epsilon);
};

const auto proximalAdagrad = [](const auto& s, bool, auto g, auto& var, auto& accum) {
    accum += g * g;
    var = proximalStep(s, s.rate / std::sqrt(accum), g, var);
};

const auto adagradDualAveraging = [](const auto& s, bool, auto g, auto& var, auto& sum, auto& squares) {
    sum += g;
    squares += g * g;
    var = -s.rate * shrunk(sum, s.step * s.l1) / (s.l2 * s.step * s.rate + std::sqrt(squares));
};

const auto adadelta = [](const auto& s, bool, auto g, auto& var, auto& accum, auto& accumUpdate) {
    accum = accum * s.rho + g * g * (1 - s.rho);
    const auto update = std::sqrt(accumUpdate + s.epsilon) / std::sqrt(accum + s.epsilon) * g;
    var -= update * s.rate;
    accumUpdate = accumUpdate * s.rho + update * update * (1 - s.rho);
};

template <bool isUsual>
constexpr auto ftrl = []<class T>(const auto& s, bool scalesLinear, T g, T& var, T& accum, T& linear) {
    const auto power = [&](T x) { return isUsual ? std::sqrt(x) : std::pow(x, -s.ratePower); };
    const auto scale = scalesLinear ? s.rate : 1;
    const auto divisor = scalesLinear ? 1 : s.rate;
    const auto grown = accum + g * g;
    const T root = power(grown);
    linear += (g + 2 * s.l2Shrinkage * var) * scale - (root - power(accum)) / divisor * var;
    const auto l1 = s.l1 * scale;
    var =
        choose(std::abs(linear) > l1, (std::copysign(l1, linear) - linear) / (root / divisor + 2 * s.l2 * scale), T(0));
    accum = grown;
};

const auto adam = [](const auto& s, bool nesterov, auto g, auto& var, auto& m, auto& v) {
    decay(m, g, s.beta1);
    decay(v, g * g, s.beta2);
    var -= (nesterov ? g * (1 - s.beta1) + s.beta1 * m : m) * adamRate(s) / (std::sqrt(v) + s.epsilon);
};

const auto amsgrad = [](const auto& s, bool, auto g, auto& var, auto& m, auto& v, auto& highest) {
    decay(m, g, s.beta1);
    decay(v, g * g, s.beta2);
    highest = std::max(highest, v);
    var -= m * adamRate(s) / (std::sqrt(highest) + s.epsilon);
};

const auto adaMax = [](const auto& s, bool, auto g, auto& var, auto& m, auto& v) {
    decay(m, g, s.beta1);
    v = std::max(s.beta2 * v, std::abs(g));
    var -= s.rate / (1 - s.beta1Power) * (m / (v + s.epsilon));
};

const auto rmsProp = [](const auto& s, bool, auto g, auto& var, auto& ms, auto& mom) {
    decay(ms, g * g, s.rho);
    rmsPropStep(s, g, ms, var, mom);
};

const auto centeredRmsProp = [](const auto& s, bool, auto g, auto& var, auto& mg, auto& ms, auto& mom) {
    decay(ms, g * g, s.rho);
    decay(mg, g, s.rho);
    rmsPropStep(s, g, ms - mg * mg, var, mom);
};

const auto addSign = [](const auto& s, bool, auto g, auto& var, auto& m) {
    var -= s.rate * (s.base + agreement(s, g, m)) * g;
};

const auto powerSign = [](const auto& s, bool, auto g, auto& var, auto& m) {
    var -= s.rate * std::exp(s.base * agreement(s, g, m)) * g;
};

/// The usual power is a square root, whose loop vectorises.
template <bool isOn>
void updateByFtrl(const Settings<float>& settings, const std::array<float*, maxOptimizerVariables>& variables,
                  const float* gradient, int64_t count)
{
    const Formula chosen = settings.ratePower == -0.5F ? formula<3>(ftrl<true>) : formula<3>(ftrl<false>);
    chosen.floats[isOn](settings, variables, gradient, count);
}

Formula ftrlFormula()
{
    return {3, {updateByFtrl<false>, updateByFtrl<true>}, formula<3>(ftrl<false>).doubles};
}

} // namespace

void addOptimizerOps(OpRegistry& ops)
{
    addOptimizer(ops, {"GradientDescent"}, formula<1>(gradientDescent));
    addOptimizer(ops, {"ProximalGradientDescent"}, formula<1>(proximalGradientDescent));
    addOptimizer(ops, {"Momentum"}, formula<2>(momentum));
    addOptimizer(ops, {"KerasMomentum"}, formula<2>(kerasMomentum));
    addOptimizer(ops, {"Adagrad", "AdagradV2"}, formula<2>(adagrad));
    addOptimizer(ops, {"ProximalAdagrad"}, formula<2>(proximalAdagrad));
    addOptimizer(ops, {"AdagradDA"}, formula<3>(adagradDualAveraging));
    addOptimizer(ops, {"Adadelta"}, formula<3>(adadelta));
    addOptimizer(ops, {"Ftrl", "FtrlV2"}, ftrlFormula());
    addOptimizer(ops, {"Adam"}, formula<3>(adam));
    addOptimizer(ops, {"AdamWithAmsgrad"}, formula<4>(amsgrad));
    addOptimizer(ops, {"AdaMax"}, formula<3>(adaMax));
    addOptimizer(ops, {"RMSProp"}, formula<3>(rmsProp));
    addOptimizer(ops, {"CenteredRMSProp"}, formula<4>(centeredRmsProp));
    addOptimizer(ops, {"AddSign"}, formula<2>(addSign));
    addOptimizer(ops, {"PowerSign"}, formula<2>(powerSign));
}

} // namespace gs
