#include "engine/ops/inference.h"

namespace gs {

const Tensor* Inference::value(int input) const
{
    return in(input).value.hasValue() && !in(input).isPartial ? &in(input).value : nullptr;
}

std::optional<int64_t> Inference::toInt(int input) const
{
    return value(input) ? std::optional(value(input)->toInt()) : std::nullopt;
}

std::optional<std::vector<int64_t>> Inference::toInts(int input) const
{
    return value(input) ? std::optional(value(input)->toInts()) : std::nullopt;
}

std::optional<std::vector<int64_t>> Inference::partialInts(int input) const
{
    if (in(input).value.hasValue())
        return in(input).value.toInts();
    const int64_t size = shape(input).size();
    if (size < 0 || size > 2 * Shape::maxRank)
        return std::nullopt;
    return std::vector(size, unknownElement);
}

Shape Inference::asShape(int input) const
{
    std::optional<std::vector<int64_t>> sizes = partialInts(input);
    if (!sizes || shape(input).isScalar())
        return Shape::unknown();
    for (int64_t& size : *sizes)
        size = std::max(size, unknownDim);
    return *sizes;
}

void Inference::setInts(int output, std::span<const int64_t> elements, const Shape& shape) const
{
    Fact& fact = out(output);
    fact.shape = shape;
    fact.value = Tensor::fromInts(elements, fact.dtype).reshaped(shape);
    fact.isPartial = std::ranges::find(elements, unknownElement) != elements.end();
}

ShapeRule shapeOfInput(int input)
{
    return [input](Inference& inference) {
        for (int output = 0; output < inference.outputCount(); ++output)
            inference.set(output, inference.shape(input));
    };
}

void scalarShapes(Inference& inference)
{
    for (int output = 0; output < inference.outputCount(); ++output)
        inference.set(output, {});
}

void broadcastShapes(Inference& inference)
{
    inference.set(0, broadcast(inference.shape(0), inference.shape(1)));
}

void forwardFacts(Inference& inference)
{
    for (int output = 0; output < std::min(inference.outputCount(), inference.inputCount()); ++output)
        inference.out(output) = inference.in(output);
}

} // namespace gs
