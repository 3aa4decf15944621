#pragma once

#include "engine/tensor/tensor.h"

namespace tensorflow {
class TensorSliceProto;
}

namespace gs {

/// A box within a saved tensor, as partitioned variables are stored.
struct Slice {
    static constexpr int64_t wholeAxis = -1;

    Shape fullShape;
    std::vector<int64_t> starts;
    std::vector<int64_t> lengths; ///< Or wholeAxis.

    // These throw unless the box lies within the full shape.
    static Slice whole(const Shape& shape);
    /// "200 3 100,50:-" is the full shape, then for each axis "start,length" or "-".
    static Slice parse(std::string_view text);
    static Slice fromProto(const tensorflow::TensorSliceProto& proto, const Shape& fullShape);

    void toProto(tensorflow::TensorSliceProto& proto) const;
    Shape shape() const;
    /// Its key in a checkpoint's table.
    std::string key(std::string_view tensorName) const;
    /// What both hold. Its shape is empty if they are apart.
    Slice overlap(const Slice& other) const;
};

/// Copies the elements that both boxes hold, from the tensor of one to the tensor of the other.
void copyOverlap(Tensor& target, const Slice& targetBox, const Tensor& source, const Slice& sourceBox);

} // namespace gs
