#include "engine/tensor/shape.h"

#include <algorithm>

namespace gs {

void Shape::assign(std::span<const int64_t> dims)
{
    require(dims.size() <= maxRank, "a shape has {} axes, and the limit is {}", dims.size(), maxRank);
    Store store{};
    int64_t* target = store.dims;
    if (dims.size() > inlineRank)
        target = store.spilled = new int64_t[dims.size()];
    std::ranges::copy(dims, target);
    if (isSpilled())
        freeSpilled();
    m_rank = static_cast<int>(dims.size());
    m_store = store;
}

Shape& Shape::assignSpilled(const Shape& other)
{
    const int rank = other.m_rank;
    assign(other.dims());
    m_rank = rank;
    return *this;
}

void Shape::freeSpilled()
{
    delete[] m_store.spilled;
}

Shape Shape::unknown()
{
    Shape shape;
    shape.m_rank = -1;
    return shape;
}

Shape Shape::ofRank(int64_t rank)
{
    require(rank <= maxRank, "a shape has {} axes, and the limit is {}", rank, maxRank);
    return rank < 0 ? unknown() : Shape(std::vector<int64_t>(rank, unknownDim));
}

bool Shape::isKnown() const
{
    return hasRank() && std::ranges::all_of(dims(), [](int64_t size) { return size >= 0; });
}

int Shape::axis(int64_t axis) const
{
    require(axis >= -m_rank && axis < m_rank, "axis {} is out of range for shape {}", axis, *this);
    return static_cast<int>(axis < 0 ? axis + m_rank : axis);
}

int64_t Shape::unusualDim(int64_t position) const
{
    return hasRank() ? begin()[axis(position)] : unknownDim;
}

int64_t Shape::product() const
{
    if (!hasRank())
        return unknownDim;
    int64_t result = 1;
    for (const int64_t size : dims())
        result = multiplyDims(result, size);
    return result;
}

void Shape::set(int64_t position, int64_t size)
{
    if (hasRank())
        (isSpilled() ? m_store.spilled : m_store.dims)[axis(position)] = size;
}

void Shape::append(int64_t size)
{
    if (hasRank() && m_rank < inlineRank)
        m_store.dims[m_rank++] = size;
    else
        insert(m_rank, size);
}

void Shape::insert(int position, int64_t size)
{
    if (!hasRank())
        return;
    require(position >= 0 && position <= m_rank, "cannot insert axis {} into shape {}", position, *this);
    int64_t grown[maxRank + 1];
    *std::copy(begin(), begin() + position, grown) = size;
    std::copy(begin() + position, end(), grown + position + 1);
    assign({grown, static_cast<size_t>(m_rank + 1)});
}

void Shape::erase(int64_t position)
{
    if (hasRank())
        *this = slice(0, axis(position)) + slice(axis(position) + 1);
}

Shape Shape::with(int64_t axis, int64_t size) const
{
    Shape result = *this;
    result.set(axis, size);
    return result;
}

Shape Shape::slice(int first, int last) const
{
    if (!hasRank())
        return unknown();
    const auto place = [&](int position) { return std::clamp(position < 0 ? position + m_rank : position, 0, m_rank); };
    return dims().subspan(place(first), std::max(0, place(last) - place(first)));
}

Shape operator+(const Shape& front, const Shape& back)
{
    if (!back.hasRank())
        return back;
    Shape result = front;
    for (const int64_t size : back)
        result.append(size);
    return result;
}

std::vector<int64_t> Shape::strides() const
{
    std::vector<int64_t> result(dims().size(), 1);
    for (int axis = m_rank - 1; axis > 0; --axis)
        result[axis - 1] = result[axis] * begin()[axis];
    return result;
}

bool Shape::isCompatibleWith(const Shape& other) const
{
    const auto agree = [](int64_t a, int64_t b) { return a == b || a == unknownDim || b == unknownDim; };
    return !hasRank() || !other.hasRank() || std::ranges::equal(dims(), other.dims(), agree);
}

Shape Shape::withRank(int rank) const
{
    require(!hasRank() || m_rank == rank, "expected {} {}, but the shape is {}", rank, rank == 1 ? "axis" : "axes",
            *this);
    return hasRank() ? *this : ofRank(rank);
}

std::string Shape::toString() const
{
    if (!hasRank())
        return "?";
    std::string text = "[";
    for (const int64_t size : dims())
        text += (text.size() > 1 ? "," : "") + (size == unknownDim ? "?" : std::to_string(size));
    return text + "]";
}

int64_t mergeDims(int64_t a, int64_t b)
{
    require(a == b || a == unknownDim || b == unknownDim, "sizes {} and {} must be equal", a, b);
    return a == unknownDim ? b : a;
}

Shape merge(const Shape& a, const Shape& b)
{
    require(a.isCompatibleWith(b), "shapes {} and {} must be equal", a, b);
    Shape result = a.hasRank() ? a : b;
    for (int axis = 0; axis < result.rank(); ++axis)
        result.set(axis, mergeDims(a[axis], b[axis]));
    return result;
}

Shape relax(const Shape& a, const Shape& b)
{
    if (a.rank() != b.rank())
        return Shape::unknown();
    Shape result = a;
    for (int axis = 0; axis < a.rank(); ++axis) {
        if (a[axis] != b[axis])
            result.set(axis, unknownDim);
    }
    return result;
}

Shape broadcast(const Shape& a, const Shape& b)
{
    if (!a.hasRank() || !b.hasRank())
        return Shape::unknown();
    Shape result = a.rank() >= b.rank() ? a : b;
    for (int axis = -std::min(a.rank(), b.rank()); axis < 0; ++axis) {
        const int64_t x = a[axis];
        const int64_t y = b[axis];
        if (x != y && x != 1 && y != 1 && x != unknownDim && y != unknownDim)
            throw Error(fmt::format("cannot broadcast shapes {} and {}", a, b),
                        "Counted from the last axis, the sizes must be equal or 1.");
        result.set(axis, x == 1 || (x == unknownDim && y != 1) ? y : x);
    }
    return result;
}

int64_t multiplyDims(int64_t a, int64_t b)
{
    if (a == 0 || b == 0)
        return 0;
    if (a < 0 || b < 0)
        return unknownDim;
    int64_t product = 0;
    require(!__builtin_mul_overflow(a, b, &product), "a size of {} times {} is too large", a, b);
    return product;
}

} // namespace gs
