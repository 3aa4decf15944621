#pragma once

#include "engine/tensor/tensor.h"

namespace gs {

enum class TensorMode : uint8_t { Table, Heatmap, Image, Channels, Histogram, Classes };

/// The axes that a mode shows, in the order rows, columns, channels. Nothing if it does not suit the tensor.
std::optional<std::vector<int>> shownAxes(TensorMode mode, const Tensor& tensor);

/// Image for a photo, Channels for a batch of feature maps, and Table for the rest.
TensorMode usualMode(const Tensor& tensor);

/// The part of a tensor that is seen at once: the shown axes, at one position on each of the others.
struct Plane {
    Plane() = default;
    /// `position` has an index for every axis, of which those of the shown axes are ignored.
    Plane(const Tensor& whole, const std::vector<int>& axes, const std::vector<int64_t>& position);

    /// The flat index in the whole tensor of an element of `values`.
    int64_t wholeIndex(int64_t index) const;
    /// "[0,3,5] = 1.25".
    std::string describe(int64_t index) const;

    Tensor values;
    Shape wholeShape;
    int64_t offset = 0;
    std::vector<int64_t> strides;
};

} // namespace gs
