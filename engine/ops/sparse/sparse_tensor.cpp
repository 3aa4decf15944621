#include "engine/ops/sparse/sparse_tensor.h"

#include "engine/ops/array/rows.h"

namespace gs {
namespace {

std::span<const int64_t> rowOf(const Tensor& positions, int64_t row)
{
    return positions.values<int64_t>().subspan(row * positions.dim(1), positions.dim(1));
}

} // namespace

SparseTensor SparseTensor::inputOf(const Call& call, int first, int step)
{
    return checked(call.in(first), call.in(first + step), Operands(call).asShape(first + 2 * step));
}

SparseTensor SparseTensor::checked(const Tensor& indices, const Tensor& values, const Shape& shape)
{
    require(values.rank() == 1 && indices.shape() == Shape{values.size(), shape.rank()},
            "indices of shape {} and values of shape {} do not make a sparse tensor of shape {}", indices.shape(),
            values.shape(), shape);
    const SparseTensor sparse{indices, values, shape};
    for (int64_t entry = 0; entry < sparse.count(); ++entry) {
        const auto isWithin = [](int64_t index, int64_t size) { return index >= 0 && index < size; };
        if (!std::ranges::equal(sparse.position(entry), shape.dims(), isWithin))
            fail("index {} lies outside shape {}", Ints(sparse.position(entry)).toString(), shape);
    }
    return sparse;
}

SparseTensor SparseTensor::fromRows(const Tensor& values, std::span<const int64_t> lengths)
{
    Tensor indices(DType::Int64, {values.size(), 2});
    int64_t* next = indices.mutableData<int64_t>();
    for (int64_t row = 0; row < std::ssize(lengths); ++row) {
        for (int64_t column = 0; column < lengths[row]; ++column) {
            *next++ = row;
            *next++ = column;
        }
    }
    return {indices, values, {std::ssize(lengths), lengths.empty() ? 0 : std::ranges::max(lengths)}};
}

SparseTensor SparseTensor::fromParts(std::span<const SparseTensor> parts, const Shape& shape)
{
    int64_t count = 0;
    for (const SparseTensor& part : parts)
        count += part.count();
    SparseTensor result{.shape = shape};
    joinInto(result.indices, {count, shape.rank()}, 0, std::ssize(parts),
             [&](int64_t at) -> const Tensor& { return parts[at].indices; });
    joinInto(result.values, {count}, 0, std::ssize(parts),
             [&](int64_t at) -> const Tensor& { return parts[at].values; });
    return result;
}

void SparseTensor::giveTo(Call& call, int first, int step) const
{
    call.out(first) = indices;
    call.out(first + step) = values;
    if (first + 2 * step < call.outputCount())
        storeInts(call.out(first + 2 * step), DType::Int64, shape.dims());
}

void SparseTensor::shift(int axis, int64_t amount)
{
    int64_t* numbers = indices.mutableData<int64_t>();
    for (int64_t entry = 0; entry < count(); ++entry)
        numbers[entry * shape.rank() + axis] += amount;
}

SparseTensor SparseTensor::entriesAt(const std::vector<int64_t>& entries) const
{
    return {slicesAt(indices, 0, entries), slicesAt(values, 0, entries), shape};
}

SparseTensor SparseTensor::sorted() const
{
    return entriesAt(sortingOrder(indices));
}

void SparseTensor::requireOrdered() const
{
    for (int64_t entry = 1; entry < count(); ++entry) {
        if (!std::ranges::lexicographical_compare(position(entry - 1), position(entry)))
            throw Error(fmt::format("index {} follows {}, so it is repeated or out of order",
                                    Ints(position(entry)).toString(), Ints(position(entry - 1)).toString()),
                        "Sort the sparse tensor with tf.sparse.reorder.");
    }
}

std::vector<int64_t> SparseTensor::rowSplits() const
{
    require(shape[0] < maxTensorBytes / int64_t{sizeof(int64_t)}, "shape {} has too many rows", shape);
    std::vector<int64_t> splits(shape[0] + 1);
    for (int64_t entry = 0; entry < count(); ++entry)
        ++splits[position(entry)[0] + 1];
    std::partial_sum(splits.begin(), splits.end(), splits.begin());
    return splits;
}

std::vector<int64_t> sortingOrder(const Tensor& positions)
{
    std::vector<int64_t> order(positions.dim(0));
    std::iota(order.begin(), order.end(), 0);
    const auto comesFirst = [&](int64_t a, int64_t b) {
        return std::ranges::lexicographical_compare(rowOf(positions, a), rowOf(positions, b));
    };
    if (!std::ranges::is_sorted(order, comesFirst))
        std::ranges::stable_sort(order, comesFirst);
    return order;
}

Groups::Groups(const Tensor& positions)
    : ofRow(positions.dim(0))
{
    std::vector<int64_t> leaders;
    for (const int64_t row : sortingOrder(positions)) {
        if (leaders.empty() || !std::ranges::equal(rowOf(positions, row), rowOf(positions, leaders.back())))
            leaders.push_back(row);
        ofRow[row] = std::ssize(leaders) - 1;
    }
    distinct = slicesAt(positions, 0, leaders);
}

void setSparseShapes(const Inference& inference, int64_t rank, int first, int step)
{
    inference.set(first, {unknownDim, rank});
    inference.set(first + step, {unknownDim});
    if (first + 2 * step < inference.outputCount())
        inference.set(first + 2 * step, {rank});
}

void sparseMatrixShapes(Inference& inference)
{
    setSparseShapes(inference, 2);
}

} // namespace gs
