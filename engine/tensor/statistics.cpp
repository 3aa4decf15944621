#include "engine/tensor/statistics.h"

#include "engine/tensor/histogram.h"
#include "engine/tensor/parallel.h"

#include <Eigen/Core>

namespace gs {
namespace {

/// Small enough that the several passes over a block stay in the nearest cache.
constexpr int64_t blockSize = 2048;
constexpr int64_t chunkSize = 128 * blockSize;
constexpr double infinity = std::numeric_limits<double>::infinity();

/// The statistics of a part, in a form that merges without losing precision.
struct Moments {
    Statistics totals{.min = infinity, .max = -infinity};
    int64_t finite = 0;
    double squaredDistances = 0; ///< From the mean.

    void add(const Moments& other)
    {
        totals.zeros += other.totals.zeros;
        totals.nans += other.totals.nans;
        totals.positiveInfinities += other.totals.positiveInfinities;
        totals.negativeInfinities += other.totals.negativeInfinities;
        if (other.finite == 0)
            return;
        const double share = static_cast<double>(other.finite) / static_cast<double>(finite + other.finite);
        const double shift = other.totals.mean - totals.mean;
        squaredDistances += other.squaredDistances + static_cast<double>(finite) * share * shift * shift;
        totals.mean += shift * share;
        totals.min = std::min(totals.min, other.totals.min);
        totals.max = std::max(totals.max, other.totals.max);
        finite += other.finite;
    }
};

/// Counts the NaNs and infinities, and moves the other values to the front.
std::span<double> keepFinite(std::span<double> values, Statistics& totals)
{
    size_t kept = 0;
    for (const double value : values) {
        totals.nans += std::isnan(value);
        totals.positiveInfinities += value == infinity;
        totals.negativeInfinities += value == -infinity;
        values[kept] = value;
        kept += std::isfinite(value);
    }
    return values.first(kept);
}

Moments momentsOfBlock(std::span<double> values)
{
    using Array = Eigen::Map<const Eigen::ArrayXd>;
    Moments moments;
    double mean = Array(values.data(), std::ssize(values)).mean();
    if (!std::isfinite(mean)) {
        values = keepFinite(values, moments.totals);
        if (values.empty())
            return moments;
        mean = (Array(values.data(), std::ssize(values)) / static_cast<double>(values.size())).sum();
    }
    const Array array(values.data(), std::ssize(values));
    moments.finite = array.size();
    moments.totals.min = array.minCoeff();
    moments.totals.max = array.maxCoeff();
    moments.totals.mean = std::clamp(mean, moments.totals.min, moments.totals.max);
    moments.totals.zeros = std::ranges::count(values, 0.0);
    moments.squaredDistances = (array - moments.totals.mean).square().sum();
    return moments;
}

Moments momentsOfChunk(const Tensor& tensor, int64_t begin)
{
    const int64_t end = std::min(begin + chunkSize, tensor.size());
    Moments moments;
    Tensor doubles;
    for (int64_t offset = begin; offset < end; offset += blockSize) {
        realsInto(doubles, tensor.window(offset, {std::min(blockSize, end - offset)}));
        moments.add(momentsOfBlock(doubles.mutableValues<double>()));
    }
    return moments;
}

/// Compares bit patterns, which vectorises and serves every width of float. A complex number is two parts.
template <class Bits>
std::optional<int64_t> findPattern(const Tensor& tensor, Bits infinityBits, Special special, int64_t from)
{
    const int parts = isComplex(tensor.dtype()) ? 2 : 1;
    const Bits* bits = tensor.elements<Bits>();
    const int64_t size = tensor.size() * parts;
    const auto magnitude = [&](int64_t at) { return static_cast<Bits>(bits[at] & std::numeric_limits<Bits>::max()); };
    for (int64_t begin = std::max<int64_t>(from, 0) * parts; begin < size; begin += blockSize) {
        const int64_t end = std::min(begin + blockSize, size);
        Bits signs = 0;
        for (int64_t at = begin; at < end; ++at)
            signs |= static_cast<Bits>(infinityBits - 1 - magnitude(at));
        for (int64_t at = begin; signs < 0 && at < end; ++at) {
            if (special == Special::NaN ? magnitude(at) > infinityBits : magnitude(at) == infinityBits)
                return at / parts;
        }
    }
    return std::nullopt;
}

} // namespace

Statistics statisticsOf(const Tensor& tensor)
{
    require(isNumeric(tensor.dtype()), "a {} tensor has no statistics", tensor.dtype());
    std::vector<Moments> chunks((tensor.size() + chunkSize - 1) / chunkSize);
    parallelFor(std::ssize(chunks), chunkSize, [&](int64_t begin, int64_t end) {
        for (int64_t chunk = begin; chunk < end; ++chunk)
            chunks[chunk] = momentsOfChunk(tensor, chunk * chunkSize);
    });
    Moments whole;
    for (const Moments& chunk : chunks)
        whole.add(chunk);
    Statistics statistics = whole.totals;
    statistics.count = tensor.size();
    statistics.deviation = std::sqrt(whole.squaredDistances / static_cast<double>(whole.finite));
    if (whole.finite == 0)
        statistics.min = statistics.max = statistics.mean = statistics.deviation = std::nan("");
    return statistics;
}

std::optional<int64_t> findSpecial(const Tensor& tensor, Special special, int64_t from)
{
    switch (tensor.dtype()) {
    case DType::Float32:
    case DType::Complex64:
        return findPattern<int32_t>(tensor, 0x7f80'0000, special, from);
    case DType::Float64:
    case DType::Complex128:
        return findPattern<int64_t>(tensor, 0x7ff0'0000'0000'0000, special, from);
    case DType::Half:
        return findPattern<int16_t>(tensor, 0x7c00, special, from);
    case DType::BFloat16:
        return findPattern<int16_t>(tensor, 0x7f80, special, from);
    default:
        return std::nullopt;
    }
}

} // namespace gs
