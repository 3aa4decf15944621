#include "engine/ops/sparse/packed.h"

namespace gs {

Variant Packed::of(Tensor values, std::vector<Splits> levels)
{
    auto packed = std::make_shared<Packed>();
    packed->admit(values);
    packed->m_values = std::move(values);
    packed->m_levels = std::move(levels);
    return packed;
}

const Packed& Packed::in(const Variant& variant)
{
    const auto* packed = dynamic_cast<const Packed*>(variant.get());
    if (!packed)
        fail("expected a tensor in a variant, but got {}", variant ? variant->describe() : "an empty variant");
    return *packed;
}

Variant Packed::plus(const Summable& other) const
{
    const auto* packed = dynamic_cast<const Packed*>(&other);
    if (!packed || packed->m_levels != m_levels)
        fail("cannot add {} to {}, which has other rows", other.describe(), describe());
    return of(sumOf(m_values, packed->m_values), m_levels);
}

std::string Packed::describe() const
{
    if (m_levels.empty())
        return fmt::format("{} tensor {}", m_values.dtype(), m_values.shape());
    return fmt::format("ragged {} tensor of {} rows", m_values.dtype(), rows());
}

} // namespace gs
