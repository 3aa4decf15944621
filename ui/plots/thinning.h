#pragma once

#include "ui/plots/plot_data.h"

namespace gs {

/// A series with more points than this is drawn thinned.
inline constexpr size_t mostDrawnPoints = 20'000;

/// Of a series whose x rises: the ends, and of each short stretch the lowest and highest points and a gap if it has
/// one. Stretches are shortest between `left` and `right`, so zooming in there brings back every point.
Series thinned(const Series& series, double left, double right);

} // namespace gs
