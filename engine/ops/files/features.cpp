#include "engine/ops/files/features.h"

#include "proto/example.pb.h"

namespace gs {
namespace {

using tensorflow::Feature;

DType dtypeOfFeature(const Feature* feature)
{
    constexpr DType byKind[] = {DType::Invalid, DType::String, DType::Float32, DType::Int64};
    return feature ? byKind[feature->kind_case()] : DType::Invalid;
}

int lengthOf(const Feature& feature)
{
    return feature.bytes_list().value_size() + feature.float_list().value_size() + feature.int64_list().value_size();
}

void copyValues(const Feature& feature, Tensor& target, int64_t offset)
{
    if (feature.has_bytes_list())
        std::ranges::copy(feature.bytes_list().value(), target.mutableData<std::string>() + offset);
    else if (feature.has_float_list())
        std::ranges::copy(feature.float_list().value(), target.mutableData<float>() + offset);
    else
        std::ranges::copy(feature.int64_list().value(), target.mutableData<int64_t>() + offset);
}

Tensor padded(const FeatureValues& feature, const Shape& shape, const Tensor& padding)
{
    const int64_t rows = std::ssize(feature.isMissing);
    const int64_t stride = shape.slice(1).size();
    const int64_t width = feature.longest();
    require(stride > 0 && padding.size() == 1, "the feature {} of shape {} needs one value to pad with, not {}",
            feature.key, shape, padding.size());
    Tensor result(feature.values.dtype(), Shape{rows} + shape.with(0, (width + stride - 1) / stride));
    for (int64_t row = 0; row < rows; ++row) {
        require(feature.length(row) % stride == 0,
                "the feature {} has {} values in row {}, which do not make the shape {}", feature.key,
                feature.length(row), row, shape);
    }
    for (int64_t row = 0; row < rows; ++row) {
        copyElements(result, row * width, feature.values, feature.splits[row], feature.length(row));
        for (int64_t at = feature.length(row); at < width; ++at)
            copyElements(result, row * width + at, padding, 0, 1);
    }
    return result;
}

} // namespace

FeatureValues::FeatureValues(std::string name, DType dtype, const FeatureColumn& column)
    : key(std::move(name))
    , splits{0}
{
    for (const Feature* feature : column) {
        const DType held = dtypeOfFeature(feature);
        if (held != dtype && held != DType::Invalid)
            throw Error(fmt::format("the feature {} is {} in row {}, but the graph reads it as {}", key, held,
                                    isMissing.size(), dtype),
                        "Give it that type: a float is written with a decimal point, and a string in quotes.");
        isMissing.push_back(held == DType::Invalid);
        splits.push_back(splits.back() + (feature ? lengthOf(*feature) : 0));
    }
    values = Tensor(dtype, {splits.back()});
    for (size_t row = 0; row < column.size(); ++row) {
        if (!isMissing[row])
            copyValues(*column[row], values, splits[row]);
    }
}

int64_t FeatureValues::longest() const
{
    int64_t most = 0;
    for (int64_t row = 0; row < std::ssize(isMissing); ++row)
        most = std::max(most, length(row));
    return most;
}

Tensor FeatureValues::dense(const Shape& shape, const Tensor& fallback) const
{
    if (shape.rank() > 0 && shape[0] == unknownDim)
        return padded(*this, shape, fallback);
    const int64_t size = shape.size();
    require(fallback.size() == 0 || fallback.size() == size, "the feature {} has the shape {}, but its default has {}",
            key, shape, fallback.shape());
    Tensor result(values.dtype(), Shape{std::ssize(isMissing)} + shape);
    for (int64_t row = 0; row < result.dim(0); ++row) {
        if (isMissing[row] && fallback.size() < size)
            throw Error(
                fmt::format("the feature {} ({} {}) is required, but row {} lacks it", key, values.dtype(), shape, row),
                "Add it to the example.");
        require(isMissing[row] || length(row) == size, "the feature {} has {} values in row {}, but the shape {}", key,
                length(row), row, shape);
        if (size > 0)
            copyElements(result, row * size, isMissing[row] ? fallback : values, isMissing[row] ? 0 : splits[row],
                         size);
    }
    return result;
}

} // namespace gs
