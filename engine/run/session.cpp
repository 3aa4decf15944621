#include "engine/run/session.h"

#include "engine/graph/names.h"

namespace gs {
namespace {

void runForEffect(const Graph& graph, const SetupStep& step, const Environment& environment, Resources& resources,
                  const std::atomic<bool>* interrupt)
{
    Request request{.targets = {findTarget(graph, step.target)}};
    for (const auto& [name, value] : step.feeds)
        request.feeds[findTensor(graph, name)] = value;
    Session session(graph, std::move(request), environment, std::move(resources));
    session.run({.interrupt = interrupt});
    resources = std::move(session.resources());
}

} // namespace

Environment environmentFor(const Model& model, const RunOptions& options, PrintSink onPrint)
{
    return {.seed = options.seed,
            .onPrint = std::move(onPrint),
            .readable = model.file().readable,
            .mayWrite = options.allowWrite};
}

Resources openedResources(const Model& model, std::span<const std::string> inits, const Environment& environment,
                          const std::atomic<bool>* interrupt)
{
    Resources resources;
    for (const SetupStep& step : model.file().setup)
        runForEffect(model.graph(), step, environment, resources, interrupt);
    for (const std::string& init : inits)
        runForEffect(model.graph(), {.target = init}, environment, resources, interrupt);
    return resources;
}

Session::Session(const Graph& graph, Request request, Environment environment, Resources resources)
    : m_request(std::move(request))
    , m_environment(std::move(environment))
    , m_plan(compilePlan(graph, m_request, Values::Release))
    , m_state{.resources = std::move(resources)}
{
}

Session::Session(const Model& model, const RunOptions& options, PrintSink onPrint, const std::atomic<bool>* interrupt)
    : Session(model.graph(), resolveRequest(model, options), environmentFor(model, options, std::move(onPrint)), {})
{
    m_state.resources = openedResources(model, options.inits, m_environment, interrupt);
}

NamedTensors Session::run(const Control& control)
{
    m_state.begin(*m_plan, m_request.feeds);
    require(execute(*m_plan, m_state, m_environment, control) == Halt::Finished, "the run was interrupted");
    return resultsOf(*m_plan, m_state);
}

} // namespace gs
