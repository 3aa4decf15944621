#pragma once

#include "engine/debug/history.h"
#include "ui/plots/plot_data.h"

namespace gs {

/// What the executions of a history are counted by, and each one's number.
struct TimeAxis {
    QString label; ///< "iteration", "run", or "execution" where those would repeat.
    std::vector<double> positions;
};

TimeAxis timeAxisOf(const History& history);

/// The first `count` executions.
PlotData plotHistory(const History& history, const TimeAxis& axis, size_t count);

} // namespace gs
