#pragma once

#include "engine/tensor/tensor.h"
#include "ui/plots/colour_scale.h"

#include <QImage>

namespace gs {

/// A tensor as pixels.
struct TensorPicture {
    QImage image;
    /// The flat index of the element at a pixel, or nothing between tiles.
    std::function<std::optional<int64_t>(QPoint)> elementAt;
    std::optional<ColourScale> scale; ///< Where one legend holds for all of it.
    QString caption;
    bool keepsAspect = true;
};

// Where a tensor has more elements than the picture has pixels, each pixel shows the one of greatest magnitude among
// those it covers, or a NaN, so that no outlier is lost.

/// Of a vector or a matrix.
TensorPicture heatmapOf(const Tensor& matrix, const Theme& theme);
/// Of [height, width] or [height, width, 1, 3 or 4]. Values from 0 to 1 or to 255 are shown as they are, and any other
/// range is stretched.
TensorPicture imageOf(const Tensor& pixels, const Theme& theme);
/// Of [height, width, channels]: a tile for each channel.
TensorPicture channelGridOf(const Tensor& maps, const Theme& theme);

} // namespace gs
