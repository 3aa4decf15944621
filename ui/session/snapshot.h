#pragma once

#include "engine/debug/debugger.h"
#include "ui/session/run_setup.h"

namespace gs {

/// All that the window knows of the debugger, as it was after a command. Immutable.
struct Snapshot {
    MomentPtr moment; ///< Null while nothing is open.
    MomentPtr previous; ///< Before the last move, to tell what that changed.
    RunOptions options;
    std::shared_ptr<const RunSetup> setup = std::make_shared<RunSetup>(); ///< A new one only if the options changed.
    std::vector<Breakpoint> breakpoints;
    std::vector<std::string> ignored;
    std::vector<std::string> watches;
    std::vector<std::pair<NodeRef, std::string>> warnings;

    bool hasRun() const { return moment && moment->hasRun(); }
    bool isPaused() const { return hasRun() && moment->stop.reason != StopReason::Finished; }
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

} // namespace gs
