#pragma once

#include "engine/run/executor.h"

namespace gs {

enum class StopReason { Start, Step, Breakpoint, NaN, Inf, Error, Interrupted, Finished };

/// As the console spells it: "breakpoint".
std::string_view nameOf(StopReason reason);

/// Where a NaN or an infinity first appears in a node's result.
struct BadElement {
    std::string tensor;
    std::string index; ///< "[0,3]".
    std::string value;
    /// Each input's name and its element at that index, where the op works element by element; else its range.
    std::vector<std::pair<std::string, std::string>> operands;
};

/// Why and where execution is paused. It pauses after a node has run, or before one that fails.
struct Stop {
    StopReason reason = StopReason::Start;
    NodeRef node; ///< Null at the start and the end. A While or a LoopCond where an iteration begins.
    std::string name; ///< The node's path, or the loop's name.
    bool beginsIteration = false;
    std::vector<int64_t> iterations; ///< Outermost first.
    int64_t step = 0;
    int run = 0; ///< Counted from 0, among the runs that one `run N` asked for.
    int runCount = 1;
    int breakpoint = 0;
    std::optional<Error> error;
    std::optional<BadElement> badElement;

    /// One line for people: "Breakpoint 1 after while/add, iteration 3 (step 41)".
    std::string text() const;
};

enum class NodeState {
    Unneeded, ///< The fetches do not depend on it.
    Pending,
    Ran,
    RanEarlier, ///< In an earlier iteration, but not yet or no longer in this one.
    Dead, ///< On a branch that was not taken.
    Failed,
};

struct Observation {
    NodeState status = NodeState::Pending;
    Tensor value; ///< Set if it ran. For a variable or its handle, the variable's value now.
    std::string description; ///< For a list, table or other resource: what it is.
    int64_t step = 0; ///< When it was computed.
    bool isEdited = false; ///< The user set it.
};

struct StackLevel {
    Block::Kind kind;
    NodeRef node; ///< The caller, or a v1 loop's LoopCond.
    std::string name;
    std::string role; ///< Of a branch.
    int64_t iteration = 0; ///< Of a loop.
};

struct LoopState {
    int64_t iteration = 0;
    bool isActive = false; ///< Execution is inside it.
    std::vector<std::pair<TensorRef, Tensor>> variables; ///< As that iteration began.
};

struct VariableState {
    std::string name;
    Tensor value; ///< Has no value if uninitialised.
    bool isEdited = false;
};

/// A change made with `set`. It is part of the timeline, so a replay makes it again.
struct Edit {
    int64_t step = 0;
    std::string name;
    int slot = -1; ///< A tensor's, or else:
    Resources::Id variable = -1;
    Tensor value;
};

/// One point of a run, with every value. Immutable, so any thread may read it while the debugger goes on.
struct Moment {
    ModelPtr model;
    PlanPtr plan; ///< Null before a run has begun.
    State state;
    Stop stop;
    int64_t furthestStep = 0;
    std::vector<Edit> edits; ///< On the whole timeline.

    bool hasRun() const { return plan != nullptr; }
    NodeState status(NodeRef node) const;
    /// Constants, and variables once they are loaded, have values before any run.
    Observation observe(TensorRef tensor) const;
    /// The loops and calls around the stop, outermost first.
    std::vector<StackLevel> stack() const;
    /// For a While, or any node of a v1 loop. Empty until the loop has begun.
    std::optional<LoopState> loopState(NodeRef node) const;
    std::vector<VariableState> variables() const;
    /// The fetches that have a value by now.
    NamedTensors results() const;
    /// Nodes where broadcasting has stretched both operands, which is seldom meant.
    std::vector<std::pair<NodeRef, std::string>> warnings() const;
};

using MomentPtr = std::shared_ptr<const Moment>;

} // namespace gs
