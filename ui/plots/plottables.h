#pragma once

#include "ui/plots/plot_data.h"
#include "ui/theme/theme.h"

class QCustomPlot;

namespace gs {

/// More lines than this cannot be told apart, and are left out.
inline constexpr size_t mostDrawnSeries = 64;

/// Replaces what the plot draws, and sets up its axes and legend to suit. A histogram must have been made into bars.
void fillPlot(QCustomPlot& plot, const PlotData& data, const Theme& theme);

} // namespace gs
