#pragma once

#include "engine/ops/array/combine.h"

namespace gs {

/// A dense or ragged tensor inside a variant.
class Packed final : public Summable {
public:
    using Splits = std::vector<int64_t>;

    /// `levels` are valid row splits, from the outermost axis in.
    static Variant of(Tensor values, std::vector<Splits> levels = {});
    /// Throws if the variant holds something else.
    static const Packed& in(const Variant& variant);

    const Tensor& values() const { return m_values; }
    const std::vector<Splits>& levels() const { return m_levels; }
    int64_t rows() const { return m_levels.empty() ? m_values.dim(0) : std::ssize(m_levels[0]) - 1; }

    Variant zeros() const override { return of(zerosLike(m_values), m_levels); }
    Variant plus(const Summable& other) const override;
    std::string describe() const override;
    void forEachTensor(const std::function<void(const Tensor&)>& visit) const override { visit(m_values); }

private:
    Tensor m_values;
    std::vector<Splits> m_levels;
};

} // namespace gs
