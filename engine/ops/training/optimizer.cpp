#include "engine/ops/training/optimizer.h"

#include "engine/ops/array/operands.h"
#include "engine/ops/state/variables.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/dispatch.h"
#include "engine/tensor/parallel.h"

namespace gs {
namespace {

template <class T>
using SettingInputs = std::vector<std::pair<int, T Settings<T>::*>>;

template <class T>
SettingInputs<T> settingInputs(const Node& node)
{
    using S = Settings<T>;
    const bool hasRate = node.inputNamed("lr") >= 0;
    const std::pair<std::string_view, T S::*> names[] = {
        {"lr", &S::rate},
        {"alpha", hasRate ? &S::base : &S::rate},
        {"logbase", &S::base},
        {"epsilon", &S::epsilon},
        {"rho", &S::rho},
        {"momentum", &S::momentum},
        {"beta", &S::beta1},
        {"beta1", &S::beta1},
        {"beta2", &S::beta2},
        {"beta1_power", &S::beta1Power},
        {"beta2_power", &S::beta2Power},
        {"l1", &S::l1},
        {"l2", &S::l2},
        {"l2_shrinkage", &S::l2Shrinkage},
        {"lr_power", &S::ratePower},
        {"global_step", &S::step},
        {"sign_decay", &S::signDecay},
    };
    SettingInputs<T> inputs;
    for (const auto& [name, member] : names) {
        if (const int input = node.inputNamed(name); input >= 0)
            inputs.emplace_back(input, member);
    }
    return inputs;
}

bool switchOf(const Node& node)
{
    return node.attrOr("use_nesterov", false) || node.attrOr("update_slots", false)
        || node.attrOr("multiply_linear_by_lr", false);
}

/// Halves are updated as float32.
template <class T>
class Optimizer {
public:
    Optimizer(const Node& node, int variables, UpdateRun<T> update)
        : m_variables(variables)
        , m_update(update)
        , m_gradientInput(std::max(node.inputNamed("grad"), node.inputNamed("delta")))
        , m_indicesInput(node.inputNamed("indices"))
        , m_settingInputs(settingInputs<T>(node))
    {
    }

    void operator()(Call& call) const
    {
        check(call);
        const Settings<T> settings = settingsIn(call);
        const DType dtype = call.in(m_gradientInput).dtype();
        const Tensor gradient = cast(call.in(m_gradientInput), dtypeOf<T>);
        convertVariables(call, dtype, dtypeOf<T>);
        Pointers variables{};
        for (int input = 0; input < m_variables; ++input)
            variables[input] = editVariable(call, input).template mutableData<T>();
        if (m_indicesInput >= 0) {
            const Ints rows(call.in(m_indicesInput));
            const int64_t width = sizeOfAxes(gradient.shape(), 1);
            for (int64_t at = 0; at < rows.size(); ++at)
                m_update(settings, advanced(variables, rows[at] * width), gradient.data<T>() + at * width, width);
        } else {
            parallelFor(gradient.size(), 0.3 * m_variables, [&](int64_t first, int64_t last) {
                m_update(settings, advanced(variables, first), gradient.data<T>() + first, last - first);
            });
        }
        convertVariables(call, dtypeOf<T>, dtype);
        forwardReference(call);
    }

private:
    using Pointers = std::array<T*, maxOptimizerVariables>;

    Pointers advanced(Pointers pointers, int64_t offset) const
    {
        for (int slot = 0; slot < m_variables; ++slot)
            pointers[slot] += offset;
        return pointers;
    }

    void check(const Call& call) const
    {
        const Tensor& gradient = call.in(m_gradientInput);
        const Shape& shape = readVariable(call).shape();
        if (!isFloat(gradient.dtype()))
            failOnDType(gradient.dtype());
        for (int input = 0; input < m_variables; ++input) {
            const Tensor& slot = readVariable(call, input);
            require(slot.dtype() == gradient.dtype(), "cannot update {} with a gradient of {}", slot.dtype(),
                    gradient.dtype());
            require(slot.shape() == shape, "the variable has shape {}, but its slot has shape {}", shape, slot.shape());
        }
        Shape expected = shape;
        if (m_indicesInput >= 0) {
            expected.set(0, call.in(m_indicesInput).shape().withRank(1)[0]);
            Ints(call.in(m_indicesInput)).requireBelow(shape[0]);
        }
        require(gradient.shape() == expected, "the gradient must have shape {}, but has shape {}", expected,
                gradient.shape());
    }

    Settings<T> settingsIn(const Call& call) const
    {
        Settings<T> settings{};
        for (const auto& [input, member] : m_settingInputs)
            settings.*member = cast(call.in(input), dtypeOf<T>).template item<T>();
        return settings;
    }

    void convertVariables(const Call& call, DType from, DType to) const
    {
        for (int input = 0; from != to && input < m_variables; ++input)
            editVariable(call, input) = cast(readVariable(call, input), to);
    }

    int m_variables;
    UpdateRun<T> m_update;
    int m_gradientInput;
    int m_indicesInput;
    SettingInputs<T> m_settingInputs;
};

} // namespace

void addOptimizer(OpRegistry& ops, std::initializer_list<std::string_view> names, const Formula& formula)
{
    const auto kernel = [formula](const Node& node) -> Kernel {
        if (node.attr<DType>("T") == DType::Float64)
            return Optimizer<double>(node, formula.variables, formula.doubles[switchOf(node)]);
        return Optimizer<float>(node, formula.variables, formula.floats[switchOf(node)]);
    };
    for (const std::string_view name : names) {
        for (const std::string_view form : {"", "Resource", "Sparse", "ResourceSparse"}) {
            if (const auto op = knownOpName(fmt::format("{}Apply{}", form, name)))
                ops.add({*op, kernel, shapeOfInput()});
        }
    }
}

} // namespace gs
