#include "engine/ops/array/operands.h"

#include "engine/tensor/dispatch.h"
#include "engine/tensor/parallel.h"

namespace gs {

Ints::Ints(const Fact& fact)
{
    if (fact.value.hasValue())
        *this = Ints(fact.value);
    else
        m_size = fact.shape.size();
    m_isPartial = fact.value.hasValue() ? fact.isPartial : m_size != 0;
}

int64_t Ints::unusualElement(int64_t index) const
{
    return dispatch<Integers>(m_dtype, [&]<class T>() -> int64_t { return static_cast<const T*>(m_data)[index]; });
}

int64_t Ints::dim(int64_t index) const
{
    if (!isKnown(index))
        return unknownDim;
    const int64_t size = (*this)[index];
    if (size < 0)
        fail("a size cannot be negative, but got {}", toString());
    return size;
}

void Ints::requireBelow(int64_t limit, std::string_view what) const
{
    parallelFor(m_size, 0.5, [numbers = *this, limit, what](int64_t begin, int64_t end) {
        for (int64_t position = begin; position < end; ++position) {
            if (const int64_t value = numbers[position]; value < 0 || value >= limit)
                fail("{} {} (at position {}) is outside the range [0, {})", what, value, position, limit);
        }
    });
}

std::string Ints::toString() const
{
    constexpr int64_t shown = 16;
    std::string text = "[";
    for (int64_t index = 0; index < std::min(m_size, shown); ++index)
        text += (index > 0 ? "," : "") + (isKnown(index) ? std::to_string((*this)[index]) : "?");
    return text + (m_size > shown ? ",...]" : "]");
}

int64_t Operands::dim(int input) const
{
    const std::optional<int64_t> size = toInt(input);
    require(size.value_or(0) >= 0, "a size cannot be negative, but got {}", size.value_or(0));
    return size.value_or(unknownDim);
}

Shape Operands::asShape(int input) const
{
    require(shape(input).rank() <= 1, "a shape must be a vector, but got a tensor of shape {}", shape(input));
    const Ints sizes = ints(input);
    Shape result = sizes.size() == unknownDim ? Shape::unknown() : Shape();
    for (int64_t axis = 0; axis < sizes.size(); ++axis)
        result.append(sizes.dim(axis));
    return result;
}

Shape Operands::asPartialShape(int input) const
{
    if (m_inference)
        return m_inference->asShape(input);
    const Ints sizes = ints(input);
    if (shape(input).isScalar() && sizes[0] == -1)
        return Shape::unknown();
    require(shape(input).rank() == 1, "a shape must be a vector or -1, but got a tensor of shape {}", shape(input));
    Shape result;
    for (int64_t axis = 0; axis < sizes.size(); ++axis)
        result.append(sizes[axis] == -1 ? unknownDim : sizes.dim(axis));
    return result;
}

Shape Operands::variableShape(int input) const
{
    if (m_call)
        return m_call->resources().get<Variable>(m_call->in(input)).read().shape();
    const Fact& fact = m_inference->in(input);
    if (fact.dtype != DType::Resource)
        return fact.shape;
    return fact.contents.empty() ? Shape::unknown() : fact.contents[0].shape;
}

Op shaped(std::string_view name, ShapeFunction shape, void (*run)(Call&, const Shape&))
{
    return {name, always([=](Call& call) { run(call, shape(call)); }), ruleFrom(shape)};
}

ShapeRule ruleFrom(ShapeFunction shape)
{
    return [=](Inference& inference) {
        const Shape result = shape(inference);
        for (int output = 0; output < inference.outputCount(); ++output)
            inference.set(output, result);
    };
}

ShapeRule shapesFromAttr(std::string_view attr)
{
    return [attr](Inference& inference) {
        const auto shapes = inference.node().attr<std::vector<Shape>>(attr);
        for (int output = 0; std::ssize(shapes) == inference.outputCount() && output < std::ssize(shapes); ++output)
            inference.set(output, shapes[output]);
    };
}

void requireRankAtLeast(const Shape& shape, int rank)
{
    require(!shape.hasRank() || shape.rank() >= rank, "expected at least {} {}, but the shape is {}", rank,
            rank == 1 ? "axis" : "axes", shape);
}

void storeInts(Tensor& result, DType dtype, std::span<const int64_t> values, const Shape& shape)
{
    result.reset(dtype, shape);
    GS_ASSERT(result.size() == std::ssize(values));
    dispatch<Indices>(dtype, [&]<class T>() {
        T* element = result.mutableElements<T>();
        for (const int64_t value : values) {
            require(std::in_range<T>(value), "{} does not fit in {}", value, dtype);
            *element++ = static_cast<T>(value);
        }
    });
}

const std::vector<std::string_view>& knownOpNames()
{
    static const std::vector<std::string_view> names = signatureNames();
    return names;
}

std::optional<std::string_view> knownOpName(std::string_view name)
{
    const std::vector<std::string_view>& names = knownOpNames();
    const auto found = std::ranges::lower_bound(names, name);
    return found != names.end() && *found == name ? std::optional(*found) : std::nullopt;
}

int choiceOf(const Node& node, std::string_view attr, std::initializer_list<std::string_view> choices)
{
    const auto value = node.attrOr(attr, std::string(*choices.begin()));
    const auto found = std::ranges::find(choices, value);
    require(found != choices.end(), "the attribute {} is '{}', but must be one of '{}'", attr, value,
            fmt::join(choices, "', '"));
    return static_cast<int>(found - choices.begin());
}

} // namespace gs
