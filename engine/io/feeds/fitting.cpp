// Makes a value fit the tensor that it is fed to, or says why it does not.

#include "engine/io/feeds/sources.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/dispatch.h"
#include "engine/tensor/statistics.h"
#include "engine/tensor/text.h"

namespace gs {
namespace {

std::string describe(DType dtype, const Shape& shape)
{
    return dtype == DType::Invalid ? shape.toString() : fmt::format("{} {}", dtype, shape);
}

/// The first element that the integer or bool dtype cannot hold.
template <class From>
std::optional<int64_t> firstOutside(const Tensor& wide, DType dtype)
{
    const auto [low, high] = dispatch<Join<Integers, Types<bool>>>(storageOf(dtype), []<class T>() {
        return std::pair<long double, long double>(std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
    });
    const std::span<const From> values = wide.values<From>();
    const auto found = std::ranges::find_if_not(
        values, [low, high](From value) { return value >= low && value <= high && std::trunc(value) - value == 0; });
    return found == values.end() ? std::nullopt : std::optional(found - values.begin());
}

/// The first finite element that has become infinite.
std::optional<int64_t> firstOverflow(const Tensor& value, const Tensor& converted)
{
    for (auto at = findSpecial(converted, Special::Inf); at; at = findSpecial(converted, Special::Inf, *at + 1)) {
        if (!findSpecial(value.window(*at, {}), Special::Inf))
            return at;
    }
    return std::nullopt;
}

std::optional<int64_t> firstImaginary(const Tensor& value)
{
    const Tensor wide = cast(value, DType::Complex128);
    const auto values = wide.values<Complex128>();
    const auto found = std::ranges::find_if(values, [](Complex128 element) { return element.imag() != 0; });
    return found == values.end() ? std::nullopt : std::optional(found - values.begin());
}

/// Rounding to a narrower float is not counted as a change.
std::optional<int64_t> firstChanged(const Tensor& value, const Tensor& converted)
{
    const DType dtype = converted.dtype();
    if (isComplex(value.dtype()) && !isComplex(dtype)) {
        if (const auto at = firstImaginary(value))
            return at;
    }
    if (isFloat(dtype) || isComplex(dtype))
        return firstOverflow(value, converted);
    if (value.dtype() == DType::UInt64)
        return firstOutside<uint64_t>(value, dtype);
    return isInteger(value.dtype()) ? firstOutside<int64_t>(cast(value, DType::Int64), dtype)
                                    : firstOutside<double>(cast(value, DType::Float64), dtype);
}

Tensor fitDType(const Tensor& value, const FeedTarget& target)
{
    if (target.dtype == DType::Invalid || target.dtype == value.dtype())
        return value;
    if (value.size() == 0 && (isNumeric(target.dtype) || target.dtype == DType::String))
        return {target.dtype, value.shape()};
    if (!isNumeric(value.dtype()) || !isNumeric(target.dtype))
        throw Error(fmt::format("{} takes {}, but was given {}", target.name, describe(target.dtype, target.shape),
                                describe(value.dtype(), value.shape())),
                    "Feed a value of that dtype.");
    Tensor converted = cast(value, target.dtype);
    if (const auto at = firstChanged(value, converted))
        throw Error(fmt::format("{} takes {}, which cannot hold {}{}", target.name, target.dtype,
                                elementText(value, *at),
                                value.rank() > 0 ? " at " + indexText(value.shape(), *at) : ""),
                    "Round or scale the values first.");
    return converted;
}

Shape fitShape(const Tensor& value, const FeedTarget& target)
{
    for (const Shape& shape : {value.shape(), Shape{1} + value.shape()}) {
        if (shape.isCompatibleWith(target.shape))
            return shape;
    }
    throw Error(fmt::format("{} takes the shape {}, but was given {}", target.name, target.shape, value.shape()),
                "Feed a value of that shape; a missing batch axis is added for you.");
}

/// The shapes that the same elements could plainly be meant in, likeliest first.
std::vector<Shape> arrangements(const Shape& shape, const Shape& target)
{
    std::vector<Shape> shapes{shape, Shape{1} + shape};
    const Shape least = withOnesForUnknown(target);
    if (std::ranges::count(shape, 1) >= shape.rank() - 1) {
        shapes.push_back(least);
        for (int axis = target.rank() - 1; axis >= 0 && least.size() == 1; --axis)
            shapes.push_back(least.with(axis, shape.size()));
    } else if (target.rank() > 0) {
        shapes.insert(shapes.end(), {least.with(0, shape[0]), shape + Shape{1}, Shape{1} + shape + Shape{1}});
    }
    return shapes;
}

} // namespace

Shape withOnesForUnknown(Shape shape)
{
    for (int axis = 0; axis < shape.rank(); ++axis)
        shape.set(axis, shape[axis] == unknownDim ? 1 : shape[axis]);
    return shape;
}

Tensor arranged(const Tensor& value, const Shape& target)
{
    for (const Shape& shape : arrangements(value.shape(), target)) {
        if (shape.size() == value.size() && shape.isCompatibleWith(target))
            return value.reshaped(shape);
    }
    return value;
}

Tensor fitFeed(const Tensor& value, const FeedTarget& target)
{
    const Shape shape = fitShape(value, target);
    return fitDType(value, target).reshaped(shape);
}

} // namespace gs
