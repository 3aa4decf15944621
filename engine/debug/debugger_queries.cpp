// Changing values, and the questions that a replay answers.

#include "engine/analysis/purposes.h"
#include "engine/debug/debugger.h"
#include "engine/debug/origin.h"
#include "engine/debug/tripwires.h"
#include "engine/debug/wording.h"
#include "engine/graph/names.h"
#include "engine/tensor/slicing.h"

namespace gs {
namespace {

constexpr size_t cachedHistories = 16;

[[noreturn]] void failWithoutRun()
{
    throw Error("nothing has run yet", "Use `run` or `step` first.");
}

int slotOrFail(const Plan& plan, TensorRef tensor)
{
    const int slot = plan.slotOf(tensor);
    if (slot < 0)
        throw Error("the fetches do not depend on it, so this run does not compute it",
                    "Add it, or its loop's result, to the fetches.", tensor.node.path());
    return slot;
}

void record(History& history, const Plan& plan, const Point& point, int position, Tensor value, size_t budget)
{
    if (!history.slice.empty() && value.hasValue())
        value = subscript(value, history.slice);
    const std::vector<int64_t> iterations =
        position < 0 ? std::vector<int64_t>{} : point.state.iterationsAt(plan, position);
    history.loopDepth = static_cast<int>(iterations.size());
    history.flatIterations.insert(history.flatIterations.end(), iterations.begin(), iterations.end());
    history.steps.push_back(point.state.steps);
    history.runs.push_back(point.run);

    Statistics statistics{.nans = 1};
    if (isNumeric(value.dtype()) && !isComplex(value.dtype()) && value.size() == 1) {
        const double number = value.toDouble();
        statistics = {.min = number, .max = number, .mean = number};
    } else if (isNumeric(value.dtype())) {
        statistics = statisticsOf(value);
    }
    const auto unlessNaN = [&](double number) { return statistics.nans > 0 ? std::nan("") : number; };
    history.means.push_back(unlessNaN(statistics.mean));
    history.minima.push_back(unlessNaN(statistics.min));
    history.maxima.push_back(unlessNaN(statistics.max));

    // A slice may be a window on a much larger buffer, which is not worth keeping.
    if (!history.slice.empty() && value.hasValue())
        value.mutableBytes();
    const size_t bytes = sizeof(Tensor) + (value.buffer() ? value.byteSize() : 0);
    if (history.values.size() + 1 == history.size() && history.valueBytes + bytes <= budget) {
        history.valueBytes += bytes;
        history.values.push_back(std::move(value));
    }
}

/// Adds a step to a list of marks unless it would lie on top of the last one.
void mark(std::vector<int64_t>& marks, int64_t step, int64_t spacing)
{
    if (marks.empty() || step - marks.back() >= spacing)
        marks.push_back(step);
}

Tensor editedValue(const Tensor& current, const std::string& slice, std::string_view text, FeedTarget target,
                   const std::filesystem::path& folder)
{
    const bool hasShape = current.hasValue();
    if (!slice.empty() || (hasShape && isMadeUp(text)))
        target.shape = slice.empty() ? current.shape() : subscript(current, slice).shape();
    const Tensor given =
        readFeed(text, {target.name, target.dtype, isMadeUp(text) ? target.shape : Shape::unknown()}, folder);
    if (hasShape && given.shape().isScalar())
        return withSubscript(current, slice.empty() ? "..." : slice, given);
    return slice.empty() ? fitFeed(given, target) : withSubscript(current, slice, fitFeed(given, target));
}

} // namespace

std::pair<TensorRef, std::string> findSlice(const Graph& graph, std::string_view text)
{
    text = trimmed(text);
    if (text.starts_with('"')) {
        const std::string name = takeWord(text);
        require(text.empty() || (text.starts_with('[') && text.ends_with(']')), "{} is not a slice such as [0, 2:5]",
                text);
        return {findTensor(graph, name), std::string(text.empty() ? text : text.substr(1, text.size() - 2))};
    }
    const size_t bracket = text.rfind('[');
    const bool isName = graph.body().find(text) >= 0;
    const bool isUnclosed = bracket != std::string_view::npos && text.find(']', bracket) == std::string_view::npos;
    if (!isName && isUnclosed)
        throw Error(fmt::format("the bracket in {} is not closed", text), "Write NAME, or NAME[0, 2:5].");
    if (!text.ends_with(']') || bracket == std::string_view::npos || isName)
        return {findTensor(graph, text), ""};
    return {findTensor(graph, trimmed(text.substr(0, bracket))),
            std::string(text.substr(bracket + 1, text.size() - bracket - 2))};
}

void Debugger::forgetMarks()
{
    m_marks = {};
    m_markedSteps = 0;
}

void Debugger::forgetReplays()
{
    m_histories.clear();
    forgetMarks();
}

void Debugger::set(std::string_view name, std::string_view value)
{
    load();
    const auto [tensor, slice] = findSlice(m_model->graph(), name);
    const MomentPtr now = moment();
    const Observation current = now->observe(tensor);
    const bool hasRun = current.status == NodeState::Ran || current.status == NodeState::RanEarlier;

    Edit edit{.name = tensor.path(), .slot = hasRun ? now->plan->slotOf(tensor) : -1};
    const auto& names = now->state.resources.names();
    if (hasRun && isHandle(now->state.values[edit.slot]))
        edit.variable = *now->state.values[std::exchange(edit.slot, -1)].elements<Resources::Id>();
    else if (!hasRun && isVariableOp(*tensor.node) && names.contains(resourceName(*tensor.node)))
        edit.variable = names.at(resourceName(*tensor.node));
    if ((edit.slot < 0 && edit.variable < 0) || !current.value.hasValue())
        throw Error("it has no value to replace at this point", "Stop after it has run, with `until NODE`, or feed it.",
                    tensor.node.path());
    const DType dtype = current.value.dtype();
    require(isNumeric(dtype) || dtype == DType::String, "{} is a {}, which cannot be set", edit.name,
            current.description);
    const Shape shape = edit.slot < 0 ? current.value.shape() : m_model->shapes().shape(tensor);
    edit.value = editedValue(current.value, slice, trimmed(value), {edit.name, dtype, shape}, m_options.folder);

    if (!m_timeline) {
        m_resources->edit<Variable>(Resources::handle(edit.variable)).value = edit.value;
        return;
    }
    // A replay makes the change right after a step, so it must be made there now, too.
    const bool wasFinished = m_stop.reason == StopReason::Finished;
    const Stop before = m_stop;
    require(goTo(now->state.steps).reason != StopReason::Interrupted, "the change was interrupted");
    m_timeline->edit(std::move(edit));
    forgetReplays();
    if (wasFinished)
        resume();
    else if (before.reason == StopReason::Breakpoint)
        m_stop = before;
}

HistoryPtr Debugger::history(std::string_view name)
{
    const auto [tensor, slice] = findSlice(m_model->graph(), name);
    if (!m_timeline)
        failWithoutRun();
    const Plan& plan = *m_timeline->plan();
    const int slot = slotOrFail(plan, tensor);

    auto history = std::make_shared<History>(History{.tensor = tensor, .slice = slice});
    const auto cached = std::ranges::find_if(m_histories, [&](const auto& known) {
        return known->tensor == history->tensor && known->slice == history->slice;
    });
    if (cached != m_histories.end()) {
        // Whoever holds the earlier answer may be reading it on another thread.
        const bool mustCopy = cached->use_count() > 1 && (*cached)->coveredSteps < m_timeline->furthestStep();
        history = mustCopy ? std::make_shared<History>(**cached) : *cached;
        m_histories.erase(cached);
    }

    const size_t budget = m_budget / 2;
    const int position =
        plan.feedSlots.contains(tensor) && !tensor.node->op.starts_with("Placeholder") ? -1 : plan.stepOf(tensor.node);
    if (position < 0 && history->size() == 0) {
        record(*history, plan, m_timeline->snapshots().nearest(0), position, m_timeline->now().state.values[slot],
               budget);
    } else if (position >= 0 && history->coveredSteps < m_timeline->furthestStep()) {
        const Step& step = plan.steps[position];
        Watcher watcher{.traps = std::vector<uint8_t>(plan.steps.size())};
        watcher.traps[position] = Control::After;
        watcher.after = [&](const Point& point, int) {
            if (step.action != Action::Switch || !point.state.flags[step.flag + 1 + history->tensor.output])
                record(*history, plan, point, position, point.state.valueAt(slot), budget);
            return false;
        };
        m_timeline->replay(history->coveredSteps, m_timeline->furthestStep(), watcher);
        history->coveredSteps = m_timeline->furthestStep();
    }

    size_t bytes = history->valueBytes;
    for (const auto& other : m_histories)
        bytes += other->valueBytes;
    for (; !m_histories.empty() && (bytes > budget || m_histories.size() >= cachedHistories);
         m_histories.erase(m_histories.begin()))
        bytes -= m_histories.front()->valueBytes;
    return m_histories.emplace_back(std::move(history));
}

std::vector<OriginLink> Debugger::origin(TensorRef tensor)
{
    if (!m_timeline)
        failWithoutRun();
    const Plan& plan = *m_timeline->plan();
    const int slot = slotOrFail(plan, tensor);
    const MomentPtr now = moment();
    const Tensor value = now->observe(tensor).value;
    if (!holdsSpecial(now->state, value, Special::NaN) && !holdsSpecial(now->state, value, Special::Inf))
        throw Error("it holds no NaN or Inf at this point", "`until nan` runs to the first one.", tensor.node.path());
    std::vector<OriginLink> chain =
        traceOrigin(*m_timeline, slot, plan.feedSlots.contains(tensor) ? -1 : plan.stepOf(tensor.node));
    return chain.empty()
        ? std::vector<OriginLink>{{.node = tensor.node, .holdsNaN = holdsSpecial(now->state, value, Special::NaN)}}
        : chain;
}

TimelineMarks Debugger::marks()
{
    if (!m_timeline)
        return {};
    constexpr int64_t mostMarks = 2000;
    const Plan& plan = *m_timeline->plan();
    const int64_t spacing = m_timeline->furthestStep() / mostMarks + 1;
    TimelineMarks marks;
    for (const auto list :
         {&TimelineMarks::runs, &TimelineMarks::iterations, &TimelineMarks::breakpoints, &TimelineMarks::nans}) {
        for (const int64_t step : m_marks.*list)
            mark(marks.*list, step, spacing);
    }

    const Breakpoint anyNaN{.kind = Breakpoint::Kind::NaN};
    Tripwires tripwires(plan, armedBreakpoints(&anyNaN), m_ignored);
    Watcher watcher = tripwires.watcher([&](const Point& point, int position) {
        const State& state = point.state;
        if (const Breakpoint* hit = tripwires.tripped(state, position))
            mark(hit->kind == Breakpoint::Kind::NaN ? marks.nans : marks.breakpoints, state.steps, spacing);
        const Step& step = plan.steps[position];
        if (step.action == Action::Iterate && plan.blocks[plan.blocks[step.block].parent].loop == 0)
            mark(marks.iterations, state.steps, spacing);
        if (point.run > 0 && state.steps == state.stepsBeforeRun + 1)
            mark(marks.runs, state.steps, spacing);
        return false;
    });
    for (const Block& block : plan.blocks) {
        if (block.kind == Block::Kind::Loop && plan.blocks[block.parent].loop == 0)
            watcher.traps[block.begin] |= Control::After;
    }
    if (const auto first = std::ranges::find_if(plan.steps, &Step::isCounted); first != plan.steps.end())
        watcher.traps[first - plan.steps.begin()] |= Control::After;
    m_timeline->replay(m_markedSteps, m_timeline->furthestStep(), watcher);
    m_markedSteps = m_timeline->furthestStep();
    return m_marks = std::move(marks);
}

} // namespace gs
