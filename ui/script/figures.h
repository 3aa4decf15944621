#pragma once

#include "engine/script/figure.h"
#include "ui/plots/plot_export.h"

namespace gs {

/// A script's figure as plots of ours.
std::vector<Subplot> subplotsOf(const script::Figure& figure);

/// Needs a QApplication and its thread. Throws an Error.
void saveFigure(const script::Figure& figure, const std::string& path);

} // namespace gs
