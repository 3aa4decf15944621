#pragma once

#include "engine/tensor/tensor.h"

namespace gs {

/// Over a numeric tensor; complex numbers count by magnitude. min, max, mean and deviation leave out NaN and Inf,
/// and are NaN where nothing is left.
struct Statistics {
    int64_t count = 0;
    int64_t zeros = 0;
    int64_t nans = 0;
    int64_t positiveInfinities = 0;
    int64_t negativeInfinities = 0;
    double min = 0;
    double max = 0;
    double mean = 0;
    double deviation = 0;
};

Statistics statisticsOf(const Tensor& tensor);

enum class Special { NaN, Inf };

/// The flat index of the first NaN, or the first infinity, at or after `from`. Other dtypes hold none.
std::optional<int64_t> findSpecial(const Tensor& tensor, Special special, int64_t from = 0);

} // namespace gs
