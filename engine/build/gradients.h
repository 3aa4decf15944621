#pragma once

#include "engine/build/control_flow.h"

namespace gs::build {

/// Given the name of a rule that is not built in, an operation and the gradients of its outputs, it adds those of its
/// inputs. Any of them may be null. It gives nothing if it does not know the rule either.
using CustomRule = std::function<std::optional<Values>(const std::string& rule, Operation&, const Values& incoming)>;

/// As in TensorFlow, an operation's rule is the one that this attribute names, else its op's.
inline constexpr std::string_view ruleAttribute = "_gradient_op_type";

struct GradientRequest {
    Values ys;
    Values xs; ///< For a variable, its handle.
    Values seeds; ///< The gradient of each of `ys`. A missing or null one means ones.
    Values stops; ///< Treated as constants.
    std::string_view name = "gradients";
    CustomRule custom; ///< Optional.
};

/// Adds the operations that compute the derivative of the sum of `ys` by each of `xs`, through conds, loops and calls.
/// A result is null where no y depends on that x. Throws, naming the node, where an op on the way has no rule.
///
/// A tape records each eager op in a Builder of its own, with Placeholders for what comes from outside, and runs
/// the result with the recorded outputs fed. The new operations can be differentiated in turn.
Values gradients(Builder& builder, const GradientRequest& request);

/// For a tape: widens a call, so that after its own results it gives all that its gradient can need.
/// Run the returned function in its place, and the gradient will not have to run the call again.
FunctionPtr keepIntermediates(Builder& builder, Operation& call);

/// The op types that have a gradient rule, sorted.
std::vector<std::string_view> differentiableOps();

} // namespace gs::build
