#pragma once

#include "engine/tensor/error.h"

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <vector>

namespace gs {

inline constexpr int64_t unknownDim = -1;

/// A tensor's shape, or what is known of one: a size may be unknownDim, and the rank may be unknown.
/// One class serves both, so that an op's kernel and its shape rule can share their arithmetic.
class Shape {
public:
    static constexpr int maxRank = 254;

    Shape() = default; ///< A scalar.
    Shape(std::initializer_list<int64_t> dims) { assign({dims.begin(), dims.size()}); }
    Shape(std::span<const int64_t> dims) { assign(dims); }
    Shape(const std::vector<int64_t>& dims) { assign(dims); }
    Shape(const Shape& other) { *this = other; }
    Shape& operator=(const Shape& other)
    {
        if (isSpilled() || other.isSpilled()) [[unlikely]]
            return assignSpilled(other);
        m_rank = other.m_rank;
        m_store = other.m_store;
        return *this;
    }
    ~Shape()
    {
        if (isSpilled()) [[unlikely]]
            freeSpilled();
    }

    static Shape unknown();
    /// This many unknown sizes; a negative rank is unknown.
    static Shape ofRank(int64_t rank);

    bool hasRank() const { return m_rank >= 0; }
    int rank() const { return m_rank; } ///< -1 if unknown.
    bool isScalar() const { return m_rank == 0; }
    bool isKnown() const; ///< The rank and every size.

    const int64_t* begin() const { return isSpilled() ? m_store.spilled : m_store.dims; }
    const int64_t* end() const { return begin() + (m_rank > 0 ? m_rank : 0); }
    std::span<const int64_t> dims() const { return {begin(), end()}; }

    /// Negative axes count from the end. Throws when out of range; gives unknownDim when the rank is unknown.
    int64_t operator[](int64_t axis) const { return axis >= 0 && axis < m_rank ? begin()[axis] : unusualDim(axis); }
    /// The axis counted from the front. Throws when out of range.
    int axis(int64_t axis) const;

    /// The number of elements, or unknownDim. Throws on overflow.
    int64_t size() const { return m_rank == 0 ? 1 : product(); }

    // On an unknown rank these leave or give an unknown rank.
    void set(int64_t axis, int64_t size);
    void append(int64_t size);
    void insert(int position, int64_t size);
    void erase(int64_t axis);
    Shape with(int64_t axis, int64_t size) const;
    /// Axes [first, last), with negative positions counted from the end.
    Shape slice(int first, int last = maxRank) const;
    friend Shape operator+(const Shape& front, const Shape& back);

    /// Row-major strides, in elements, of a known shape.
    std::vector<int64_t> strides() const;

    bool operator==(const Shape& other) const
    {
        if (m_rank != other.m_rank)
            return false;
        const int64_t* mine = begin();
        const int64_t* theirs = other.begin();
        for (int axis = 0; axis < m_rank; ++axis) {
            if (mine[axis] != theirs[axis])
                return false;
        }
        return true;
    }
    /// Some tensor could have both shapes.
    bool isCompatibleWith(const Shape& other) const;
    /// This shape, given the rank if it had none. Throws if it has another.
    Shape withRank(int rank) const;

    /// "[?,28,28]", "[]", or "?" for an unknown rank.
    std::string toString() const;

private:
    static constexpr int inlineRank = 6;

    bool isSpilled() const { return m_rank > inlineRank; }
    void assign(std::span<const int64_t> dims);
    Shape& assignSpilled(const Shape& other);
    void freeSpilled();
    int64_t unusualDim(int64_t axis) const;
    int64_t product() const;

    int m_rank = 0;
    union Store {
        int64_t dims[inlineRank];
        int64_t* spilled;
    } m_store{};
};

/// All that either says about one size or shape. Throws where they disagree.
int64_t mergeDims(int64_t a, int64_t b);
Shape merge(const Shape& a, const Shape& b);
/// What holds for a tensor that has either shape.
Shape relax(const Shape& a, const Shape& b);
/// NumPy's broadcasting. Throws where sizes disagree.
Shape broadcast(const Shape& a, const Shape& b);

constexpr int64_t addDims(int64_t a, int64_t b)
{
    return a == unknownDim || b == unknownDim ? unknownDim : a + b;
}
/// Zero wins over unknown. Throws on overflow.
int64_t multiplyDims(int64_t a, int64_t b);

} // namespace gs

template <>
struct fmt::formatter<gs::Shape> : fmt::formatter<std::string_view> {
    auto format(const gs::Shape& shape, fmt::format_context& context) const
    {
        return fmt::formatter<std::string_view>::format(shape.toString(), context);
    }
};
