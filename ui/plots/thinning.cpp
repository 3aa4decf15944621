#include "ui/plots/thinning.h"

namespace gs {
namespace {

void addExtremes(const Series& series, size_t from, size_t to, Series& result)
{
    size_t lowest = from;
    size_t highest = from;
    size_t gap = from;
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t point = from; point < to; ++point) {
        const double y = series.y[point];
        if (!std::isfinite(y)) {
            gap = point;
            continue;
        }
        if (y < low)
            std::tie(low, lowest) = std::pair(y, point);
        if (y > high)
            std::tie(high, highest) = std::pair(y, point);
    }
    for (const size_t point : std::set{from, lowest, highest, gap, to - 1}) {
        result.x.push_back(series.x[point]);
        result.y.push_back(series.y[point]);
    }
}

void addStretches(const Series& series, size_t from, size_t to, size_t count, Series& result)
{
    const size_t length = 1 + (to - from) / count;
    for (; from < to; from += length)
        addExtremes(series, from, std::min(from + length, to), result);
}

} // namespace

Series thinned(const Series& series, double left, double right)
{
    constexpr size_t stretchesInSight = mostDrawnPoints / 5;
    // One point beyond each edge lets the line run out of sight.
    const size_t first = std::max<ptrdiff_t>(std::ranges::lower_bound(series.x, left) - series.x.begin() - 1, 0);
    const size_t end =
        std::clamp<size_t>(std::ranges::upper_bound(series.x, right) - series.x.begin() + 1, first, series.x.size());
    Series result{series.name};
    addStretches(series, 0, first, stretchesInSight / 4, result);
    addStretches(series, first, end, stretchesInSight, result);
    addStretches(series, end, series.x.size(), stretchesInSight / 4, result);
    return result;
}

} // namespace gs
