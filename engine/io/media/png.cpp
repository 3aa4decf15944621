#include "engine/io/media/codecs.h"

#include <png.h>

namespace gs {
namespace {

[[noreturn]] void throwPngError(png_structp, const char* message)
{
    fail("bad PNG picture: {}", message);
}

void ignoreWarning(png_structp, const char*) { }

struct Reader {
    ~Reader() { png_destroy_read_struct(&png, &info, nullptr); }

    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, throwPngError, ignoreWarning);
    png_infop info = png_create_info_struct(png);
};

struct Writer {
    ~Writer() { png_destroy_write_struct(&png, &info); }

    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, throwPngError, ignoreWarning);
    png_infop info = png_create_info_struct(png);
};

void readBytes(png_structp png, png_bytep target, size_t count)
{
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
    if (count > rest.size())
        png_error(png, "it is cut short");
    std::memcpy(target, rest.data(), count);
    rest.remove_prefix(count);
}

void writeBytes(png_structp png, png_bytep source, size_t count)
{
    static_cast<std::string*>(png_get_io_ptr(png))->append(source, source + count);
}

void convertChannels(png_structp png, png_infop info, const ImageOptions& options)
{
    const int type = png_get_color_type(png, info);
    const bool hasTransparentColour = png_get_valid(png, info, PNG_INFO_tRNS) != 0;
    const int own = type != PNG_COLOR_TYPE_PALETTE ? png_get_channels(png, info) : hasTransparentColour ? 4 : 3;
    const int channels = options.channels == 0 ? own : options.channels;
    png_set_expand(png);
    if (channels % 2 == 1)
        png_set_strip_alpha(png);
    else if (!hasTransparentColour && own % 2 == 1)
        png_set_add_alpha(png, options.withQuirks ? (1 << png_get_bit_depth(png, info)) - 1 : 0xffff, PNG_FILLER_AFTER);
    if (channels < 3 && own >= 3)
        png_set_rgb_to_gray(png, PNG_ERROR_ACTION_NONE, 0.299, 0.587);
    else if (channels >= 3 && own < 3)
        png_set_gray_to_rgb(png);
}

std::vector<png_bytep> rowsOf(const Tensor& image)
{
    std::vector<png_bytep> rows(image.dim(0));
    for (size_t row = 0; row < rows.size(); ++row)
        rows[row] = const_cast<png_bytep>(image.elements<png_byte>()) + row * (image.byteSize() / rows.size());
    return rows;
}

} // namespace

Tensor decodePng(std::string_view bytes, const ImageOptions& options)
{
    const Reader reader;
    png_set_read_fn(reader.png, &bytes, readBytes);
    png_read_info(reader.png, reader.info);
    convertChannels(reader.png, reader.info, options);
    if (options.sixteenBits)
        png_set_swap(reader.png);
    else
        png_set_strip_16(reader.png);
    png_set_interlace_handling(reader.png);
    png_read_update_info(reader.png, reader.info);

    Tensor image = newImage(png_get_bit_depth(reader.png, reader.info) == 16 ? DType::UInt16 : DType::UInt8,
                            {png_get_image_height(reader.png, reader.info),
                             png_get_image_width(reader.png, reader.info), png_get_channels(reader.png, reader.info)});
    png_read_image(reader.png, rowsOf(image).data());
    return image;
}

std::string encodePng(const Tensor& image, int compression)
{
    constexpr int types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA};
    require(image.dtype() == DType::UInt8 || image.dtype() == DType::UInt16, "a PNG picture is uint8 or uint16, not {}",
            image.dtype());
    require(image.rank() == 3 && image.size() > 0 && image.size() <= PNG_UINT_31_MAX && image.dim(2) <= 4,
            "a PNG picture is [height,width,1 to 4], not {}", image.shape());
    require(compression >= -1 && compression <= 9, "the compression {} is not from -1 to 9", compression);
    std::string bytes;
    const Writer writer;
    png_set_write_fn(writer.png, &bytes, writeBytes, [](png_structp) {});
    png_set_compression_level(writer.png, compression);
    png_set_IHDR(writer.png, writer.info, image.dim(1), image.dim(0), image.dtype() == DType::UInt16 ? 16 : 8,
                 types[image.dim(2) - 1], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(writer.png, writer.info);
    png_set_swap(writer.png);
    png_write_image(writer.png, rowsOf(image).data());
    png_write_end(writer.png, nullptr);
    return bytes;
}

} // namespace gs
