#include "engine/io/media/codecs.h"
#include "engine/tensor/cast.h"

namespace gs {
namespace {

Tensor decodeByFormat(std::string_view bytes, const ImageOptions& options)
{
    switch (imageFormatOf(bytes)) {
    case ImageFormat::Jpeg:
        return decodeJpeg(bytes, options);
    case ImageFormat::Png:
        return decodePng(bytes, options);
    case ImageFormat::Bmp:
        return decodeBmp(bytes, options);
    case ImageFormat::Gif:
        require(options.channels == 0 || options.channels == 3, "a GIF has 3 channels, not {}", options.channels);
        return decodeGif(bytes);
    default:
        throw Error(fmt::format("these {} bytes, which start with {:?}, are not a JPEG, PNG, BMP or GIF picture",
                                bytes.size(), bytes.substr(0, 12)),
                    "Feed a picture's file, as in --feed NAME=@photo.jpg.");
    }
}

} // namespace

ImageFormat imageFormatOf(std::string_view bytes)
{
    if (bytes.starts_with("\xff\xd8\xff"))
        return ImageFormat::Jpeg;
    if (bytes.starts_with("\x89PNG\r\n\x1a\n"))
        return ImageFormat::Png;
    if (bytes.starts_with("GIF87a") || bytes.starts_with("GIF89a"))
        return ImageFormat::Gif;
    // A table can start with "BMI", but has no zero where the header's size has one.
    constexpr size_t topOfHeaderSize = 17;
    const bool isBmp = bytes.starts_with("BM") && bytes.size() > topOfHeaderSize && bytes[topOfHeaderSize] == 0;
    return isBmp ? ImageFormat::Bmp : ImageFormat::Unknown;
}

Tensor decodeImage(std::string_view bytes, const ImageOptions& options)
{
    require(options.channels >= 0 && options.channels <= 4, "a picture cannot have {} channels", options.channels);
    Tensor image = decodeByFormat(bytes, options);
    if (!options.sixteenBits || image.dtype() == DType::UInt16)
        return image;
    Tensor wide = cast(image, DType::UInt16);
    const uint16_t factor = options.withQuirks && imageFormatOf(bytes) != ImageFormat::Png ? 0x100 : 0x101;
    for (uint16_t& value : wide.mutableValues<uint16_t>())
        value *= factor;
    return wide;
}

void checkImageShape(const Shape& shape)
{
    constexpr int64_t mostValues = int64_t{1} << 30;
    require(shape.isKnown() && shape.size() > 0 && shape.size() <= mostValues,
            "the picture claims the shape {}, but must have from 1 to {} values", shape, mostValues);
}

Tensor newImage(DType dtype, const Shape& shape)
{
    checkImageShape(shape);
    return {dtype, shape};
}

} // namespace gs
