// Values that come from a rule: zeros, ones, random numbers and ranges.

#include "engine/io/feeds/literal.h"
#include "engine/io/feeds/sources.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/strings.h"
#include "engine/tensor/view.h"

#include <numbers>
#include <random>

namespace gs {
namespace {

std::optional<Shape> askedShape(const FeedText& feed)
{
    if (!feed.has("shape"))
        return std::nullopt;
    Shape shape;
    for (const double size : feed.numbers("shape", feed.option("shape").find('x') == std::string::npos ? "," : "x")) {
        require(size >= 0 && size <= maxTensorBytes && size == std::floor(size), "a shape cannot have the size {}",
                size);
        shape.append(static_cast<int64_t>(size));
    }
    return shape;
}

/// The standard fixes this engine's output but not that of its distributions, so those are written out.
class Generator {
public:
    explicit Generator(uint64_t seed)
        : m_engine(seed)
    {
    }

    /// With 24 bits, so that a float32 stays below 1.
    double uniform() { return static_cast<double>(m_engine() >> 40) * 0x1p-24; }
    double normal()
    {
        const double radius = std::sqrt(-2 * std::log(1 - uniform()));
        return radius * std::cos(2 * std::numbers::pi * uniform());
    }

private:
    std::mt19937_64 m_engine;
};

/// Small integers are the likeliest to be valid as indices, labels and lengths.
std::pair<double, double> usualRange(DType dtype)
{
    return {0, dtype == DType::UInt8 ? 255 : isInteger(storageOf(dtype)) ? 9 : 1};
}

Tensor randomValues(const FeedText& feed, const FeedTarget& target, const Shape& shape)
{
    const std::string_view argument = trimmed(feed.arguments());
    const std::optional<uint64_t> seed = argument.empty() ? 0 : parseNumber<uint64_t>(argument);
    if (!seed)
        throw Error(fmt::format("{:?} is not a seed", argument), "Write a whole number, as in random(7)?shape=4,3.");
    const bool isWhole = !isFloat(target.dtype) && !isComplex(target.dtype);
    const auto [low, high] = feed.span("scale").value_or(usualRange(target.dtype));
    const bool isNormal = feed.function() == "normal";
    Generator generator(*seed);
    Tensor values(target.dtype, shape);
    constexpr int64_t blockSize = 1 << 14;
    for (int64_t start = 0; start < values.size(); start += blockSize) {
        Tensor block(DType::Float64, {std::min(blockSize, values.size() - start)});
        for (double& value : block.mutableValues<double>()) {
            value = isNormal ? generator.normal() : low + generator.uniform() * (high - low + (isWhole ? 1 : 0));
            value = isWhole ? std::floor(value) : value;
        }
        copyElements(values, start, fitFeed(block, {target.name, target.dtype}), 0, block.size());
    }
    return values;
}

/// Two integers may lie further apart than an integer can say.
template <class T>
using Wide = std::conditional_t<std::is_integral_v<T>, long double, T>;

template <class T>
Tensor progression(T start, T step, double count)
{
    require(count >= 0 && count <= maxTensorBytes && count == std::floor(count), "a range cannot have {} values",
            count);
    Tensor values(dtypeOf<T>, {static_cast<int64_t>(count)});
    for (int64_t index = 0; T & value : values.mutableValues<T>())
        value = static_cast<T>(start + Wide<T>(step) * Wide<T>(index++));
    return values;
}

template <class T>
Tensor range(std::span<const T> numbers)
{
    const T start = numbers.size() > 1 ? numbers[0] : 0;
    const T stop = numbers[numbers.size() > 1 ? 1 : 0];
    const T step = numbers.size() > 2 ? numbers[2] : 1;
    require(step != 0, "a range cannot have a step of 0");
    const auto count = static_cast<double>(std::ceil((Wide<T>(stop) - Wide<T>(start)) / Wide<T>(step)));
    return progression(start, step, std::max(count, 0.0));
}

Tensor linspace(std::span<const double> numbers)
{
    Tensor values = progression(numbers[0], (numbers[1] - numbers[0]) / std::max(numbers[2] - 1, 1.0), numbers[2]);
    if (values.size() > 1)
        values.mutableValues<double>().back() = numbers[1];
    return values;
}

} // namespace

Tensor madeUpFeed(const FeedText& feed, const FeedTarget& target)
{
    const std::string_view function = feed.function();
    const DType dtype = target.dtype == DType::Invalid ? DType::Float32 : target.dtype;
    if (!isNumeric(dtype) && (dtype != DType::String || function != "zeros"))
        throw Error(fmt::format("{} takes {}, which cannot be made up as {}", target.name, dtype, function),
                    "Type a value in quotes, or choose a file.");
    const Shape shape = askedShape(feed).value_or(target.shape.hasRank() ? withOnesForUnknown(target.shape) : Shape{});
    if (function == "random" || function == "normal")
        return randomValues(feed, {target.name, dtype}, shape);
    if (!trimmed(feed.arguments()).empty())
        throw Error(fmt::format("{} takes nothing in brackets", function),
                    fmt::format("Give its shape as {}?shape=4,3.", function));
    return function == "zeros" ? Tensor::zeros(dtype, shape) : repeated(cast(Tensor::scalar(1), dtype), shape);
}

Tensor rangeFeed(const FeedText& feed, const FeedTarget& target)
{
    const bool isLinspace = feed.function() == "linspace";
    const Tensor numbers = trimmed(feed.arguments()).empty() ? Tensor() : parseLiteral(feed.arguments());
    const bool isWhole = numbers.dtype() == DType::Int64;
    if ((!isWhole && numbers.dtype() != DType::Float64) || numbers.size() > 3 || numbers.size() < (isLinspace ? 3 : 1))
        throw Error(fmt::format("{} has the wrong arguments", feed.source()),
                    "Write range(STOP), range(START, STOP, STEP) or linspace(FIRST, LAST, COUNT).");
    const Tensor reals = cast(numbers, DType::Float64);
    const Tensor values = isLinspace ? linspace(reals.values<double>())
        : isWhole                    ? range(numbers.values<int64_t>())
                                     : range(reals.values<double>());
    if (const std::optional<Shape> shape = askedShape(feed)) {
        require(shape->size() == values.size(), "{} has {} values, which do not fill the shape {}", feed.source(),
                values.size(), *shape);
        return values.reshaped(*shape);
    }
    // A range has no rows of its own, so it may also be cut into several.
    const int64_t rowSize = target.shape.rank() > 1 ? target.shape.slice(1).size() : 0;
    const bool isCut = rowSize > 1 && values.size() % rowSize == 0;
    return arranged(isCut ? values.reshaped({values.size() / rowSize, rowSize}) : values, target.shape);
}

} // namespace gs
