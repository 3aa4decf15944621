#pragma once

#include "engine/tensor/tensor.h"

namespace tensorflow {
class Feature;
}

namespace gs {

/// One key's feature in each example of a batch, or in each step of a sequence. Null where it is missing.
using FeatureColumn = std::vector<const tensorflow::Feature*>;

/// The values of one key, and where each lies. Every op that parses examples lays out one of these.
struct FeatureValues {
    /// Throws if a feature holds another type.
    FeatureValues(std::string key, DType dtype, const FeatureColumn& column);

    /// [rows] + shape. A missing row takes `fallback`, if that has any elements. Where the shape's first size is
    /// unknown, rows are instead padded with it to the longest.
    Tensor dense(const Shape& shape, const Tensor& fallback) const;
    int64_t length(int64_t row) const { return splits[row + 1] - splits[row]; }
    int64_t longest() const;

    std::string key;
    Tensor values; ///< All rows, end to end.
    std::vector<int64_t> splits; ///< Where each row starts, and where the last ends.
    std::vector<bool> isMissing;
};

} // namespace gs
