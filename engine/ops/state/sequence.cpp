#include "engine/ops/state/sequence.h"

#include "engine/ops/array/rows.h"

namespace gs {
namespace {

Tensor joinedParts(std::span<const Tensor> parts, DType dtype, const Shape& shape)
{
    require(shape.isKnown(), "there are no elements, so their shape must be known, but the result would have shape {}",
            shape);
    if (parts.empty())
        return {dtype, shape};
    Tensor result;
    joinInto(result, shape, 0, std::ssize(parts), [&](int64_t index) -> const Tensor& { return parts[index]; });
    return result;
}

} // namespace

int64_t checkedLength(int64_t length)
{
    require(length >= 0 && std::in_range<int32_t>(length), "a list or array cannot have {} elements", length);
    return length;
}

void requireJoinable(int64_t count)
{
    require(count <= maxTensorBytes / int64_t{sizeof(Tensor)}, "{} elements are too many to join", count);
}

Tensor stacked(std::span<const Tensor> parts, DType dtype, const Shape& element)
{
    const Shape shape = parts.empty() ? element : merge(element, parts[0].shape());
    for (const Tensor& part : parts)
        require(part.shape() == shape, "cannot stack elements of shapes {} and {}", shape, part.shape());
    return joinedParts(parts, dtype, Shape{std::ssize(parts)} + shape);
}

void concatenateWithLengths(Call& call, std::span<const Tensor> parts, DType dtype, const Shape& rowShape)
{
    Shape row = rowShape;
    std::vector<int64_t> lengths;
    for (const Tensor& part : parts) {
        lengths.push_back(part.dim(0));
        row = merge(row, part.shape().slice(1));
    }
    call.out(0) = joinedParts(parts, dtype, Shape{std::reduce(lengths.begin(), lengths.end())} + row);
    storeInts(call.out(1), DType::Int64, lengths);
}

std::vector<Tensor> cutByLengths(const Tensor& whole, const Ints& lengths)
{
    const int64_t rowSize = sizeOfAxes(whole.shape(), 1);
    std::vector<Tensor> parts;
    int64_t start = 0;
    for (int64_t part = 0; part < lengths.size() && lengths.dim(part) <= whole.dim(0) - start; ++part) {
        parts.push_back(whole.window(start * rowSize, whole.shape().with(0, lengths[part])));
        start += lengths[part];
    }
    if (start != whole.dim(0) || std::ssize(parts) != lengths.size())
        fail("cannot split shape {} into lengths {}", whole.shape(), lengths.toString());
    return parts;
}

int64_t lengthToScatter(const Tensor& value, const Ints& indices)
{
    require(value.dim(0) == indices.size(), "there are {} indices for the rows of shape {}", indices.size(),
            value.shape());
    int64_t length = 0;
    for (int64_t at = 0; at < indices.size(); ++at) {
        require(indices[at] >= 0, "index {} is negative", indices[at]);
        length = std::max(length, checkedLength(indices[at] + 1));
    }
    return length;
}

Shape elementShapeOf(const Fact& handle)
{
    return handle.contents.empty() ? Shape::unknown() : handle.contents[0].shape;
}

} // namespace gs
