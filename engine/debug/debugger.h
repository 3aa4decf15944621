#pragma once

#include "engine/debug/breakpoint.h"
#include "engine/debug/given_run.h"
#include "engine/debug/history.h"
#include "engine/debug/moment.h"
#include "engine/run/session.h"

namespace gs {

class Timeline;

/// Runs a model under control, forward and back. One thread uses it, except for interrupt() and progress().
/// A failing node is a Stop; a wrong request, such as an unknown name or an unreadable feed, throws an Error.
class Debugger {
public:
    static constexpr size_t defaultBudget = size_t{512} << 20;

    /// Does no work until it is asked for something. `budget` bounds the bytes of the saved states.
    Debugger(ModelPtr model, RunOptions options, PrintSink onPrint, size_t budget = defaultBudget);
    ~Debugger();

    const ModelPtr& model() const { return m_model; }
    const RunOptions& options() const { return m_options; }
    /// Ends the current run if they differ. Variables are kept, unless the init ops or the seed have changed.
    void setOptions(RunOptions options);
    /// From now on runs are this one, with the options' feeds and fetches on top. Ends the current run.
    void give(GivenRun run);
    const Request* givenRequest() const { return m_given ? &m_given->request : nullptr; }
    /// Restores the checkpoint and runs the init ops if that has not been done, so that moment() has the weights.
    void load();
    /// Back to the opened state.
    void reset();

    /// Begins `count` runs in a row, on a new timeline, and pauses before the first op.
    /// A run that had not finished leaves the variables as they were when it began.
    Stop start(int count = 1);
    /// start(), then resume().
    Stop run(int count = 1);
    /// Gives up the current run.
    void end();

    // These start a run if none has begun.
    Stop resume();
    Stop step(int64_t count = 1);
    Stop next();
    Stop finish();
    Stop iterate();
    /// Resumes with one more breakpoint, for this once: a node's name, "nan" or "inf". Starts anew after a finished
    /// run.
    Stop until(std::string_view breakpoint);
    Stop back(int64_t count = 1);
    Stop reverseResume();
    /// Passes breakpoints by.
    Stop goTo(int64_t step);

    /// Replaces a tensor or a variable, or a slice such as "w[0,2]", with a feed's text. Drops the later timeline.
    void set(std::string_view name, std::string_view value);

    int addBreakpoint(std::string_view text);
    void editBreakpoint(int id, std::string_view text);
    void enableBreakpoint(int id, bool enabled);
    void removeBreakpoint(int id);
    const std::vector<Breakpoint>& breakpoints() const { return m_breakpoints; }
    /// Nodes and scopes where a NaN or an infinity is meant.
    void setIgnored(std::vector<std::string> names);
    const std::vector<std::string>& ignored() const { return m_ignoredNames; }
    /// Tensors, or slices of them, that are shown at every stop.
    void setWatches(std::vector<std::string> names);
    const std::vector<std::string>& watches() const { return m_watches; }

    const Stop& stop() const { return m_stop; }
    MomentPtr moment() const;

    // These replay the run, so they can take as long as it did, and throw when interrupted.
    /// Up to the furthest step reached, for a name such as "while/add:0" or "h[0,3]". Asking again is quick.
    HistoryPtr history(std::string_view name);
    /// The earliest first, with each op once. Throws if the tensor holds neither a NaN nor an infinity.
    std::vector<OriginLink> origin(TensorRef tensor);
    TimelineMarks marks();

    /// Makes the call in progress return soon. Safe from any thread and from a signal handler.
    void interrupt() { m_interrupt = true; }
    /// Forgets an interrupt that came too late to stop anything.
    void clearInterrupt() { m_interrupt = false; }
    /// The step that the call in progress has reached. Safe from any thread.
    int64_t progress() const { return m_progress; }
    size_t savedBytes() const;

private:
    /// Says of a step's position whether a command ends there.
    using Goal = std::function<bool(const Step&, int position)>;

    Stop advance(int64_t untilStep, const Goal& goal = {}, const Breakpoint* extra = nullptr);
    Stop stopAfter(const std::function<Halt()>& move);
    Stop stopHere(StopReason reason);
    Timeline& timeline();
    Breakpoint& breakpoint(int id);
    const Block& currentBlock();
    /// The enabled ones, and `extra` if there is one.
    std::vector<const Breakpoint*> armedBreakpoints(const Breakpoint* extra) const;
    void forgetMarks();
    void forgetReplays();

    ModelPtr m_model;
    RunOptions m_options;
    PrintSink m_onPrint;
    size_t m_budget;
    std::atomic<bool> m_interrupt = false;
    std::atomic<int64_t> m_progress = 0;

    std::optional<GivenRun> m_given;
    std::optional<Resources> m_resources; ///< Between runs.
    std::unique_ptr<Timeline> m_timeline;
    Stop m_stop;

    std::vector<Breakpoint> m_breakpoints;
    int m_lastBreakpoint = 0;
    std::vector<std::string> m_ignoredNames;
    std::vector<NodeRef> m_ignored;
    std::vector<std::string> m_watches;
    std::vector<std::shared_ptr<History>> m_histories; ///< The most recently used last.
    TimelineMarks m_marks;
    int64_t m_markedSteps = 0;
};

/// "name[subscript]" as a tensor and a subscript, which is empty where there is none.
std::pair<TensorRef, std::string> findSlice(const Graph& graph, std::string_view text);

} // namespace gs
