#pragma once

#include "engine/tensor/tensor.h"

namespace gs {

enum class ImageFormat : uint8_t { Unknown, Jpeg, Png, Bmp, Gif };

/// By the first bytes.
ImageFormat imageFormatOf(std::string_view bytes);

struct ImageOptions {
    int channels = 0; ///< 1 grey, 2 grey and alpha, 3 RGB, 4 RGBA; 0 for those of the file.
    bool sixteenBits = false; ///< Gives uint16, scaled to its whole range.
    /// As TensorFlow does: a BMP's palette is ignored, the alpha added to a PNG of under 8 bits is not scaled,
    /// and other formats are widened to 16 bits by a shift.
    bool withQuirks = false;

    // For JPEG.
    int shrinkBy = 1;
    bool fancyUpscaling = true;
    bool fastTransform = false;
    bool allowTruncated = false;
    std::optional<std::array<int64_t, 4>> crop; ///< Top, left, height and width.
};

/// uint8 or uint16 [height, width, channels], but [frames, height, width, 3] for a GIF. Throws on a damaged picture.
Tensor decodeImage(std::string_view bytes, const ImageOptions& options = {});

/// From uint8 or uint16 [height, width, 1 to 4]. `compression` is zlib's level.
std::string encodePng(const Tensor& image, int compression = -1);

struct JpegOptions {
    int quality = 95;
    bool progressive = false;
    bool optimizeSize = false;
    bool chromaDownsampling = true;
    bool densityInCentimetres = false;
    int xDensity = 300;
    int yDensity = 300;
    std::string xmp;
};

/// From uint8 [height, width, 1 or 3].
std::string encodeJpeg(const Tensor& image, const JpegOptions& options = {});

} // namespace gs
