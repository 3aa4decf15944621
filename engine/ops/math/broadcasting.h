#pragma once

#include "engine/tensor/parallel.h"
#include "engine/tensor/shape.h"

#include <algorithm>
#include <array>

namespace gs {

/// Walks a broadcast result in runs, along each of which every operand is either contiguous or one repeated element.
template <size_t operandCount>
class Broadcast {
public:
    using Offsets = std::array<int64_t, operandCount>;

    /// `result` must not be empty.
    Broadcast(const Shape& result, const std::array<const Shape*, operandCount>& operands)
    {
        Offsets passed;
        passed.fill(1);
        for (int axis = -1; axis >= -result.rank(); --axis) {
            const int64_t size = result[axis];
            if (size == 1)
                continue;
            Offsets strides;
            bool continues = m_rank > 0;
            for (size_t at = 0; at < operandCount; ++at) {
                const bool moves = -axis <= operands[at]->rank() && (*operands[at])[axis] != 1;
                strides[at] = moves ? passed[at] : 0;
                passed[at] *= moves ? size : 1;
                continues = continues && moves == (m_axes[m_rank - 1].strides[at] != 0);
            }
            if (continues)
                m_axes[m_rank - 1].size *= size;
            else
                m_axes[m_rank++] = {size, strides};
            m_size *= size;
        }
        if (m_rank == 0)
            m_axes[m_rank++] = {1, {}};
    }

    int64_t runLength() const { return m_axes[0].size; }
    /// 1 if the operand is contiguous along a run, else 0.
    int64_t step(size_t operand) const { return m_axes[0].strides[operand]; }

    /// Calls visit(offsets, resultOffset, count), on several threads if `cost` nanoseconds an element make that pay.
    template <class Visit>
    void forEachRun(double cost, Visit visit) const
    {
        constexpr double costOfRun = 4;
        parallelFor(m_size, cost + costOfRun / static_cast<double>(runLength()),
                    [&](int64_t begin, int64_t end) { walk(begin, end, visit); });
    }

private:
    /// Each axis that is kept at least doubles the size, which fits 63 bits.
    static constexpr int maxAxes = 63;

    template <class Visit>
    void walk(int64_t begin, int64_t end, Visit& visit) const
    {
        int64_t position[maxAxes];
        Offsets offsets{};
        int64_t rest = begin;
        for (int axis = 0; axis < m_rank; ++axis) {
            position[axis] = rest ? rest % m_axes[axis].size : 0;
            rest = rest ? rest / m_axes[axis].size : 0;
            advance(offsets, axis, position[axis]);
        }
        while (begin < end) {
            const int64_t count = std::min(end - begin, runLength() - position[0]);
            visit(offsets, begin, count);
            begin += count;
            advance(offsets, 0, -position[0]);
            position[0] = 0;
            for (int axis = 1; axis < m_rank; ++axis) {
                advance(offsets, axis, 1);
                if (++position[axis] < m_axes[axis].size)
                    break;
                advance(offsets, axis, -position[axis]);
                position[axis] = 0;
            }
        }
    }

    void advance(Offsets& offsets, int axis, int64_t distance) const
    {
        for (size_t at = 0; at < operandCount; ++at)
            offsets[at] += m_axes[axis].strides[at] * distance;
    }

    struct Axis {
        int64_t size;
        Offsets strides;
    };
    Axis m_axes[maxAxes]; ///< Innermost first, with neighbours merged where they can be.
    int m_rank = 0;
    int64_t m_size = 1;
};

} // namespace gs
