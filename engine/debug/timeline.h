#pragma once

#include "engine/debug/moment.h"
#include "engine/debug/read_files.h"
#include "engine/debug/snapshots.h"
#include "engine/ops/environment.h"

#include <chrono>

namespace gs {

/// Looks at chosen steps as they run. See Control.
struct Watcher {
    std::vector<uint8_t> traps;
    std::function<void(const Point&, int position)> before;
    std::function<bool(const Point&, int position)> after;
};

/// Some runs in a row, as one line of steps that can be travelled both ways.
/// Runs are deterministic, so any step is a saved point and a short replay away.
class Timeline {
public:
    struct Setup {
        PlanPtr plan;
        std::map<TensorRef, Tensor> feeds;
        Environment environment;
        int runCount = 1;
        const std::atomic<bool>& interrupt;
        std::atomic<int64_t>& progress;
    };

    Timeline(Setup setup, Resources resources, size_t budget);

    const PlanPtr& plan() const { return m_setup.plan; }
    int runCount() const { return m_setup.runCount; }
    const Point& now() const { return m_now; }
    int64_t furthestStep() const { return m_furthest; }
    const std::vector<Edit>& edits() const { return m_edits; }
    const Snapshots& snapshots() const { return m_snapshots; }

    /// Moves on. Throws when a node fails.
    Halt forward(int64_t untilStep, const Watcher& watcher = {});
    /// Moves to just after that step, either way.
    Halt seek(int64_t step);
    /// Shows the watcher the steps after `from`, up to `to`, without moving. Throws when interrupted.
    void replay(int64_t from, int64_t to, const Watcher& watcher);
    /// Makes the change at the current step, and drops everything later.
    void edit(Edit edit);

private:
    using Clock = std::chrono::steady_clock;

    Halt drive(Point& point, int64_t untilStep, const Watcher& watcher);
    Halt runSlice(Point& point, int64_t untilStep, const Watcher& watcher);
    void beginRun(Point& point) const;
    void applyEdits(Point& point) const;
    Point restored(int64_t step) const;
    void saveIfDue(Clock::duration worked, bool wasReplay);

    Setup m_setup;
    Point m_now;
    Snapshots m_snapshots;
    std::vector<Edit> m_edits; ///< By step.
    ReadFiles m_readFiles;
    int64_t m_furthest = 0;

    int64_t m_sliceSteps = 1; ///< How many steps to run between looks at the clock.
    Clock::duration m_unsaved{};
    Clock::duration m_saveInterval;
    Clock::duration m_saveCost{};
};

/// Writes an edit's value into a state.
void applyEdit(const Edit& edit, State& state);

} // namespace gs
