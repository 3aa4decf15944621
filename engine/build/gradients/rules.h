#pragma once

#include "engine/build/gradients/terms.h"

namespace gs::build {

/// One use of a gradient rule: from the gradients of an operation's outputs, it makes those of its inputs.
class Grad {
public:
    Grad(Operation& forward, Values incoming, std::vector<bool> wanted, std::string source);

    const Node& node() const { return m_forward.node; }
    int inputCount() const { return static_cast<int>(m_forward.inputs.size()); }
    Value x(int input = 0) const { return m_forward.inputs[input]; }
    Value y(int output = 0) const { return m_forward.output(output); }
    bool has(int output) const { return bool(m_incoming[output]); }
    /// Zeros if nothing depends on that output.
    Value dy(int output = 0) const;
    /// One for each output.
    std::vector<Operand> allDy() const;
    /// The inputs, with `value` in the place of one.
    std::vector<Operand> inputsWith(int input, Value value) const;
    /// The op's type, with "Grad" after it.
    std::string gradOp() const { return fmt::format("{}Grad", node().op); }
    /// Tells apart the TensorArrays of different gradient computations.
    const std::string& source() const { return m_source; }

    /// Another op, with those of this one's attributes that it declares too, dtypes aside.
    Value sibling(std::string_view op, std::vector<Operand> inputs, Attrs attrs = {}) const;

    bool wants(int input) const { return m_wanted[input]; }
    void set(int input, Value gradient) { m_results[input] = gradient; }
    /// Gives consecutive inputs the outputs of an operation.
    void setFrom(Value outputs, int count, int firstInput = 0);
    const Values& results() const { return m_results; }

private:
    Operation& m_forward;
    mutable Values m_incoming;
    std::vector<bool> m_wanted;
    std::string m_source;
    Values m_results;
};

using In = const Grad&;
/// The gradient of one input.
using Partial = Value (*)(In);

class Rules {
public:
    using Rule = std::function<void(Grad&)>;
    using Names = std::initializer_list<std::string_view>;

    void add(Names ops, const Rule& rule);
    /// With a partial for each of the first inputs, or null for one that has no gradient.
    void each(Names ops, std::vector<Partial> partials);
    /// The same for an op that broadcasts: each partial has the output's shape, and is summed down to its input's.
    void broadcasting(Names ops, std::vector<Partial> partials);
    /// Ops whose outputs count as constants.
    void flat(Names ops) { add(ops, nullptr); }

    const std::map<std::string_view, Rule>& all() const { return m_rules; }

private:
    std::map<std::string_view, Rule> m_rules;
};

const Rules& gradientRules();
std::string ruleNameOf(const Operation& operation);

/// The gradient passes through unchanged.
Value same(In g);

/// How a rule serves complex numbers: not at all, as it stands, or with the gradients conjugated before and after.
enum class ComplexUse { None, Direct, Conjugated };
ComplexUse complexUseOf(std::string_view op);

void addMathRules(Rules& rules);
void addSpecialRules(Rules& rules);
void addComplexRules(Rules& rules);
void addReductionRules(Rules& rules);
void addArrayRules(Rules& rules);
void addLinalgRules(Rules& rules);
void addDecompositionRules(Rules& rules);
void addSparseRules(Rules& rules);
void addNetworkRules(Rules& rules);
void addSequenceRules(Rules& rules);

} // namespace gs::build
