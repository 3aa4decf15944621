#pragma once

#include "engine/ops/environment.h"
#include "engine/run/executor.h"

namespace gs {

using PrintSink = std::function<void(std::string_view)>;

/// What a model's kernels may touch under these options.
Environment environmentFor(const Model& model, const RunOptions& options, PrintSink onPrint);

/// A model's variables and tables as opened: its checkpoint restored, its init op run, and then `inits`.
Resources openedResources(const Model& model, std::span<const std::string> inits, const Environment& environment,
                          const std::atomic<bool>* interrupt = nullptr);

/// Runs a request to its end, once or again and again. Variables keep their values from run to run.
class Session {
public:
    Session(const Graph& graph, Request request, Environment environment, Resources resources);
    /// On the model as opened.
    Session(const Model& model, const RunOptions& options, PrintSink onPrint,
            const std::atomic<bool>* interrupt = nullptr);

    /// Throws if a node fails, or on an interrupt.
    NamedTensors run(const Control& control = {});

    const Plan& plan() const { return *m_plan; }
    const State& state() const { return m_state; }
    Request& request() { return m_request; } ///< The values of its feeds may be changed between runs.
    Resources& resources() { return m_state.resources; }

private:
    Request m_request;
    Environment m_environment;
    PlanPtr m_plan;
    State m_state;
};

} // namespace gs
