// Setting up runs, and moving through them. debugger_queries.cpp has what is asked of a paused run.

#include "engine/debug/debugger.h"

#include "engine/debug/tripwires.h"

namespace gs {
namespace {

constexpr int64_t noLimit = std::numeric_limits<int64_t>::max();

void explainHit(Stop& stop, const Breakpoint& hit, const Timeline& timeline)
{
    stop.breakpoint = hit.id;
    stop.reason = hit.id > 0 ? StopReason::Breakpoint : StopReason::Step;
    if (hit.kind != Breakpoint::Kind::NaN && hit.kind != Breakpoint::Kind::Inf)
        return;
    const bool isNaN = hit.kind == Breakpoint::Kind::NaN;
    stop.reason = isNaN ? StopReason::NaN : StopReason::Inf;
    stop.badElement = describeSpecial(*timeline.plan(), timeline.now().state, isNaN ? Special::NaN : Special::Inf);
}

/// The given request's fetches come first, and only they must have values.
Request extended(Request given, Request asked)
{
    for (auto& [tensor, value] : asked.feeds)
        given.feeds[tensor] = std::move(value);
    for (const Fetch& fetch : asked.fetches) {
        if (std::ranges::count(given.fetches, fetch.tensor, &Fetch::tensor) == 0)
            given.fetches.push_back({fetch.name, fetch.tensor, true});
    }
    std::ranges::copy(asked.targets, std::back_inserter(given.targets));
    return given;
}

} // namespace

Debugger::Debugger(ModelPtr model, RunOptions options, PrintSink onPrint, size_t budget)
    : m_model(std::move(model))
    , m_options(std::move(options))
    , m_onPrint(std::move(onPrint))
    , m_budget(budget)
{
}

Debugger::~Debugger() = default;

void Debugger::setOptions(RunOptions options)
{
    if (options == m_options)
        return;
    end();
    if (options.inits != m_options.inits || options.seed != m_options.seed)
        m_resources.reset();
    m_options = std::move(options);
}

void Debugger::give(GivenRun run)
{
    end();
    m_given = std::move(run);
    m_resources = m_given->resources;
}

void Debugger::load()
{
    if (!m_resources && m_given)
        m_resources = m_given->resources;
    if (!m_resources)
        m_resources =
            openedResources(*m_model, m_options.inits, environmentFor(*m_model, m_options, m_onPrint), &m_interrupt);
}

void Debugger::reset()
{
    end();
    m_resources.reset();
    load();
}

void Debugger::end()
{
    if (m_timeline) {
        const Point& now = m_timeline->now();
        m_resources = now.isFinished ? now.state.resources : *now.resourcesBeforeRun;
    }
    m_timeline.reset();
    m_stop = {};
    forgetReplays();
}

Stop Debugger::start(int count)
{
    require(count >= 1, "the number of runs must be 1 or more, not {}", count);
    Request request = resolveRequest(*m_model, m_options);
    if (m_given)
        request = extended(m_given->request, std::move(request));
    PlanPtr plan =
        m_given ? m_given->compile(m_model->graph(), request) : compilePlan(m_model->graph(), request, Values::Keep);
    Environment environment = m_given ? m_given->environment : environmentFor(*m_model, m_options, m_onPrint);
    load();
    end();
    m_timeline = std::make_unique<Timeline>(Timeline::Setup{std::move(plan), std::move(request.feeds),
                                                            std::move(environment), count, m_interrupt, m_progress},
                                            *m_resources, m_budget);
    return stopHere(StopReason::Start);
}

Timeline& Debugger::timeline()
{
    if (!m_timeline)
        start();
    return *m_timeline;
}

Stop Debugger::stopHere(StopReason reason)
{
    const Plan& plan = *m_timeline->plan();
    const Point& now = m_timeline->now();
    const int position = reason == StopReason::Error ? now.state.next : now.state.last;
    if (position < 0 && reason == StopReason::Step)
        reason = StopReason::Start;
    m_stop = {.reason = reason, .step = now.state.steps, .run = now.run, .runCount = m_timeline->runCount()};
    if (position >= 0 && reason != StopReason::Finished) {
        const Step& step = plan.steps[position];
        m_stop.node = step.node;
        m_stop.beginsIteration = step.action == Action::Iterate;
        m_stop.name = m_stop.beginsIteration ? plan.blocks[step.block].name() : step.node.path();
        m_stop.iterations = now.state.iterationsAt(plan, position);
    }
    return m_stop;
}

Stop Debugger::stopAfter(const std::function<Halt()>& move)
{
    try {
        const Halt halt = move();
        if (halt == Halt::Interrupted)
            clearInterrupt();
        return stopHere(halt == Halt::Finished          ? StopReason::Finished
                            : halt == Halt::Interrupted ? StopReason::Interrupted
                                                        : StopReason::Step);
    } catch (const Error& error) {
        stopHere(StopReason::Error);
        m_stop.error = error;
        return m_stop;
    }
}

std::vector<const Breakpoint*> Debugger::armedBreakpoints(const Breakpoint* extra) const
{
    std::vector<const Breakpoint*> result;
    for (const Breakpoint& breakpoint : m_breakpoints) {
        if (breakpoint.isEnabled)
            result.push_back(&breakpoint);
    }
    if (extra)
        result.push_back(extra);
    return result;
}

Stop Debugger::advance(int64_t untilStep, const Goal& goal, const Breakpoint* extra)
{
    const Plan& plan = *timeline().plan();
    Tripwires tripwires(plan, armedBreakpoints(extra), m_ignored);
    std::vector<uint8_t> isGoal(plan.steps.size());
    const Breakpoint* hit = nullptr;
    Watcher watcher = tripwires.watcher([&](const Point& point, int position) {
        hit = tripwires.tripped(point.state, position);
        return hit || isGoal[position];
    });
    for (int position = 0; goal && position < std::ssize(plan.steps); ++position) {
        isGoal[position] = plan.steps[position].isCounted && goal(plan.steps[position], position);
        watcher.traps[position] |= isGoal[position] ? Control::After : 0;
    }

    stopAfter([&] { return m_timeline->forward(untilStep, watcher); });
    if (hit) {
        explainHit(m_stop, *hit, *m_timeline);
        if (hit != extra)
            ++breakpoint(hit->id).hits;
    }
    return m_stop;
}

Stop Debugger::run(int count)
{
    start(count);
    return resume();
}

Stop Debugger::resume()
{
    return advance(noLimit);
}

Stop Debugger::step(int64_t count)
{
    const int64_t now = timeline().now().state.steps;
    return count == 0 ? m_stop : advance(now + std::min(count, noLimit - now));
}

const Block& Debugger::currentBlock()
{
    const Plan& plan = *timeline().plan();
    const State& state = m_timeline->now().state;
    const int position = m_stop.reason == StopReason::Error ? state.next : state.last;
    return plan.blocks[position < 0 ? 0 : plan.steps[position].block];
}

Stop Debugger::next()
{
    const int depth = currentBlock().depth;
    return advance(noLimit,
                   [&](const Step& step, int) { return m_timeline->plan()->blocks[step.block].depth <= depth; });
}

Stop Debugger::finish()
{
    const Block& block = currentBlock();
    return advance(noLimit, [&](const Step&, int position) { return position < block.begin || position >= block.end; });
}

Stop Debugger::iterate()
{
    const int index = currentBlock().loop;
    if (index == 0)
        throw Error("execution is not inside a loop", "Stop in one first, with `break NODE` and `run`.");
    const Block& loop = m_timeline->plan()->blocks[index];
    const int here = m_timeline->now().state.last;
    return advance(noLimit, [&](const Step&, int position) {
        return position == here || position < loop.begin || position >= loop.end;
    });
}

Stop Debugger::until(std::string_view breakpoint)
{
    const Breakpoint once = parseBreakpoint(m_model->graph(), breakpoint);
    if (m_stop.reason == StopReason::Finished)
        start();
    return advance(noLimit, {}, &once);
}

Stop Debugger::goTo(int64_t step)
{
    timeline();
    return stopAfter([&] { return m_timeline->seek(std::max<int64_t>(step, 0)); });
}

Stop Debugger::back(int64_t count)
{
    // A failed node has taken no step, so the first one back only leaves it.
    const int64_t now = timeline().now().state.steps + (m_stop.reason == StopReason::Error ? 1 : 0);
    return count == 0 ? m_stop : goTo(now - count);
}

Stop Debugger::reverseResume()
{
    const bool isPastLastStep = m_stop.reason == StopReason::Finished || m_stop.reason == StopReason::Error;
    int64_t to = timeline().now().state.steps - (isPastLastStep ? 0 : 1);
    const std::vector<const Breakpoint*> breakpoints = armedBreakpoints(nullptr);
    Tripwires tripwires(*m_timeline->plan(), breakpoints, m_ignored);
    const Breakpoint* hit = nullptr;
    int64_t hitStep = 0;
    const Watcher watcher = tripwires.watcher([&](const Point& point, int position) {
        if (const Breakpoint* tripped = tripwires.tripped(point.state, position)) {
            hit = tripped;
            hitStep = point.state.steps;
        }
        return false;
    });
    while (!hit && to > 0 && !breakpoints.empty()) {
        const int64_t from = m_timeline->snapshots().nearest(to - 1).state.steps;
        m_timeline->replay(from, to, watcher);
        to = from;
    }
    if (goTo(hitStep).reason == StopReason::Step && hit)
        explainHit(m_stop, *hit, *m_timeline);
    return m_stop;
}

MomentPtr Debugger::moment() const
{
    if (!m_timeline)
        return std::make_shared<Moment>(
            Moment{.model = m_model, .state = {.resources = m_resources.value_or(Resources{})}});
    return std::make_shared<Moment>(m_model, m_timeline->plan(), m_timeline->now().state, m_stop,
                                    m_timeline->furthestStep(), m_timeline->edits());
}

size_t Debugger::savedBytes() const
{
    return m_timeline ? m_timeline->snapshots().bytes() : 0;
}

} // namespace gs
