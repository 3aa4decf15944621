#pragma once

#include "engine/tensor/tensor.h"

namespace gs {

/// How an update meets the value that is already there.
/// When either value is NaN, Min and Max keep the old one, and their Segment forms take the new, as in TensorFlow.
enum class Combine { Assign, Add, Subtract, Multiply, Divide, Min, Max, SegmentMin, SegmentMax };

/// Combines `count` elements in place. A `sourceStep` of 0 repeats one element. It never throws.
using Combiner = void (*)(std::byte* target, const std::byte* source, int64_t count, int64_t sourceStep);

/// Throws if the dtypes differ or lack that arithmetic, or if an integer would be divided by zero.
Combiner combinerFor(Combine how, DType target, const Tensor& updates);

/// The shapes must be equal.
void combineInto(Tensor& target, const Tensor& updates, Combine how);

/// What a variant holds when gradients can flow through it.
class Summable : public Object {
public:
    virtual Variant zeros() const = 0;
    virtual Variant plus(const Summable& other) const = 0;

protected:
    /// Call it for each tensor that is stored. It bounds the nesting, since freeing and adding recurse through it.
    void admit(const Tensor& tensor);

private:
    int m_depth = 0;
};

// These also work on variants that hold lists and optionals.
Tensor zerosLike(const Tensor& tensor);
Tensor sumOf(Tensor first, const Tensor& second);

} // namespace gs
