#include "engine/io/media/codecs.h"

#include <cstdio>

#include <jpeglib.h>

#include <jerror.h>

namespace gs {
namespace {

[[noreturn]] void throwJpegError(j_common_ptr codec)
{
    char message[JMSG_LENGTH_MAX];
    codec->err->format_message(codec, message);
    fail("bad JPEG picture: {}", message);
}

/// libjpeg only warns of a file that ends early, and fills the rest with grey.
void refuseTruncation(j_common_ptr codec, int)
{
    if (codec->err->msg_code == JWRN_JPEG_EOF)
        throwJpegError(codec);
}

void ignoreWarning(j_common_ptr, int) { }

template <class Struct>
struct Codec : Struct {
    Codec()
        : Struct{}
    {
        this->err = jpeg_std_error(&errors);
        errors.error_exit = throwJpegError;
    }
    ~Codec() { jpeg_destroy(reinterpret_cast<j_common_ptr>(static_cast<Struct*>(this))); }
    Codec(const Codec&) = delete;
    Codec& operator=(const Codec&) = delete;

    jpeg_error_mgr errors{};
};

Tensor rgbFromCmyk(const Tensor& cmyk, bool isInverted)
{
    Tensor rgb(DType::UInt8, cmyk.shape().with(2, 3));
    uint8_t* target = rgb.mutableData<uint8_t>();
    const auto light = [&](uint8_t ink) { return isInverted ? ink : 255 - ink; };
    for (const uint8_t *pixel = cmyk.data<uint8_t>(), *end = pixel + cmyk.size(); pixel != end; pixel += 4) {
        for (int channel = 0; channel < 3; ++channel)
            *target++ = light(pixel[channel]) * light(pixel[3]) / 255;
    }
    return rgb;
}

/// Only the window is decoded, from the start of the block that it begins in.
void readWindow(jpeg_decompress_struct& codec, JDIMENSION top, JDIMENSION left, Tensor& image)
{
    jpeg_start_decompress(&codec);
    JDIMENSION start = left;
    JDIMENSION width = image.dim(1);
    jpeg_crop_scanline(&codec, &start, &width);
    jpeg_skip_scanlines(&codec, top);
    const int64_t channels = image.dim(2);
    std::vector<uint8_t> line(width * channels);
    uint8_t* target = image.mutableData<uint8_t>();
    for (int64_t y = 0; y < image.dim(0); ++y) {
        uint8_t* row = line.data();
        jpeg_read_scanlines(&codec, &row, 1);
        target = std::copy_n(row + (left - start) * channels, image.dim(1) * channels, target);
    }
}

void configure(jpeg_compress_struct& codec, const JpegOptions& options)
{
    jpeg_set_defaults(&codec);
    codec.optimize_coding = options.optimizeSize;
    codec.density_unit = options.densityInCentimetres ? 2 : 1;
    codec.X_density = options.xDensity;
    codec.Y_density = options.yDensity;
    jpeg_set_quality(&codec, options.quality, TRUE);
    if (options.progressive)
        jpeg_simple_progression(&codec);
    if (!options.chromaDownsampling)
        codec.comp_info[0].h_samp_factor = codec.comp_info[0].v_samp_factor = 1;
}

/// Collects the output in a string. libjpeg's own memory destination leaks when an error interrupts it.
struct Destination : jpeg_destination_mgr {
    Destination()
        : jpeg_destination_mgr{nullptr, 0, [](j_compress_ptr codec) { grow(codec); }, grow, [](j_compress_ptr) {}}
    {
    }
    static boolean grow(j_compress_ptr codec)
    {
        auto& self = *static_cast<Destination*>(codec->dest);
        self.free_in_buffer = self.bytes.size() + 4096;
        self.bytes.append(self.free_in_buffer, '\0');
        self.next_output_byte = reinterpret_cast<JOCTET*>(self.bytes.data() + self.bytes.size() - self.free_in_buffer);
        return TRUE;
    }

    std::string bytes;
};

} // namespace

Tensor decodeJpeg(std::string_view bytes, const ImageOptions& options)
{
    require(options.channels != 2 && options.channels != 4, "a JPEG has 1 or 3 channels, not {}", options.channels);
    Codec<jpeg_decompress_struct> codec;
    codec.errors.emit_message = options.allowTruncated ? ignoreWarning : refuseTruncation;
    jpeg_create_decompress(&codec);
    jpeg_mem_src(&codec, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
    jpeg_read_header(&codec, TRUE);
    const bool isGrey = options.channels == 1 || (options.channels == 0 && codec.num_components == 1);
    const bool isCmyk = codec.num_components == 4;
    codec.out_color_space = isGrey ? JCS_GRAYSCALE : isCmyk ? JCS_CMYK : JCS_RGB;
    codec.do_fancy_upsampling = options.fancyUpscaling;
    codec.scale_num = 1;
    codec.scale_denom = options.shrinkBy;
    codec.dct_method = options.fastTransform ? JDCT_IFAST : JDCT_ISLOW;
    jpeg_calc_output_dimensions(&codec);

    const Shape whole{codec.output_height, codec.output_width, codec.output_components};
    // A progressive picture is held whole, at its full size, however little of it is asked for.
    if (jpeg_has_multiple_scans(&codec))
        checkImageShape({codec.image_height, codec.image_width, codec.num_components});
    const auto [top, left, height, width] = options.crop.value_or(std::array<int64_t, 4>{0, 0, whole[0], whole[1]});
    require(top >= 0 && left >= 0 && height > 0 && width > 0 && height <= whole[0] - top && width <= whole[1] - left,
            "the crop window [{},{},{},{}] does not lie within the picture {}", top, left, height, width, whole);
    Tensor image = newImage(DType::UInt8, {height, width, whole[2]});
    readWindow(codec, top, left, image);
    return isCmyk ? rgbFromCmyk(image, codec.saw_Adobe_marker) : image;
}

std::string encodeJpeg(const Tensor& image, const JpegOptions& options)
{
    require(image.rank() == 3 && (image.dim(2) == 1 || image.dim(2) == 3)
                && std::max(image.dim(0), image.dim(1)) <= JPEG_MAX_DIMENSION,
            "a JPEG picture is [height,width,1 or 3] with sides up to {}, not {}", JPEG_MAX_DIMENSION, image.shape());
    require(options.quality >= 0 && options.quality <= 100, "the quality {} is not from 0 to 100", options.quality);
    Destination destination;
    Codec<jpeg_compress_struct> codec;
    jpeg_create_compress(&codec);
    codec.dest = &destination;
    codec.image_height = image.dim(0);
    codec.image_width = image.dim(1);
    codec.input_components = static_cast<int>(image.dim(2));
    codec.in_color_space = image.dim(2) == 1 ? JCS_GRAYSCALE : JCS_RGB;
    configure(codec, options);
    jpeg_start_compress(&codec, TRUE);
    if (!options.xmp.empty()) {
        const std::string marker = std::string("http://ns.adobe.com/xap/1.0/") + '\0' + options.xmp;
        jpeg_write_marker(&codec, JPEG_APP0 + 1, reinterpret_cast<const JOCTET*>(marker.data()), marker.size());
    }
    while (codec.next_scanline < codec.image_height) {
        auto* row = const_cast<uint8_t*>(image.data<uint8_t>()) + codec.next_scanline * image.dim(1) * image.dim(2);
        jpeg_write_scanlines(&codec, &row, 1);
    }
    jpeg_finish_compress(&codec);
    destination.bytes.resize(destination.bytes.size() - destination.free_in_buffer);
    return std::move(destination.bytes);
}

} // namespace gs
