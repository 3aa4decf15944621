#pragma once

#include "engine/build/builder.h"

namespace gs::build {

enum class Form {
    Frames, ///< TensorFlow 1's Switch, Merge and Enter.
    Functions, ///< If and While.
};

/// Each callback runs once, with the builder inside the new block, and may use any value from outside it.
using BranchMaker = std::function<Values()>;
using BodyMaker = std::function<Values(const Values&)>;

/// The branches must give equally many values, of the same dtypes. Branches that give none get one dummy result,
/// which waits for the stateful operations in them; to wait for others, return an Identity that depends on them.
Values cond(Builder& builder, Form form, Value predicate, const BranchMaker& whenTrue, const BranchMaker& whenFalse,
            std::string_view name = "cond");

/// A Case. An index that is out of range chooses the last branch.
Values switchCase(Builder& builder, Value index, const std::vector<BranchMaker>& branches, std::string_view name);

struct LoopRequest {
    Values initial;
    std::function<Value(const Values&)> condition;
    BodyMaker body;
    std::vector<Shape> invariants; ///< One for each variable. Without them each must keep its first shape.
    Value maximumIterations; ///< Optional.
    std::string_view name = "while";
};

Values whileLoop(Builder& builder, Form form, const LoopRequest& request);

struct Parameter {
    std::string name;
    Fact fact; ///< A variable's handle carries its dtype and shape as `contents`.
};

/// A finished function. Its pointers are good while the Builder that traced it lives.
struct Function {
    std::string name; ///< In the library.
    Block* graph = nullptr; ///< To run it alone, feed `arguments` of Builder::snapshot(*graph).
    Values arguments; ///< Placeholders: the parameters, and then one for each capture.
    Values captures; ///< The values from outside that it uses.
    Values results;
    std::vector<Operation*> effects; ///< What must run, whether or not the results need it.
};

using FunctionPtr = std::shared_ptr<const Function>;

/// Builds a function as tf.function does: results pass through Identity, and stateful operations keep their order.
/// To capture something that is in no graph, such as an eager variable, make a Placeholder or VarHandleOp for it
/// with the context's block set to top(), and use that inside.
FunctionPtr traceFunction(Builder& builder, std::string_view name, const std::vector<Parameter>& parameters,
                          const BodyMaker& body);

/// A PartitionedCall, or a stateful one. Without values for the captures, the function's own are used.
/// The function may come from another Builder.
Operation& call(Builder& builder, const Function& function, Values arguments, std::string_view name = {});

} // namespace gs::build
