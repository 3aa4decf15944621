#pragma once

#include "engine/tensor/histogram.h"

#include <QImage>
#include <QMap>
#include <QString>

namespace gs {

struct History;

inline constexpr int mostHistogramBins = 64;

enum class PlotKind : uint8_t { Line, Scatter, Bar, Histogram, Heatmap };

/// "line", "scatter", "bar", "histogram" and "heatmap", in PlotKind's order.
QStringList plotKindNames();

/// How a script asked for a series to be drawn.
struct SeriesStyle {
    QColor colour; ///< Invalid for the theme's.
    double opacity = 1;
    Qt::PenStyle line = Qt::SolidLine;
    bool hasDots = false;
    double barWidth = 0; ///< Above 0 for bars.
};

/// A NaN in `y` leaves a gap.
struct Series {
    QString name;
    std::vector<double> x;
    std::vector<double> y;
    std::optional<SeriesStyle> style; ///< In place of the plot's kind.
};

/// What a plot shows. Making one reads every element, so do that off the window's thread.
/// A histogram counts each series' `y`, and a heatmap has a row for each series.
struct PlotData {
    PlotKind kind = PlotKind::Line;
    QString title;
    QString xLabel;
    QString yLabel;
    QString note; ///< What was left out or summarised.
    std::vector<Series> series;
    bool isSummary = false; ///< The series are not the values themselves, so no other kind suits them.
    bool logX = false;
    bool logY = false;
    std::optional<bool> hasLegend; ///< Otherwise there is one if it helps.
    std::array<std::optional<double>, 4> limits; ///< Left, right, bottom and top, where they are not the data's.
    QMap<double, QString> xTicks;
    QImage picture; ///< Drawn under the series, a pixel to a unit.

    bool isEmpty() const { return series.empty(); }
    /// Adds the other plot's series to this one.
    void add(PlotData other);
};

void requirePlottable(const QString& name, DType dtype);

// These choose a kind that suits the tensor unless one is given, and throw an Error if it is not numeric.
// Axes of size 1 are ignored, and a matrix gives several series or a heatmap.

PlotData plotAgainstIndex(const QString& name, const Tensor& tensor, std::optional<PlotKind> kind = {});
PlotData plotAgainst(const QString& name, const Tensor& tensor, const QString& xName, const Tensor& x,
                     std::optional<PlotKind> kind = {});
/// A tensor's values over time, where `xLabel` is "iteration" or "run". A few elements get a series each;
/// more are summarised as min, mean and max. With no `x`, the values are numbered from 0.
PlotData plotOverTime(const QString& name, std::span<const Tensor> values, const QString& xLabel,
                      std::vector<double> x = {}, std::optional<PlotKind> kind = {});
/// The first `count` executions, against the iteration in a loop, the run outside one, and the execution where those
/// would repeat.
PlotData plotOfHistory(const QString& name, const History& history, size_t count, std::optional<PlotKind> kind = {});
PlotData plotOfHistogram(const QString& name, const Histogram& histogram);

} // namespace gs
