#pragma once

#include "engine/ops/inference.h"

#include <map>

namespace gs::build {

class Builder;
class Flow;
struct Block;
struct Operation;

/// Inputs whose dtypes do not fit an op. Every other mistake is a plain Error.
struct TypeMismatch : Error {
    using Error::Error;
};

/// An output of an Operation. Good while its Builder lives.
struct Value {
    Operation* op = nullptr;
    int index = 0;

    explicit operator bool() const { return op != nullptr; }
    auto operator<=>(const Value&) const = default;

    const Fact& fact() const;
    DType dtype() const { return fact().dtype; }
    const Shape& shape() const { return fact().shape; }
    /// Null unless every element is known before the run.
    const Tensor* constant() const;
    /// A reference to a variable, as Assign takes.
    bool isReference() const;
    /// "layer/add:0".
    std::string name() const;
};

using Values = std::vector<Value>;

/// A node of a graph that is being built. Only its Builder changes it.
struct Operation {
    Node node; ///< Its name, op, device, attributes and NodeDef.
    Block* block = nullptr;
    int index = 0; ///< Among its graph's operations.
    int line = 0; ///< The source line that made it, or 0.
    Values inputs;
    std::vector<Operation*> controls;
    std::vector<Fact> facts; ///< One for each output.
    Flow* flow = nullptr; ///< The loop, cond or call whose results it gives.
    int generation = 0; ///< How many snapshots had been taken when its NodeDef was made.

    Value output(int position = 0) { return {this, position}; }
    Values outputs();
};

inline const Fact& Value::fact() const
{
    return op->facts[index];
}

/// Where operations are put: the top-level graph, a function, or a v1 branch or loop within one of those.
struct Block {
    enum Kind { Top, Function, Branch, Loop };

    Builder& builder;
    Kind kind = Top;
    Block* parent = nullptr;
    Block* graph = this; ///< The top level or function that holds its nodes.

    // These three are filled in a graph alone.
    std::vector<Operation*> operations; ///< Oldest first. A function's arguments are Placeholders.
    std::unordered_map<std::string_view, Operation*> byName;
    std::unordered_map<std::string, int> namesInUse; ///< In lower case.

    Operation* pivot = nullptr; ///< In a v1 block, what operations without other inputs wait for.
    std::map<Value, Value> captured; ///< From a value outside to the one that stands for it here.
    std::function<Value(Value)> admit; ///< Brings in a value of the parent.
    const Block* forward = nullptr; ///< The block that this one differentiates.
    std::function<Value(Value)> recall; ///< Brings in a value of `forward`.
};

/// An op's input: a value, or a literal that becomes a Const named after the op and its argument, as "add/y".
struct Operand {
    Operand(Value value)
        : value(value)
    {
    }
    /// An adaptable literal takes the dtype that the op's other inputs or its signature ask for.
    Operand(Tensor literal, bool isAdaptable = false)
        : literal(std::move(literal))
        , isAdaptable(isAdaptable)
    {
    }
    Operand(double number);
    Operand(int number);
    Operand(const std::vector<int64_t>& numbers);

    Value value;
    Tensor literal;
    bool isAdaptable = false;
};

using Attrs = std::vector<std::pair<std::string, Attr>>;

} // namespace gs::build
