#pragma once

#include "engine/tensor/tensor.h"

namespace gs::script {

/// What one call of plot(), scatter() or bar() drew.
struct Marks {
    std::vector<double> x;
    std::vector<double> y;
    std::string label;
    std::string colour; ///< A name or "#rrggbb"; empty for the next one.
    std::string line; ///< "-", "--", ":" or "-.", or empty for none.
    bool hasDots = false;
    double barWidth = 0; ///< Above 0 for bars.
    double opacity = 1;
};

struct Axes {
    std::array<int, 3> cell{}; ///< The grid's rows and columns, and its own position, counted from 0.
    std::string title;
    std::string xLabel;
    std::string yLabel;
    std::array<bool, 2> isLog{};
    std::array<std::optional<double>, 4> limits; ///< Left, right, bottom and top.
    bool hasLegend = false;
    std::vector<std::pair<double, std::string>> xTicks;
    std::vector<Marks> marks;
    Tensor image; ///< A float64 matrix, or uint8 pixels of shape [height, width, 3].
};

/// A pyplot figure.
struct Figure {
    std::string title;
    std::array<double, 2> inches{};
    std::vector<Axes> axes;
};

} // namespace gs::script
