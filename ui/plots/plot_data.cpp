#include "ui/plots/plot_data.h"

#include "engine/debug/history.h"
#include "engine/tensor/text.h"

namespace gs {
namespace {

constexpr int64_t mostPoints = 2'000'000;
/// As many as there are colours.
constexpr int64_t mostNamedSeries = 8;
constexpr int64_t mostRows = 1000;

std::vector<double> realsOf(const Tensor& tensor)
{
    Tensor reals;
    realsInto(reals, tensor);
    return {reals.values<double>().begin(), reals.values<double>().end()};
}

std::vector<double> counting(size_t count)
{
    std::vector<double> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0.0);
    return numbers;
}

/// The tensor as a matrix whose columns are its last axis of a size above 1.
Tensor asMatrix(const Tensor& tensor)
{
    int64_t columns = 1;
    for (const int64_t size : tensor.shape())
        columns = size > 1 ? size : columns;
    return tensor.reshaped({tensor.size() / columns, columns});
}

/// Keeps each stretch's lowest and highest value, so that no peak is lost.
Series envelopeOf(const QString& name, const Tensor& tensor)
{
    const int64_t stretch = tensor.size() / (mostPoints / 20);
    Series series{name};
    for (int64_t start = 0; start < tensor.size(); start += stretch) {
        const Statistics part = statisticsOf(tensor.window(start, {std::min(stretch, tensor.size() - start)}));
        series.x.insert(series.x.end(), 2, static_cast<double>(start));
        series.y.insert(series.y.end(), {part.min, part.max});
    }
    return series;
}

/// A series for each row, or for each column, of the matrix.
std::vector<Series> seriesOf(const QString& name, const Tensor& matrix, bool byColumn, const std::vector<double>& x)
{
    const std::vector<double> values = realsOf(matrix);
    const int64_t columns = matrix.dim(1);
    std::vector<Series> all(matrix.dim(byColumn ? 1 : 0), Series{name, x, std::vector<double>(x.size())});
    for (int64_t index = 0; index < std::ssize(all); ++index) {
        if (all.size() > 1)
            all[index].name += QString(byColumn ? "[:,%1]" : "[%1]").arg(index);
        for (int64_t point = 0; point < std::ssize(x); ++point)
            all[index].y[point] = values[byColumn ? point * columns + index : index * columns + point];
    }
    return all;
}

/// What the executions are counted by, and each one's number.
std::pair<QString, std::vector<double>> timeAxisOf(const History& history)
{
    std::vector<double> positions(history.size());
    for (size_t i = 0; i < history.size(); ++i)
        positions[i] = history.loopDepth == 0 ? history.runs[i] : static_cast<double>(history.iterations(i).back());
    if (std::ranges::adjacent_find(positions, std::greater_equal{}) != positions.end())
        return {"execution", counting(history.size())};
    return {history.loopDepth == 0 ? "run" : "iteration", std::move(positions)};
}

void sample(PlotData& data)
{
    constexpr size_t mostLoosePoints = 50'000;
    const size_t step = (data.series.front().x.size() + mostLoosePoints - 1) / mostLoosePoints;
    if (step <= 1)
        return;
    for (Series& series : data.series) {
        for (std::vector<double>* numbers : {&series.x, &series.y})
            std::erase_if(*numbers, [&](const double& number) { return (&number - numbers->data()) % step != 0; });
    }
    data.note = QString("One point in %1 is shown").arg(step);
}

PlotData sampledHeatmap(PlotData data, const Tensor& matrix)
{
    constexpr int64_t mostCells = 500'000;
    const int64_t rowStep = (matrix.dim(0) + mostRows - 1) / mostRows;
    const int64_t mostColumns = mostCells / (1 + (matrix.dim(0) - 1) / rowStep);
    const int64_t columnStep = (matrix.dim(1) + mostColumns - 1) / mostColumns;
    for (int64_t row = 0; row < matrix.dim(0); row += rowStep) {
        const std::vector<double> values = realsOf(matrix.row(row));
        Series& series = data.series.emplace_back(Series{QString::number(row)});
        for (int64_t column = 0; column < matrix.dim(1); column += columnStep) {
            series.x.push_back(static_cast<double>(column));
            series.y.push_back(values[column]);
        }
    }
    data.xLabel = "column";
    data.yLabel = "row";
    data.isSummary = rowStep > 1 || columnStep > 1;
    if (data.isSummary)
        data.note = QString("One row in %1 and one column in %2 are shown").arg(rowStep).arg(columnStep);
    return data;
}

} // namespace

void requirePlottable(const QString& name, DType dtype)
{
    if (!isNumeric(dtype))
        throw Error(fmt::format("{} is {}, which cannot be plotted", name.toStdString(), dtype),
                    "Choose a tensor of numbers.");
}

QStringList plotKindNames()
{
    return {"line", "scatter", "bar", "histogram", "heatmap"};
}

void PlotData::add(PlotData other)
{
    if (isEmpty()) {
        *this = std::move(other);
        return;
    }
    std::ranges::move(other.series, std::back_inserter(series));
    title += ", " + other.title;
    yLabel = yLabel == other.yLabel ? yLabel : "value";
    note = note.isEmpty() ? other.note : note;
    isSummary = isSummary || other.isSummary;
}

PlotData plotOfHistogram(const QString& name, const Histogram& histogram)
{
    Series bars{name};
    for (size_t bin = 0; bin < histogram.counts.size(); ++bin) {
        bars.x.push_back(histogram.centre(bin));
        bars.y.push_back(static_cast<double>(histogram.counts[bin]));
    }
    return {.kind = PlotKind::Bar,
            .title = name,
            .xLabel = "value",
            .yLabel = "count",
            .series = {bars},
            .isSummary = true};
}

PlotData plotAgainstIndex(const QString& name, const Tensor& tensor, std::optional<PlotKind> kind)
{
    requirePlottable(name, tensor.dtype());
    if (tensor.size() == 0)
        return {.title = name};
    if (kind == PlotKind::Histogram && tensor.size() > mostPoints)
        return plotOfHistogram(name, histogramOf(tensor, statisticsOf(tensor), mostHistogramBins));

    constexpr int64_t mostBars = 32;
    const Tensor matrix = asMatrix(tensor);
    const bool isWide = std::min(matrix.dim(0), matrix.dim(1)) > mostNamedSeries;
    const PlotKind usual = isWide                                     ? PlotKind::Heatmap
        : tensor.size() == matrix.dim(1) && tensor.size() <= mostBars ? PlotKind::Bar
                                                                      : PlotKind::Line;
    PlotData data{.kind = kind.value_or(usual), .title = name, .xLabel = "index", .yLabel = "value"};
    if (data.kind == PlotKind::Heatmap)
        return sampledHeatmap(std::move(data), matrix);
    if (tensor.size() > mostPoints) {
        data.series = {envelopeOf(name, tensor)};
        data.note = "The lowest and highest values of each stretch are shown";
        data.isSummary = true;
    } else if (isWide || data.kind == PlotKind::Histogram) {
        data.series = {{name, counting(tensor.size()), realsOf(tensor)}};
    } else {
        const bool byColumn = matrix.dim(0) > matrix.dim(1);
        data.series = seriesOf(name, matrix, byColumn, counting(matrix.dim(byColumn ? 0 : 1)));
    }
    return data;
}

PlotData plotAgainst(const QString& name, const Tensor& tensor, const QString& xName, const Tensor& x,
                     std::optional<PlotKind> kind)
{
    requirePlottable(name, tensor.dtype());
    requirePlottable(xName, x.dtype());
    const bool isPaired = tensor.size() == x.size();
    const Tensor matrix = isPaired ? tensor.reshaped({1, x.size()}) : asMatrix(tensor);
    if (matrix.dim(0) != x.size() && matrix.dim(1) != x.size())
        throw Error(fmt::format("{} of shape {} cannot be plotted against {} of shape {}", name.toStdString(),
                                tensor.shape(), xName.toStdString(), x.shape()),
                    "Choose tensors with as many elements, or with as many rows or columns.");
    if (tensor.size() > 5 * mostPoints)
        throw Error(fmt::format("{} has {} elements, and at most {} are plotted against another tensor",
                                name.toStdString(), tensor.size(), 5 * mostPoints),
                    "Plot a slice of it.");
    const std::vector<double> positions = realsOf(x);
    const bool isOrdered = std::ranges::is_sorted(positions) || std::ranges::is_sorted(positions, std::greater{});
    PlotData data{.kind = kind.value_or(isOrdered ? PlotKind::Line : PlotKind::Scatter),
                  .title = name,
                  .xLabel = xName,
                  .yLabel = name,
                  .series = seriesOf(name, matrix, !isPaired && matrix.dim(0) == x.size(), positions)};
    // Points in rising order are thinned as they are drawn.
    if (data.kind != PlotKind::Histogram && !std::ranges::is_sorted(positions))
        sample(data);
    return data;
}

PlotData plotOverTime(const QString& name, std::span<const Tensor> values, const QString& xLabel, std::vector<double> x,
                      std::optional<PlotKind> kind)
{
    PlotData data{.kind = kind.value_or(PlotKind::Line), .title = name, .xLabel = xLabel, .yLabel = "value"};
    if (values.empty())
        return data;
    if (x.size() != values.size())
        x = counting(values.size());
    const Shape& shape = values.front().shape();
    const bool isSplit = shape.size() > 0 && shape.size() <= (kind == PlotKind::Heatmap ? mostRows : mostNamedSeries)
        && std::ranges::all_of(values, [&](const Tensor& value) { return value.shape() == shape; });
    if (isSplit) {
        for (int64_t element = 0; element < shape.size(); ++element)
            data.series.push_back(
                {shape.size() == 1 ? name : name + QString::fromStdString(indexText(shape, element)), x});
    } else {
        data.series = {{name + " mean", x}, {name + " min", x}, {name + " max", x}};
    }
    for (const Tensor& value : values) {
        requirePlottable(name, value.dtype());
        const Statistics whole = isSplit ? Statistics{} : statisticsOf(value);
        const double gap = whole.nans > 0 ? std::nan("") : 0;
        const auto points = isSplit ? realsOf(value) : std::vector{whole.mean + gap, whole.min + gap, whole.max + gap};
        for (size_t series = 0; series < points.size(); ++series)
            data.series[series].y.push_back(points[series]);
    }
    return data;
}

PlotData plotOfHistory(const QString& name, const History& history, size_t count, std::optional<PlotKind> kind)
{
    if (count == 0)
        return {.title = name};
    auto [xLabel, x] = timeAxisOf(history);
    x.resize(count);
    const int64_t elements = history.values.empty() ? 0 : history.values.front().size();
    const bool isSplit = elements > 1 && elements <= (kind == PlotKind::Heatmap ? mostRows : mostNamedSeries);
    if (isSplit && history.values.size() >= count && isNumeric(history.values.front().dtype()))
        return plotOverTime(name, std::span(history.values).first(count), xLabel, std::move(x), kind);

    PlotData data{.kind = kind.value_or(PlotKind::Line), .title = name, .xLabel = xLabel, .yLabel = "value"};
    const auto add = [&](const QString& suffix, const std::vector<double>& values) {
        data.series.push_back({name + suffix, x, {values.begin(), values.begin() + std::ssize(x)}});
    };
    add(elements == 1 ? "" : " mean", history.means);
    if (elements != 1) {
        add(" min", history.minima);
        add(" max", history.maxima);
    }
    return data;
}

} // namespace gs
