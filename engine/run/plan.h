#pragma once

#include "engine/ops/call.h"
#include "engine/run/request.h"

#include <deque>

namespace gs {

enum class Action : uint8_t {
    Compute, ///< Calls the kernel.
    Forward, ///< Copies its input to its output.
    Read, ///< The same, but reads a variable that the input refers to.
    Mark, ///< Does nothing: a fed node, or the end of a call or loop.
    Switch,
    Merge,
    LoopMerge, ///< Takes its Enter in iteration 0 (the last operand says which input that is), and then the other.
    BeginLoop,
    Iterate, ///< An iteration begins.
    RepeatIfLive, ///< Ends a v1 iteration: jumps back if any NextIteration ran.
    LeaveUnless, ///< Jumps out of a While whose condition is false.
    Branch, ///< Jumps to one branch of an If or Case.
    Jump,
    ExpectLive, ///< Fails if dead: a function must not return a dead value.
    End,
};

/// Flags say which values are dead. These two are fixed: the first is never set, and the second never read.
inline constexpr int alwaysLive = 0;
inline constexpr int unusedFlag = 1;

/// One instruction. Most run a node of the user's graph; the rest carry values and control between them.
struct Step {
    Action action = Action::Mark;
    bool isCounted = false; ///< The debugger can stop after it.
    int guards[2] = {alwaysLive, alwaysLive}; ///< It is skipped as dead if either flag is set.
    int flag = unusedFlag; ///< Receives whether it was. A Switch's outputs have the flags after this one.
    int block = 0;
    int target = -1; ///< Where it jumps to. A step that opens a call or While jumps only when dead.
    Wiring wiring;
    std::span<const int> operands; ///< The inputs' flags of a Merge or RepeatIfLive; the targets of a Branch.
    std::span<const int> releases; ///< Slots that nothing reads afterwards.
    Kernel kernel;
    NodeRef node;
};

/// A run of steps that the debugger shows as one level of the stack.
struct Block {
    enum class Kind : uint8_t { Top, Loop, Call, Branch };

    Kind kind = Kind::Top;
    int parent = -1;
    int depth = 0;
    NodeRef node; ///< The caller, or a v1 loop's LoopCond.
    std::string role; ///< Of a branch.
    int begin = 0; ///< A loop's begins with its Iterate step.
    int end = 0;
    int loop = 0; ///< The innermost Loop block that is or holds this one; 0 outside loops.

    /// A caller's path, or a v1 loop's scope.
    std::string name() const;
};

/// A request compiled to one flat program, with every function inlined. A run's whole state is therefore a
/// position and some arrays (see State).
struct Plan {
    struct SiteLayout {
        std::vector<int> steps; ///< For each node; -1 where the request does not need it.
        std::vector<int> firstSlots; ///< Each node's first output.
    };
    struct Result {
        Fetch fetch;
        int slot;
        int flag;
    };

    std::vector<Step> steps;
    std::vector<Block> blocks;
    int slotCount = 0;
    int flagCount = 2;
    std::map<TensorRef, int> feedSlots;
    std::vector<std::pair<int, Tensor>> constants; ///< Slots that are filled before a run.
    std::vector<Result> results;
    std::unordered_map<const Site*, SiteLayout> sites;
    std::deque<std::vector<int>> pool; ///< Backs the steps' lists.

    /// -1 where the request does not need the node.
    int stepOf(NodeRef node) const;
    int slotOf(TensorRef tensor) const;
    /// A lasting copy of a list, for a step to point to.
    std::span<const int> keep(std::span<const int> list);
};

using PlanPtr = std::shared_ptr<const Plan>;

enum class Values {
    Release, ///< Each is freed, or overwritten in place, after its last use.
    Keep, ///< All stay open to inspection.
};

/// A node that cannot run fails only when it is reached. The plan depends on which tensors are fed, not on their
/// values.
PlanPtr compilePlan(const Graph& graph, const Request& request, Values values);

/// The program as text, a step a line.
std::string planListing(const Plan& plan);

} // namespace gs
