#include "engine/tensor/histogram.h"

#include "engine/tensor/cast.h"
#include "engine/tensor/parallel.h"

namespace gs {
namespace {

/// Visits the elements from `begin` to `end` as doubles, without converting them all at once.
template <class Visitor>
void forEachReal(const Tensor& tensor, int64_t begin, int64_t end, Visitor visit)
{
    constexpr int64_t blockSize = 2048;
    Tensor block;
    for (int64_t index = begin; index < end;) {
        realsInto(block, tensor.window(index, {std::min(blockSize, end - index)}));
        for (const double value : block.values<double>())
            visit(index++, value);
    }
}

Histogram emptyBins(DType dtype, const Statistics& range, int mostBins)
{
    // Dividing first keeps the widest ranges finite.
    const double width = range.max / mostBins - range.min / mostBins;
    if (!std::isnormal(width))
        return {range.min - 0.5, 1, {0}};
    if (isFloat(dtype) || isComplex(dtype))
        return {range.min, width, std::vector<int64_t>(mostBins)};
    const double wholeWidth = std::floor(width) + 1;
    return {range.min - 0.5, wholeWidth,
            std::vector<int64_t>(static_cast<size_t>((range.max - range.min) / wholeWidth) + 1)};
}

} // namespace

void realsInto(Tensor& target, const Tensor& source)
{
    if (!isComplex(source.dtype()))
        return castInto(target, source, DType::Float64);
    const Tensor wide = cast(source, DType::Complex128);
    target.reset(DType::Float64, source.shape());
    std::ranges::transform(wide.values<Complex128>(), target.mutableData<double>(),
                           [](Complex128 value) { return std::abs(value); });
}

Histogram histogramOf(const Tensor& tensor, const Statistics& range, int mostBins)
{
    if (std::isnan(range.min))
        return {};
    Histogram histogram = emptyBins(tensor.dtype(), range, mostBins);
    const double scale = 1 / histogram.binWidth;
    const auto lastBin = static_cast<double>(histogram.counts.size() - 1);
    std::mutex mutex;
    parallelFor(tensor.size(), 2, [&](int64_t begin, int64_t end) {
        std::vector<int64_t> counts(histogram.counts.size());
        forEachReal(tensor, begin, end, [&, start = histogram.start](int64_t, double value) {
            if (std::isfinite(value))
                ++counts[static_cast<int>(std::clamp((value - start) * scale, 0.0, lastBin))];
        });
        const std::scoped_lock lock(mutex);
        std::ranges::transform(counts, histogram.counts, histogram.counts.begin(), std::plus{});
    });
    return histogram;
}

std::vector<int64_t> extremeIndices(const Tensor& tensor, size_t count, bool largest)
{
    std::multimap<double, int64_t, std::greater<>> best;
    double threshold = std::nan("");
    forEachReal(tensor, 0, tensor.size(), [&](int64_t index, double value) {
        const double score = largest ? value : -value;
        if (score <= threshold || std::isnan(score))
            return;
        best.emplace(score, index);
        if (best.size() > count)
            best.erase(std::prev(best.end()));
        if (best.size() == count && count > 0)
            threshold = best.rbegin()->first;
    });
    std::vector<int64_t> indices;
    for (const auto& entry : best)
        indices.push_back(entry.second);
    return indices;
}

} // namespace gs
