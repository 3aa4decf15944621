#include "engine/debug/timeline.h"

namespace gs {
namespace {

using namespace std::chrono_literals;

/// Going back costs about this much replay, until memory is short.
constexpr auto shortestSaveInterval = 2000us;
/// Saving may take this share of a run's time at most.
constexpr int workPerSave = 12;

Point firstPoint(const Timeline::Setup& setup, Resources resources)
{
    Point point{.state = {.resources = std::move(resources)}};
    point.state.begin(*setup.plan, setup.feeds);
    point.resourcesBeforeRun = std::make_shared<Resources>(point.state.resources);
    return point;
}

} // namespace

void applyEdit(const Edit& edit, State& state)
{
    if (edit.slot >= 0)
        state.values[edit.slot] = edit.value;
    else
        state.resources.edit<Variable>(Resources::handle(edit.variable)).value = edit.value;
}

Timeline::Timeline(Setup setup, Resources resources, size_t budget)
    : m_setup(std::move(setup))
    , m_now(firstPoint(m_setup, std::move(resources)))
    , m_snapshots(m_now, budget)
    , m_saveInterval(shortestSaveInterval)
{
    m_setup.environment.onRead = [this](const auto& file) { m_readFiles.note(file, m_setup.environment.isReplaying); };
}

void Timeline::beginRun(Point& point) const
{
    ++point.run;
    point.state.begin(*m_setup.plan, m_setup.feeds);
    point.resourcesBeforeRun = std::make_shared<Resources>(point.state.resources);
}

void Timeline::applyEdits(Point& point) const
{
    for (const Edit& edit : std::ranges::equal_range(m_edits, point.state.steps, {}, &Edit::step)) {
        applyEdit(edit, point.state);
        if (edit.step == 0)
            point.resourcesBeforeRun = std::make_shared<Resources>(point.state.resources);
    }
}

Point Timeline::restored(int64_t step) const
{
    Point point = m_snapshots.nearest(step);
    applyEdits(point);
    return point;
}

Halt Timeline::runSlice(Point& point, int64_t untilStep, const Watcher& watcher)
{
    State& state = point.state;
    const auto nextEdit = std::ranges::upper_bound(m_edits, state.steps, {}, &Edit::step);
    const int64_t editStep = nextEdit == m_edits.end() ? -1 : nextEdit->step;
    m_setup.environment.isReplaying = state.steps < m_furthest;
    Control control{.untilStep = std::min(untilStep, state.steps + m_sliceSteps),
                    .interrupt = &m_setup.interrupt,
                    .traps = watcher.traps};
    if (editStep > 0)
        control.untilStep = std::min(control.untilStep, editStep);
    if (m_setup.environment.isReplaying)
        control.untilStep = std::min(control.untilStep, m_furthest);
    control.before = [&](int position) { watcher.before(point, position); };
    control.after = [&](int position) {
        if (state.steps == editStep)
            applyEdits(point);
        return watcher.after(point, position);
    };

    const auto noteProgress = [&] {
        m_furthest = std::max(m_furthest, state.steps);
        m_setup.progress.store(state.steps, std::memory_order_relaxed);
    };
    try {
        const Halt halt = execute(*m_setup.plan, state, m_setup.environment, control);
        noteProgress();
        if (state.steps == editStep)
            applyEdits(point);
        return halt;
    } catch (const Error&) {
        noteProgress();
        throw;
    }
}

Halt Timeline::drive(Point& point, int64_t untilStep, const Watcher& watcher)
{
    while (point.state.steps < untilStep) {
        if (point.isFinished)
            return Halt::Finished;
        const int64_t firstStep = point.state.steps;
        const Clock::time_point start = Clock::now();
        const Halt halt = runSlice(point, untilStep, watcher);
        const Clock::duration worked = Clock::now() - start;

        if (worked > shortestSaveInterval)
            m_sliceSteps = std::max<int64_t>(m_sliceSteps / 4, 1);
        else if (worked < shortestSaveInterval / 4 && point.state.steps - firstStep == m_sliceSteps)
            m_sliceSteps *= 2;

        if (halt == Halt::Finished) {
            m_unsaved += worked;
            point.isFinished = point.run + 1 == m_setup.runCount;
            if (!point.isFinished)
                beginRun(point);
            continue;
        }
        if (&point == &m_now) {
            if (m_snapshots.nearest(point.state.steps).state.steps > firstStep)
                m_unsaved = {};
            saveIfDue(worked, m_setup.environment.isReplaying);
        }
        if (halt != Halt::ReachedStep)
            return halt;
        if (m_setup.interrupt && point.state.steps < untilStep)
            return Halt::Interrupted;
    }
    return Halt::ReachedStep;
}

void Timeline::saveIfDue(Clock::duration worked, bool wasReplay)
{
    // Where the user has gone back once they will again, so a replay saves as often as at first.
    m_unsaved += worked;
    if (m_unsaved
        < std::max(wasReplay ? Clock::duration(2 * shortestSaveInterval) : m_saveInterval, workPerSave * m_saveCost))
        return;
    const Clock::time_point start = Clock::now();
    if (m_snapshots.add(m_now))
        m_saveCost = std::min(Clock::now() - start, 2 * m_saveCost + shortestSaveInterval / workPerSave);
    else if (!wasReplay)
        m_saveInterval = 2 * std::max(m_saveInterval, workPerSave * m_saveCost);
    m_unsaved = {};
}

Halt Timeline::forward(int64_t untilStep, const Watcher& watcher)
{
    return drive(m_now, untilStep, watcher);
}

Halt Timeline::seek(int64_t step)
{
    const State& state = m_now.state;
    const bool isPast = state.steps > step
        || (state.steps == step && (m_now.isFinished || state.next != state.last + 1 || state.last < 0));
    if (isPast || m_snapshots.nearest(step).state.steps > state.steps) {
        m_now = restored(step);
        m_unsaved = {};
    }
    return forward(step);
}

void Timeline::replay(int64_t from, int64_t to, const Watcher& watcher)
{
    if (from >= to)
        return;
    Point point = restored(from);
    const bool wasInterrupted =
        drive(point, from, {}) == Halt::Interrupted || drive(point, to, watcher) == Halt::Interrupted;
    require(!wasInterrupted, "the replay was interrupted");
}

void Timeline::edit(Edit edit)
{
    const int64_t step = edit.step = m_now.state.steps;
    std::erase_if(m_edits, [&](const Edit& other) { return other.step > step; });
    m_edits.push_back(std::move(edit));
    m_snapshots.dropFrom(step);
    m_furthest = step;
    applyEdits(m_now);
}

} // namespace gs
