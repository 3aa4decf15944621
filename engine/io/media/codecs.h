#pragma once

#include "engine/io/media/image.h"

namespace gs {

// One for each format, behind decodeImage(). Only PNG heeds `sixteenBits`.
Tensor decodeJpeg(std::string_view bytes, const ImageOptions& options);
Tensor decodePng(std::string_view bytes, const ImageOptions& options);
Tensor decodeBmp(std::string_view bytes, const ImageOptions& options);
Tensor decodeGif(std::string_view bytes);

/// Throws on a size that no real picture has.
void checkImageShape(const Shape& shape);
/// Unset pixels, of a shape that is checked before any memory is taken.
Tensor newImage(DType dtype, const Shape& shape);

} // namespace gs
