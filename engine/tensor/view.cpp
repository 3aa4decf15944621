#include "engine/tensor/view.h"

#include "engine/tensor/dispatch.h"
#include "engine/tensor/parallel.h"

#include <bitset>
#include <cstring>

namespace gs {
namespace {

/// One axis of a copy, with its strides on both sides.
struct Step {
    int64_t size;
    int64_t to;
    int64_t from;
};

template <class T>
void copyRun(T* to, const T* from, const Step& step)
{
    constexpr int64_t shortRun = 8;
    if (step.to == 1 && step.from == 1 && step.size > shortRun) {
        std::copy_n(from, step.size, to);
    } else if (step.to == 1 && step.from == 0 && step.size > shortRun) {
        // Doubling what is there lets memcpy do the work.
        *to = *from;
        for (int64_t done = 1; done < step.size; done *= 2)
            std::copy_n(to, std::min(done, step.size - done), to + done);
    } else {
        for (int64_t index = 0; index < step.size; ++index)
            to[index * step.to] = from[index * step.from];
    }
}

void transposeFourByFour(uint32_t* to, int64_t toStride, const uint32_t* from, int64_t fromStride)
{
    using Four [[gnu::vector_size(16)]] = uint32_t;
    Four in[4];
    for (int line = 0; line < 4; ++line)
        std::memcpy(&in[line], from + line * fromStride, sizeof(Four));
    const Four a = __builtin_shufflevector(in[0], in[1], 0, 4, 1, 5);
    const Four b = __builtin_shufflevector(in[2], in[3], 0, 4, 1, 5);
    const Four c = __builtin_shufflevector(in[0], in[1], 2, 6, 3, 7);
    const Four d = __builtin_shufflevector(in[2], in[3], 2, 6, 3, 7);
    const Four out[] = {__builtin_shufflevector(a, b, 0, 1, 4, 5), __builtin_shufflevector(a, b, 2, 3, 6, 7),
                        __builtin_shufflevector(c, d, 0, 1, 4, 5), __builtin_shufflevector(c, d, 2, 3, 6, 7)};
    for (int line = 0; line < 4; ++line)
        std::memcpy(to + line * toStride, &out[line], sizeof(Four));
}

template <class T>
void copyTile(T* to, const T* from, const Step rows, const Step columns)
{
    int64_t row = 0;
    if constexpr (std::is_same_v<T, uint32_t>) {
        if (rows.from == 1 && columns.to == 1 && columns.size % 4 == 0) {
            for (; row + 4 <= rows.size; row += 4) {
                for (int64_t column = 0; column < columns.size; column += 4)
                    transposeFourByFour(to + row * rows.to + column, rows.to, from + row + column * columns.from,
                                        columns.from);
            }
        }
    }
    for (; row < rows.size; ++row)
        copyRun(to + row * rows.to, from + row * rows.from, columns);
}

/// A copy cut into tiles over its two inner axes, each small enough for the cache.
class TiledCopy {
public:
    TiledCopy(std::span<const View::Axis> axes, bool isWrite, int64_t denseStride)
    {
        const int rank = std::max<int>(axes.size(), 2);
        std::fill_n(m_steps, 2, Step{1, 0, 0});
        for (int back = 1; back <= std::ssize(axes); ++back) {
            const auto [size, stride] = axes[axes.size() - back];
            m_steps[rank - back] = isWrite ? Step{size, stride, denseStride} : Step{size, denseStride, stride};
            denseStride *= size;
        }
        m_last = rank - 1;
        cutIntoTiles();
    }

    template <class T>
    void run(T* to, const T* from) const
    {
        int64_t tiles = 1;
        for (int axis = 0; axis <= m_last; ++axis)
            tiles *= m_steps[axis].size;
        if (tiles == 1)
            return copyTile(to, from, m_rows, m_columns);
        const double cost = 0.1 * static_cast<double>(m_tileRows * m_tileColumns * sizeof(T));
        parallelFor(tiles, cost, [&](int64_t first, int64_t last) { runTiles(to, from, first, last); });
    }

private:
    void cutIntoTiles()
    {
        constexpr int64_t side = 32;
        constexpr int64_t longRun = 8192;
        // A transposition reads along one axis and writes along another; a square tile suits both.
        Step* read = std::find_if(m_steps, m_steps + m_last, [](const Step& step) { return step.from == 1; });
        const bool transposes = read != m_steps + m_last;
        if (transposes)
            std::rotate(read, read + 1, m_steps + m_last);
        m_rows = m_steps[m_last - 1];
        m_columns = m_steps[m_last];
        const int64_t area = transposes ? side * side : longRun;
        m_tileColumns = std::min(m_columns.size, transposes ? area / std::min(m_rows.size, side) : area);
        m_tileRows = std::min(m_rows.size, area / m_tileColumns);
        const auto tiled = [](const Step& step, int64_t tile) {
            return Step{step.size <= tile ? 1 : (step.size + tile - 1) / tile, step.to * tile, step.from * tile};
        };
        m_steps[m_last - 1] = tiled(m_rows, m_tileRows);
        m_steps[m_last] = tiled(m_columns, m_tileColumns);
    }

    template <class T>
    void runTiles(T* target, const T* source, int64_t first, int64_t last) const
    {
        int64_t position[View::maxAxes];
        int64_t to = 0;
        int64_t from = 0;
        for (int64_t axis = m_last, rest = first; axis >= 0; rest /= m_steps[axis--].size) {
            position[axis] = rest % m_steps[axis].size;
            to += position[axis] * m_steps[axis].to;
            from += position[axis] * m_steps[axis].from;
        }
        for (int64_t tile = first; tile < last; ++tile) {
            const int64_t rows = std::min(m_tileRows, m_rows.size - position[m_last - 1] * m_tileRows);
            const int64_t columns = std::min(m_tileColumns, m_columns.size - position[m_last] * m_tileColumns);
            copyTile(target + to, source + from, {rows, m_rows.to, m_rows.from},
                     {columns, m_columns.to, m_columns.from});
            for (int axis = m_last; axis >= 0; --axis) {
                const Step& step = m_steps[axis];
                const int64_t moved = position[axis] + 1 < step.size ? 1 : -position[axis];
                position[axis] += moved;
                to += moved * step.to;
                from += moved * step.from;
                if (moved == 1)
                    break;
            }
        }
    }

    Step m_steps[View::maxAxes];
    int m_last;
    Step m_rows;
    Step m_columns;
    int64_t m_tileRows;
    int64_t m_tileColumns;
};

} // namespace

View View::box(const Shape& whole, const Shape& corner, const Shape& size)
{
    const Strides strides(whole);
    View view;
    for (int axis = 0; axis < whole.rank(); ++axis)
        view.addAxis(size[axis], strides[axis]).skip(corner[axis] * strides[axis]);
    return view;
}

View& View::addAxis(int64_t size, int64_t stride)
{
    if (size == 1)
        return *this;
    m_size = multiplyDims(m_size, size);
    if (m_size <= 0)
        return *this;
    if (m_rank > 0 && m_axes[m_rank - 1].stride == size * stride) {
        m_axes[m_rank - 1] = {m_axes[m_rank - 1].size * size, stride};
    } else {
        require(m_rank < maxAxes, "a tensor of {} elements is too large", m_size);
        m_axes[m_rank++] = {size, stride};
    }
    return *this;
}

void View::checkFits(const Tensor& tensor) const
{
    int64_t lowest = m_offset;
    int64_t highest = m_offset;
    for (const auto [size, stride] : std::span(m_axes, m_rank))
        (stride < 0 ? lowest : highest) += (size - 1) * stride;
    require(lowest >= 0 && highest < tensor.size(), "elements {} to {} lie outside a tensor of shape {}", lowest,
            highest, tensor.shape());
}

void View::read(Tensor& result, const Tensor& source, const Shape& shape) const
{
    require(shape.size() == m_size, "{} elements do not fill the shape {}", m_size, shape);
    if (m_size == 0)
        return result.reset(source.dtype(), shape);
    if (m_rank == 0 || (m_rank == 1 && m_axes[0].stride == 1)) {
        result = source.window(m_offset, shape);
        return;
    }
    checkFits(source);
    result.reset(source.dtype(), shape);
    const TiledCopy copy(std::span(m_axes, m_rank), false, 1);
    dispatchBySize(source.dtype(),
                   [&]<class T>() { copy.run(result.mutableElements<T>(), source.elements<T>() + m_offset); });
}

Tensor View::read(const Tensor& source, const Shape& shape) const
{
    Tensor result;
    read(result, source, shape);
    return result;
}

void View::write(Tensor& target, const Tensor& values) const
{
    require(target.dtype() == values.dtype(), "expected a tensor of {}, but got {}", target.dtype(), values.dtype());
    require(values.size() == m_size || values.size() == 1, "cannot write shape {} over {} elements", values.shape(),
            m_size);
    if (m_size == 0)
        return;
    checkFits(target);
    const TiledCopy copy(std::span(m_axes, m_rank), true, values.size() == 1 ? 0 : 1);
    dispatchBySize(values.dtype(),
                   [&]<class T>() { copy.run(target.mutableElements<T>() + m_offset, values.elements<T>()); });
}

Shape permuted(const Shape& shape, std::span<const int64_t> order)
{
    const Shape ranked = shape.withRank(static_cast<int>(order.size()));
    std::bitset<Shape::maxRank> seen;
    Shape result;
    for (const int64_t axis : order) {
        require(!seen[ranked.axis(axis)], "the order of axes [{}] names axis {} twice", fmt::join(order, ","), axis);
        seen.set(ranked.axis(axis));
        result.append(ranked[axis]);
    }
    return result;
}

void transposeInto(Tensor& result, const Tensor& source, std::span<const int64_t> order)
{
    const Shape shape = permuted(source.shape(), order);
    const Strides strides(source.shape());
    View view;
    for (int axis = 0; axis < shape.rank(); ++axis)
        view.addAxis(shape[axis], strides[source.shape().axis(order[axis])]);
    view.read(result, source, shape);
}

Tensor withAxes(const Tensor& source, std::span<const int64_t> order)
{
    Tensor result;
    transposeInto(result, source, order);
    return result;
}

void repeatInto(Tensor& result, const Tensor& source, const Shape& shape)
{
    const int added = shape.rank() - source.rank();
    const Strides strides(source.shape());
    View view;
    require(added >= 0, "cannot broadcast shape {} to {}", source.shape(), shape);
    for (int axis = 0; axis < shape.rank(); ++axis) {
        const int64_t size = axis < added ? 1 : source.dim(axis - added);
        require(size == 1 || size == shape[axis], "cannot broadcast shape {} to {}", source.shape(), shape);
        view.addAxis(shape[axis], size == 1 ? 0 : strides[axis - added]);
    }
    view.read(result, source, shape);
}

Tensor repeated(const Tensor& source, const Shape& shape)
{
    Tensor result;
    repeatInto(result, source, shape);
    return result;
}

} // namespace gs
