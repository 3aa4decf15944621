#pragma once

#include "engine/io/npy.h"
#include "engine/run/plan.h"

#include <atomic>
#include <limits>

namespace gs {

inline bool isHandle(const Tensor& value)
{
    return value.dtype() == DType::Reference || value.dtype() == DType::Resource;
}

/// Everything about a run in progress. A value: a copy is a snapshot, which shares its tensors' buffers.
struct State {
    int next = 0; ///< The position of the step to run.
    int last = -1; ///< That of the counted step that ran last.
    int64_t steps = 0; ///< Counted steps so far, over all the runs made with this state.
    int64_t stepsBeforeRun = 0;
    std::vector<Tensor> values; ///< For each slot.
    std::vector<uint8_t> flags;
    std::vector<int64_t> iterations; ///< For each block.
    std::vector<int64_t> ranAt; ///< For each position, `steps` after it last ran; 0 if it never has.
    Resources resources;

    /// Readies a run. Variables keep their values.
    void begin(const Plan& plan, const std::map<TensorRef, Tensor>& feeds);
    /// A slot's value or, for a variable's handle, the variable's, which may be unset.
    const Tensor& valueAt(int slot) const;
    /// The iteration of each loop around a step, outermost first.
    std::vector<int64_t> iterationsAt(const Plan& plan, int position) const;
};

/// When to hand control back, and which steps to report.
struct Control {
    enum Trap : uint8_t { After = 1, Before = 2 };

    int64_t untilStep = std::numeric_limits<int64_t>::max();
    const std::atomic<bool>* interrupt = nullptr;
    std::span<const uint8_t> traps; ///< For each position, or empty. Dead steps are not reported.
    std::function<void(int position)> before;
    std::function<bool(int position)> after; ///< True halts. Only a counted step may.
};

enum class Halt { Finished, ReachedStep, Trapped, Interrupted };

/// Runs on from state.next. When a node fails, this throws an Error that names it, and state.next stays there.
Halt execute(const Plan& plan, State& state, const Environment& environment, const Control& control = {});

/// The fetches of a finished run. Throws if one is dead.
NamedTensors resultsOf(const Plan& plan, const State& state);

} // namespace gs
