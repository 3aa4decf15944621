#pragma once

#include "engine/tensor/statistics.h"

namespace gs {

/// Counts in bins of equal width. It has no bins where no value is finite.
struct Histogram {
    double start = 0;
    double binWidth = 1;
    std::vector<int64_t> counts;

    double centre(size_t bin) const { return start + (static_cast<double>(bin) + 0.5) * binWidth; }
};

/// Over the range from `range.min` to `range.max`, leaving out NaN and Inf. Integers get bins of a whole width.
Histogram histogramOf(const Tensor& tensor, const Statistics& range, int mostBins);

/// The values as float64, with complex numbers by their magnitude. Reuses the target's storage.
void realsInto(Tensor& target, const Tensor& source);

/// The flat indices of the largest or smallest values, best first. NaNs are passed over.
std::vector<int64_t> extremeIndices(const Tensor& tensor, size_t count, bool largest = true);

} // namespace gs
