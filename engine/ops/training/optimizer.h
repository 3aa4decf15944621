#pragma once

#include "engine/ops/math/simd.h"
#include "engine/ops/registry.h"

namespace gs {

/// An optimizer's scalar inputs. Those that an op lacks are zero.
template <class T>
struct Settings {
    T rate, epsilon, rho, momentum, beta1, beta2, beta1Power, beta2Power;
    T l1, l2, l2Shrinkage, ratePower, step, base, signDecay;
};

inline constexpr int maxOptimizerVariables = 4;

/// Updates `count` elements of the variable and its slots.
template <class T>
using UpdateRun = void (*)(const Settings<T>&, const std::array<T*, maxOptimizerVariables>&, const T* gradient,
                           int64_t count);

/// One formula, compiled for each dtype, with its switch off and on.
struct Formula {
    int variables;
    std::array<UpdateRun<float>, 2> floats;
    std::array<UpdateRun<double>, 2> doubles;
};

template <class Update, class T, bool isOn, size_t... slot>
void updateRun(const Settings<T>& given, const std::array<T*, maxOptimizerVariables>& pointers, const T* gradient,
               int64_t count)
{
    // Local copies cannot alias the variables, so the loop vectorises.
    const Settings<T> settings = given;
    const std::array<T*, maxOptimizerVariables> variables = pointers;
    GS_INDEPENDENT
    for (int64_t at = 0; at < count; ++at)
        Update()(settings, isOn, gradient[at], variables[slot][at]...);
}

/// `Update` takes the settings, the op's one switch (such as use_nesterov), a gradient and an element of each variable.
template <int variables, class Update>
Formula formula(Update)
{
    return []<size_t... slot>(std::index_sequence<slot...>)->Formula
    {
        return {variables,
                {vectorised<updateRun<Update, float, false, slot...>>(),
                 vectorised<updateRun<Update, float, true, slot...>>()},
                {updateRun<Update, double, false, slot...>, updateRun<Update, double, true, slot...>}};
    }
    (std::make_index_sequence<variables>());
}

/// Adds each of ApplyNAME, ResourceApplyNAME, SparseApplyNAME and ResourceSparseApplyNAME that TensorFlow has.
void addOptimizer(OpRegistry& ops, std::initializer_list<std::string_view> names, const Formula& formula);

} // namespace gs
