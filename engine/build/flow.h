#pragma once

#include "engine/build/capturing.h"
#include "engine/build/control_flow.h"
#include "engine/build/effects.h"
#include "engine/build/library.h"

namespace gs::build {

/// A cond, a loop or a call, in either form. It stays open to more results, which a gradient asks for.
///
/// Each arm has an argument for each of `inputs`, and a result for each of `outputs`. A loop's arms are its condition
/// and its body, and its inputs and outputs correspond.
class Flow {
public:
    /// In the current block, named after the current name scope. `selector` is an If's predicate or a Case's index.
    static Flow& open(Builder& builder, Form form, Role role, int armCount, Value selector = {});

    Flow(Builder& builder, Form form, Role role);
    virtual ~Flow() = default;

    /// Gives the position of a new variable of a loop, which `fact` describes in every iteration.
    virtual size_t addVariable(Value initial, const Fact& fact) = 0;
    virtual void setCondition(Value condition) = 0;
    void setResult(size_t arm, size_t position, Value result);
    /// Makes outputs for the results that have none yet.
    virtual void finish() = 0;
    /// Before it is widened, adds what an imported flow may have lost to pruning.
    virtual void restore() { }
    /// After finish(), brings the graph up to date with what was added.
    virtual void seal() { }

    bool isLoop() const { return role == Role::While; }
    bool isInvariant(size_t position) const;

    static constexpr size_t conditionArm = 0;
    static constexpr size_t bodyArm = 1;

    Builder& builder;
    const Form form;
    const Role role;
    Block& parent;
    const std::string scope; ///< With a trailing slash.
    Value selector;
    Values inputs;
    Values outputs; ///< Null for a value that a v1 loop only reads.
    std::vector<Arm> arms;
    std::map<Value, Value> exposed; ///< From a value inside to the output that carries it out.
    Value iterations; ///< The output that counts them, once something has asked.
};

std::unique_ptr<Flow> makeFrameCond(Builder& builder, Value predicate);
std::unique_ptr<Flow> makeFrameLoop(Builder& builder);

/// The nodes of a v1 loop that was built elsewhere.
struct LoopNodes {
    struct Variable {
        Operation* merge;
        Operation* choice; ///< Its Switch.
        Operation* exit; ///< May be null.
    };
    Value condition; ///< The LoopCond.
    std::vector<Variable> variables;
    std::vector<Operation*> constants; ///< Enters.
};

/// The same for a cond.
struct CondNodes {
    Value selector;
    std::vector<Operation*> merges;
    std::array<std::vector<Operation*>, 2> switches; ///< For each arm.
};

std::unique_ptr<Flow> adoptFrames(Builder& builder, const LoopNodes& nodes);
std::unique_ptr<Flow> adoptFrames(Builder& builder, const CondNodes& nodes);

/// With `caller`, the flow takes that operation over, and its arms are left to be filled in.
std::unique_ptr<Flow> makeFunctionalFlow(Builder& builder, Role role, int armCount, Operation* caller = nullptr);

/// A Placeholder in a function.
Value addArgument(Block& function, const Fact& fact, std::string_view name);

/// The flow of a While, If, Case or call. One that came from elsewhere gets its own copies of its functions.
Flow& flowOf(Operation& caller);

} // namespace gs::build
