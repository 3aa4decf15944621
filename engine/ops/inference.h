#pragma once

#include "engine/graph/node.h"

#include <limits>

namespace gs {

/// Stands for an element of a small integer tensor that is not known before the run.
inline constexpr int64_t unknownElement = std::numeric_limits<int32_t>::min();

/// What is known of a tensor without running the graph.
struct Fact {
    DType dtype = DType::Invalid;
    Shape shape = Shape::unknown();
    /// Known for small tensors that follow from constants and shapes.
    Tensor value;
    /// `value` is an int32 or int64 tensor with some elements unknownElement, as the Shape of [?,28] is.
    bool isPartial = false;
    /// For a resource or a variant: the variable's value, a list's element, or each component of a queue.
    std::vector<Fact> contents;
};

/// One use of a shape rule. Outputs start with their dtype and an unknown shape. A rule that throws leaves them so,
/// and its message is shown on the node. Rules need not compute values: small constants are folded by the kernel.
class Inference {
public:
    Inference(const Node& node, std::span<const Fact* const> inputs, std::span<Fact> outputs)
        : m_node(node)
        , m_inputs(inputs)
        , m_outputs(outputs)
    {
    }

    const Node& node() const { return m_node; }
    int inputCount() const { return static_cast<int>(m_inputs.size()); }
    int outputCount() const { return static_cast<int>(m_outputs.size()); }
    const Fact& in(int input) const { return *m_inputs[input]; }
    Fact& out(int output = 0) const { return m_outputs[output]; }

    const Shape& shape(int input) const { return in(input).shape; }
    /// Null unless every element is known.
    const Tensor* value(int input) const;
    std::optional<int64_t> toInt(int input) const;
    std::optional<std::vector<int64_t>> toInts(int input) const;
    /// The elements of an integer tensor whose size is known, with unknownElement for those that are not.
    std::optional<std::vector<int64_t>> partialInts(int input) const;
    /// An input that holds a shape, as far as it is known. Negative sizes are unknown, and a scalar an unknown rank.
    Shape asShape(int input) const;

    void set(int output, const Shape& shape) const { out(output).shape = shape; }
    /// Gives an int32 or int64 output its shape and elements, of which any may be unknownElement.
    void setInts(int output, std::span<const int64_t> elements, const Shape& shape) const;

private:
    const Node& m_node;
    std::span<const Fact* const> m_inputs;
    std::span<Fact> m_outputs;
};

using ShapeRule = std::function<void(Inference&)>;

/// Every output has the shape of that input.
ShapeRule shapeOfInput(int input = 0);
/// Every output is a scalar.
void scalarShapes(Inference& inference);
/// The output has the first two inputs' shapes, broadcast.
void broadcastShapes(Inference& inference);
/// Each output is the input at its position, with its value and contents.
void forwardFacts(Inference& inference);

} // namespace gs
