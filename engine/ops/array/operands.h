#pragma once

#include "engine/ops/registry.h"

namespace gs {

/// The elements of an integer tensor, read in place. In a shape rule, any of them, and their number, may be unknown.
class Ints {
public:
    /// The tensor must outlive this. Throws unless it holds integers.
    Ints(const Tensor& tensor)
        : m_data(tensor.bytes())
        , m_dtype(tensor.dtype())
        , m_size(tensor.size())
    {
        require(isInteger(m_dtype), "expected integers, but got {}", m_dtype);
    }
    explicit Ints(const Fact& fact);
    Ints(std::span<const int64_t> values)
        : m_data(values.data())
        , m_size(std::ssize(values))
    {
    }
    Ints(const std::vector<int64_t>& values)
        : Ints(std::span(values))
    {
    }

    int64_t size() const { return m_size; } ///< Or unknownDim.
    bool isKnown() const { return !m_isPartial; }
    bool isKnown(int64_t index) const { return !m_isPartial || (m_data && (*this)[index] != unknownElement); }
    int64_t operator[](int64_t index) const
    {
        if (m_dtype == DType::Int32)
            return static_cast<const int32_t*>(m_data)[index];
        return m_dtype == DType::Int64 ? static_cast<const int64_t*>(m_data)[index] : unusualElement(index);
    }
    /// An element that is a size: unknownDim if it is unknown. Throws if it is negative.
    int64_t dim(int64_t index) const;
    /// Throws unless every element lies in [0, limit).
    void requireBelow(int64_t limit, std::string_view what = "index") const;
    /// "[1,?,3]".
    std::string toString() const;

private:
    int64_t unusualElement(int64_t index) const;

    const void* m_data = nullptr;
    DType m_dtype = DType::Int64;
    bool m_isPartial = false;
    int64_t m_size = unknownDim;
};

/// A node's inputs, in a run or before it, so that one function gives an op's shape to its kernel and its rule.
class Operands {
public:
    Operands(const Call& call)
        : m_call(&call)
    {
    }
    Operands(const Inference& inference)
        : m_inference(&inference)
    {
    }

    int count() const { return m_call ? m_call->inputCount() : m_inference->inputCount(); }
    const Shape& shape(int input) const { return m_call ? m_call->in(input).shape() : m_inference->shape(input); }
    Ints ints(int input) const { return m_call ? Ints(m_call->in(input)) : Ints(m_inference->in(input)); }
    std::optional<int64_t> toInt(int input) const
    {
        return m_call ? m_call->in(input).toInt() : m_inference->toInt(input);
    }
    /// An input that holds one size. Throws if it is negative.
    int64_t dim(int input) const;
    /// An input that holds the shape of a tensor. Throws on a negative size.
    Shape asShape(int input) const;
    /// An input that holds what is known of a shape: -1 is an unknown size or, alone, an unknown rank.
    Shape asPartialShape(int input) const;
    /// The shape of the variable that the input names, by reference or as a resource.
    Shape variableShape(int input) const;

private:
    const Call* m_call = nullptr;
    const Inference* m_inference = nullptr;
};

using ShapeFunction = Shape (*)(const Operands&);

/// An op without attributes: `shape` checks the inputs and gives the output's shape, and `run` computes it.
Op shaped(std::string_view name, ShapeFunction shape, void (*run)(Call&, const Shape&));
/// Every output has the shape that the function gives.
ShapeRule ruleFrom(ShapeFunction shape);
/// For outputs of which nothing can be said.
inline void unknownShapes(Inference&) { }
/// Gives the outputs the shapes that an attribute lists, if it lists one for each.
ShapeRule shapesFromAttr(std::string_view attr);
inline Shape anyVector(const Operands&)
{
    return {unknownDim};
}

/// An op from a class that reads its attributes from a Node, and has either `shape(Operands)` and
/// `run(Call&, Shape)`, as for shaped(), or `infer(Inference&)` and `run(Call&)`. `extra` goes to its constructor.
template <class T>
Op opFrom(std::string_view name, auto... extra)
{
    constexpr bool hasOneShape = requires(const T& op, Call& call)
    {
        op.shape(call);
    };
    const auto kernel = [=](const Node& node) -> Kernel {
        return [op = T(node, extra...)](Call& call) {
            if constexpr (hasOneShape)
                op.run(call, op.shape(call));
            else
                op.run(call);
        };
    };
    const auto rule = [=](Inference& inference) {
        const T op(inference.node(), extra...);
        if constexpr (hasOneShape)
            inference.set(0, op.shape(inference));
        else
            op.infer(inference);
    };
    return {name, kernel, rule};
}

/// The number of elements in axes [first, last) of a known shape.
inline int64_t sizeOfAxes(const Shape& shape, int first, int last = Shape::maxRank)
{
    int64_t size = 1;
    for (int axis = first; axis < std::min(last, shape.rank()); ++axis)
        size *= shape[axis];
    return size;
}

/// Throws unless the shape may have that many axes or more.
void requireRankAtLeast(const Shape& shape, int rank);

/// Makes `result` an int32 or int64 tensor of these values. Throws if one does not fit.
void storeInts(Tensor& result, DType dtype, std::span<const int64_t> values, const Shape& shape);
inline void storeInts(Tensor& result, DType dtype, std::span<const int64_t> values)
{
    storeInts(result, dtype, values, {std::ssize(values)});
}
inline void storeInt(Tensor& result, DType dtype, int64_t value)
{
    storeInts(result, dtype, {&value, 1}, {});
}

/// signatureNames(), sorted once.
const std::vector<std::string_view>& knownOpNames();
/// The same name in lasting storage, if TensorFlow has such an op.
std::optional<std::string_view> knownOpName(std::string_view name);

/// The position of a string attribute's value among those that the op allows.
int choiceOf(const Node& node, std::string_view attr, std::initializer_list<std::string_view> choices);

} // namespace gs
