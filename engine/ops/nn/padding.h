#pragma once

#include "engine/ops/nn/window.h"

namespace gs {

/// The rows of a batch of images with a window's padding around them, counted over the padded planes of all images.
class PaddedRows {
public:
    /// `fill` is a scalar, or no value for zero. Each channel is repeated `copies` times.
    PaddedRows(const Tensor& images, const Window& window, Tensor fill = {}, int64_t copies = 1);

    /// [images, planes, rows, pixels, channels].
    const Shape& shape() const { return m_shape; }
    int64_t length() const { return m_shape[3] * m_shape[4]; }
    /// False if these are just the images' own rows.
    bool differFromImages() const { return m_shape.size() != m_images.size(); }
    void write(int64_t row, std::byte* target) const;

private:
    const Tensor& m_images;
    const Window& m_window;
    Tensor m_fill;
    int64_t m_copies;
    Shape m_shape;
};

/// Images with their padding written out, so that every tap of every window is at a fixed offset.
struct PaddedImages {
    PaddedImages(const Tensor& images, const Window& window);

    /// The elements between neighbouring output pixels: along the batch, and then each axis.
    std::array<int64_t, 4> outputSteps;
    /// The same between neighbouring taps.
    std::array<int64_t, 3> tapSteps;
    Tensor tensor;
};

} // namespace gs
