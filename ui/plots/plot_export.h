#pragma once

#include "ui/plots/plot_data.h"
#include "ui/theme/theme.h"

#include <QSize>

namespace gs {

inline constexpr QSize usualPlotSize(800, 500);

/// Draws a PNG, SVG or PDF, by the name's ending. Needs a QApplication and its thread, but no display.
/// Throws an Error, leaving any old file whole.
void savePlot(const PlotData& data, const QString& path, const Theme& theme = Theme::light(),
              QSize size = usualPlotSize);

/// One of several plots on a page, whose size counts as 1 by 1.
struct Subplot {
    PlotData data;
    QRectF area;
};

void savePlots(const std::vector<Subplot>& plots, const QString& path, const Theme& theme, QSize size);

/// Only draws. What it returns compresses and writes the file, on any thread.
std::function<void()> drawPlot(const PlotData& data, const QString& path, const Theme& theme = Theme::light(),
                               QSize size = usualPlotSize);

} // namespace gs
