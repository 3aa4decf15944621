#pragma once

#include "engine/build/builder.h"
#include "engine/debug/given_run.h"
#include "engine/io/npy.h"
#include "engine/script/figure.h"

#include <atomic>

namespace gs::script {

struct Script {
    std::string file; ///< Its path, or a name for text that has not been saved.
    std::string source;
    int generation = 0; ///< TensorFlow 1 or 2; 0 leaves it to the names that the script uses.
};

/// The default graph, a tf.Graph or a traced function, as it was at one moment.
struct ScriptGraph {
    int id = 0; ///< The same for later moments of the graph.
    std::string title;
    build::SnapshotPtr snapshot;
};

struct RunResult {
    NamedTensors fetched;
    Resources resources;
};

/// Where a script's output goes. It is called on the script's thread, and write() on any that runs its graphs.
class Host {
public:
    virtual ~Host() = default;

    /// Otherwise the script keeps the process's own streams, and its graphs are not reported.
    virtual bool isWindow() const { return false; }
    virtual void write(std::string_view /*text*/) { }
    virtual void showGraph(ScriptGraph /*graph*/) { }
    /// Offers a Session.run or a function's call. With no result the script runs it itself. Throws if a node fails.
    virtual std::optional<RunResult> debug(const ScriptGraph& /*graph*/, const GivenRun& /*run*/) { return {}; }
    virtual void showFigure(Figure figure) = 0;
    virtual void saveFigure(Figure figure, const std::string& path) = 0;

    /// Makes the script end soon. Safe from any thread, and never blocks.
    void stop();
    const std::atomic<bool>& isStopped() const { return m_isStopped; }

private:
    std::atomic<bool> m_isStopped = false;
};

/// That of a script which has been stopped, as after Ctrl+C.
inline constexpr int stoppedStatus = 130;

struct Outcome {
    int status = 0; ///< What Python would exit with.
    std::string error; ///< An uncaught exception's last line. Its traceback has been written.
    int line = 0; ///< Where in the script it was raised, or 0.
};

/// Runs a script to its end, with nothing left over from the one before. Python is started by the first call.
/// One script runs at a time, and a Host serves only one.
Outcome runScript(const Script& script, const std::shared_ptr<Host>& host);

/// Every dotted name of the stand-ins, such as "tf.nn.relu". Runs no script, but must not overlap with one.
std::vector<std::string> completionNames();

} // namespace gs::script
