// Optionals, in which a TensorFlow 2 cond keeps values for its gradient.

#include "engine/ops/array/combine.h"
#include "engine/ops/array/operands.h"

namespace gs {
namespace {

class Optional final : public Summable {
public:
    static Variant of(std::vector<Tensor> components)
    {
        auto optional = std::make_shared<Optional>();
        for (const Tensor& component : components)
            optional->admit(component);
        optional->m_components = std::move(components);
        return optional;
    }

    /// Empty if there is no value.
    const std::vector<Tensor>& components() const { return m_components; }

    Variant zeros() const override
    {
        std::vector<Tensor> result(m_components.size());
        std::ranges::transform(m_components, result.begin(), zerosLike);
        return of(std::move(result));
    }

    Variant plus(const Summable& other) const override
    {
        const auto* optional = dynamic_cast<const Optional*>(&other);
        if (!optional || optional->m_components.size() != m_components.size())
            fail("cannot add {} to {}", other.describe(), describe());
        std::vector<Tensor> result(m_components.size());
        std::ranges::transform(m_components, optional->m_components, result.begin(), sumOf);
        return of(std::move(result));
    }

    std::string describe() const override
    {
        return m_components.empty() ? "empty optional" : fmt::format("optional of {} values", m_components.size());
    }

    void forEachTensor(const std::function<void(const Tensor&)>& visit) const override
    {
        std::ranges::for_each(m_components, visit);
    }

private:
    std::vector<Tensor> m_components;
};

const std::vector<Tensor>& componentsOf(const Call& call)
{
    const auto* optional = dynamic_cast<const Optional*>(call.in(0).item<Variant>().get());
    require(optional, "the input is not an optional");
    return optional->components();
}

void fromValue(Call& call)
{
    std::vector<Tensor> components;
    for (int input = 0; input < call.inputCount(); ++input)
        components.push_back(call.in(input));
    call.out() = Tensor::scalar(Optional::of(std::move(components)));
}

void hasValue(Call& call)
{
    call.out() = Tensor::scalar(!componentsOf(call).empty());
}

Kernel getValue(const Node& node)
{
    return [dtypes = node.outputTypes, shapes = node.attr<std::vector<Shape>>("output_shapes")](Call& call) {
        const std::vector<Tensor>& components = componentsOf(call);
        require(components.size() == dtypes.size(), "expected {} values, but the optional holds {}", dtypes.size(),
                components.size());
        for (int output = 0; output < call.outputCount(); ++output) {
            require(components[output].dtype() == dtypes[output], "the optional holds {}, but is read as {}",
                    components[output].dtype(), dtypes[output]);
            if (shapes.size() == dtypes.size())
                require(shapes[output].isCompatibleWith(components[output].shape()),
                        "the optional holds shape {}, but is read as {}", components[output].shape(), shapes[output]);
            call.out(output) = components[output];
        }
    };
}

} // namespace

void addOptionalOps(OpRegistry& ops)
{
    ops.add({
        {"OptionalFromValue", always(fromValue), scalarShapes},
        {"OptionalHasValue", always(hasValue), scalarShapes},
        {"OptionalGetValue", getValue, shapesFromAttr("output_shapes")},
    });
    ops.alias("OptionalFromValue", {"OptionalNone"});
}

} // namespace gs
