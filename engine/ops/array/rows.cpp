#include "engine/ops/array/rows.h"

#include "engine/tensor/cast.h"
#include "engine/tensor/dispatch.h"
#include "engine/tensor/parallel.h"
#include "engine/tensor/view.h"

#include <bit>

namespace gs {
namespace {

/// A gather, as [batch, outer, choices, inner] to [batch, outer, picks, inner].
struct Picking {
    int64_t outer;
    int64_t choices;
    int64_t picks;
    int64_t inner;
};

template <class T>
void pickSlices(T* to, const T* source, const Picking sizes, const Ints indices, int64_t first, int64_t last)
{
    to += first * sizes.inner;
    for (int64_t block = first / sizes.picks; block * sizes.picks < last; ++block) {
        const T* from = source + block * sizes.choices * sizes.inner;
        const int64_t start = block / sizes.outer * sizes.picks;
        const int64_t end = start + std::min(sizes.picks, last - block * sizes.picks);
        int64_t pick = start + std::max<int64_t>(0, first - block * sizes.picks);
        for (; sizes.inner == 1 && pick < end; ++pick)
            *to++ = from[indices[pick]];
        for (; pick < end; ++pick)
            to = std::copy_n(from + indices[pick] * sizes.inner, sizes.inner, to);
    }
}

template <class T>
std::vector<int64_t> firstOccurrencesOf(const T* elements, int64_t count, int64_t width)
{
    constexpr uint64_t mixer = 0x9e3779b97f4a7c15;
    const int bits = std::bit_width(static_cast<uint64_t>(count)) + 1;
    std::vector<int64_t> table(size_t{1} << bits, -1);
    std::vector<int64_t> firsts(count);
    for (int64_t index = 0; index < count; ++index) {
        const std::span row(elements + index * width, width);
        firsts[index] = index;
        if constexpr (std::is_floating_point_v<T>) {
            if (std::ranges::any_of(row, [](T element) { return std::isnan(element); }))
                continue;
        }
        uint64_t hash = 0;
        for (const T& element : row)
            hash = (std::rotl(hash, 23) ^ std::hash<T>()(element)) * mixer;
        size_t place = hash >> (64 - bits);
        while (table[place] >= 0 && !std::equal(row.begin(), row.end(), elements + table[place] * width))
            place = (place + 1) & (table.size() - 1);
        if (table[place] < 0)
            table[place] = index;
        firsts[index] = table[place];
    }
    return firsts;
}

/// TensorFlow hashes halves by their bits, and so tells their two zeros apart.
Tensor comparableFloats(const Tensor& floats)
{
    Tensor result = cast(floats, DType::Float64);
    if (elementSize(floats.dtype()) == sizeof(Half)) {
        const auto isMinusZero = [](double value) { return value == 0 && std::signbit(value); };
        std::ranges::replace_if(result.mutableValues<double>(), isMinusZero, std::numeric_limits<double>::lowest());
    }
    return result;
}

} // namespace

void takeSlices(Tensor& result, const Tensor& source, int axis, const Ints& indices, const Shape& shape, int batchAxes)
{
    const Shape& whole = source.shape();
    const int64_t batches = sizeOfAxes(whole, 0, batchAxes);
    if (shape.size() == 0)
        return result.reset(source.dtype(), shape);
    indices.requireBelow(whole[axis]);
    const Picking sizes{sizeOfAxes(whole, batchAxes, axis), whole[axis], indices.size() / batches,
                        sizeOfAxes(whole, axis + 1)};
    const int64_t slices = batches * sizes.outer * sizes.picks;
    GS_ASSERT(slices * sizes.inner == shape.size());
    if (slices == 1) {
        result = source.window(indices[0] * sizes.inner, shape);
        return;
    }
    result.reset(source.dtype(), shape);
    dispatchBySize(source.dtype(), [&]<class T>() {
        T* to = result.mutableElements<T>();
        parallelFor(slices, 2 + 0.1 * static_cast<double>(sizes.inner * sizeof(T)), [&](int64_t first, int64_t last) {
            pickSlices(to, source.elements<T>(), sizes, indices, first, last);
        });
    });
}

Tensor slicesAt(const Tensor& source, int axis, const Ints& indices)
{
    Tensor result;
    takeSlices(result, source, axis, indices, source.shape().with(axis, indices.size()));
    return result;
}

void combineRows(Tensor& target, const Ints& rows, int64_t rowSize, const Tensor& updates, Combine how)
{
    const bool repeats = updates.size() != multiplyDims(rows.size(), rowSize);
    require(!repeats || updates.size() == 1, "updates of shape {} do not fill {} rows of {} elements", updates.shape(),
            rows.size(), rowSize);
    const Combiner combine = combinerFor(how, target.dtype(), updates);
    if (rowSize == 0)
        return;
    const int64_t limit = target.size() / rowSize;
    for (int64_t index = 0; index < rows.size(); ++index)
        require(rows[index] < limit, "index {} (at position {}) is outside the range [0, {})", rows[index], index,
                limit);
    std::byte* bytes = target.mutableBytes();
    const int64_t rowBytes = rowSize * elementSize(target.dtype());
    // Each thread owns some of the target's rows, so repeated rows are still combined in order.
    const double cost = rowSize < 16 || limit == 0 ? 0 : 0.3 * static_cast<double>(rows.size() * rowSize) / limit;
    parallelFor(limit, cost, [&](int64_t first, int64_t last) {
        for (int64_t index = 0; index < rows.size(); ++index) {
            if (const int64_t row = rows[index]; row >= first && row < last)
                combine(bytes + row * rowBytes, updates.bytes() + (repeats ? 0 : index * rowBytes), rowSize, !repeats);
        }
    });
}

std::vector<int64_t> rowsOfTuples(const Tensor& indices, const Shape& shape, bool ignoreBad)
{
    shapeAtTuples(indices.shape(), shape);
    const Ints numbers(indices);
    const int64_t depth = indices.dim(-1);
    const int64_t count = indices.shape().slice(0, -1).size();
    require(count <= maxTensorBytes / int64_t{sizeof(int64_t)}, "indices of shape {} are too many", indices.shape());
    std::vector<int64_t> rows(count);
    const std::vector<int64_t> sizes(shape.begin(), shape.end());
    parallelFor(count, 1.0 * depth,
                [&, numbers, depth, size = sizes.data(), found = rows.data()](int64_t begin, int64_t end) {
                    for (int64_t tuple = begin; tuple < end; ++tuple) {
                        int64_t row = 0;
                        for (int axis = 0; axis < depth && row >= 0; ++axis) {
                            const int64_t index = numbers[tuple * depth + axis];
                            row = index >= 0 && index < size[axis] ? row * size[axis] + index : -1;
                        }
                        if (row < 0 && !ignoreBad)
                            fail("index {} (at position {}) lies outside shape {}",
                                 Ints(indices.window(tuple * depth, {depth})).toString(), tuple, shape);
                        found[tuple] = row;
                    }
                });
    return rows;
}

Shape shapeAtTuples(const Shape& indices, const Shape& whole)
{
    requireRankAtLeast(indices, 1);
    const int64_t depth = indices[-1];
    if (depth == unknownDim || !whole.hasRank())
        return Shape::unknown();
    require(depth <= whole.rank(), "indices of shape {} name more axes than shape {} has", indices, whole);
    return indices.slice(0, -1) + whole.slice(static_cast<int>(depth));
}

Shape shapeAfterIndices(const Shape& data, const Shape& indices)
{
    if (!indices.hasRank())
        return indices;
    require(data.slice(0, indices.rank()).isCompatibleWith(indices),
            "the data's shape {} must start with the indices' shape {}", data, indices);
    return data.slice(indices.rank());
}

bool ignoresBadIndices(const Node& node)
{
    return choiceOf(node, "bad_indices_policy", {"", "DEFAULT", "ERROR", "IGNORE"}) == 3;
}

void joinInto(Tensor& result, const Shape& shape, int axis, int64_t count,
              const std::function<const Tensor&(int64_t)>& part)
{
    if (count == 1) {
        result = part(0).reshaped(shape);
        return;
    }
    result.reset(part(0).dtype(), shape);
    if (result.size() == 0)
        return;
    constexpr int64_t smallPart = 4096;
    const int64_t outer = sizeOfAxes(shape, 0, axis);
    const int64_t stride = sizeOfAxes(shape, axis);
    int64_t offset = 0;
    for (int64_t index = 0; index < count; ++index) {
        const Tensor& tensor = part(index);
        const int64_t width = outer == 1 ? tensor.size() : tensor.size() / outer;
        if (outer == 1 && width <= smallPart)
            copyElements(result, offset, tensor, 0, width);
        else
            View(offset).addAxis(outer, stride).addAxis(width, 1).write(result, tensor);
        offset += width;
    }
    GS_ASSERT(offset == stride);
}

Tensor joined(const Tensor& first, const Tensor& second)
{
    const Shape shape = Shape{first.dim(0) + second.dim(0)} + merge(first.shape().slice(1), second.shape().slice(1));
    Tensor result;
    joinInto(result, shape, 0, 2, [&](int64_t index) -> const Tensor& { return index == 0 ? first : second; });
    return result;
}

std::vector<int64_t> firstOccurrences(const Tensor& rows)
{
    const int64_t count = rows.dim(0);
    const int64_t width = sizeOfAxes(rows.shape(), 1);
    require(count <= maxTensorBytes / int64_t{sizeof(int64_t)}, "shape {} has too many rows", rows.shape());
    if (rows.dtype() == DType::String)
        return firstOccurrencesOf(rows.data<std::string>(), count, width);
    if (isFloat(rows.dtype()))
        return firstOccurrencesOf(comparableFloats(rows).data<double>(), count, width);
    if (isComplex(rows.dtype()))
        return firstOccurrencesOf(cast(rows, DType::Complex128).elements<double>(), count, 2 * width);
    return firstOccurrencesOf(cast(rows, DType::Int64).data<int64_t>(), count, width);
}

} // namespace gs
