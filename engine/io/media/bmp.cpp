#include "engine/io/bytes.h"
#include "engine/io/media/codecs.h"

namespace gs {
namespace {

using Pixel = std::array<uint8_t, 4>;

Pixel fromBgra(uint64_t bgra)
{
    return {uint8_t(bgra >> 16), uint8_t(bgra >> 8), uint8_t(bgra), uint8_t(bgra >> 24)};
}

uint8_t greyOf(const Pixel& pixel)
{
    return static_cast<uint8_t>((299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2] + 500) / 1000);
}

class Bitmap {
public:
    explicit Bitmap(std::string_view bytes)
        : width(static_cast<int32_t>(numberAt(bytes, 18, 4)))
        , signedHeight(static_cast<int32_t>(numberAt(bytes, 22, 4)))
        , bits(static_cast<int>(numberAt(bytes, 28, 2)))
        , m_bytes(bytes)
        , m_pixelsAt(numberAt(bytes, 10, 4))
        , m_paletteAt(14 + numberAt(bytes, 14, 4))
        , m_rowSize((bits * width + 31) / 32 * 4)
    {
        constexpr uint64_t withMasks = 3;
        constexpr uint64_t usualRedMask = 0xff0000;
        const uint64_t compression = numberAt(bytes, 30, 4);
        const bool isRaw = compression == 0 || (compression == withMasks && numberAt(bytes, 54, 4) == usualRedMask);
        if (!isRaw || (bits != 1 && bits != 4 && bits != 8 && bits != 24 && bits != 32))
            throw Error(fmt::format("this BMP picture is compressed, or has an unusual depth of {} bits", bits),
                        "Save it as PNG.");
        require(width > 0 && std::abs(signedHeight) <= std::ssize(bytes) / m_rowSize,
                "the BMP picture is cut short: {} bytes cannot hold {}x{} pixels", bytes.size(), width, signedHeight);
    }

    Pixel at(int64_t y, int64_t x, bool usePalette) const
    {
        const int64_t row = signedHeight > 0 ? signedHeight - 1 - y : y;
        const uint64_t stored = numberAt(m_bytes, m_pixelsAt + row * m_rowSize + x * bits / 8, (bits + 7) / 8);
        if (bits > 8)
            return fromBgra(bits == 32 ? stored : stored | opaque);
        const uint64_t index = stored >> (8 - bits - x * bits % 8) & ((1 << bits) - 1);
        const bool hasPalette = usePalette && m_paletteAt < m_pixelsAt;
        return fromBgra(opaque | (hasPalette ? numberAt(m_bytes, m_paletteAt + 4 * index, 3) : index * 0x010101));
    }

    const int64_t width;
    const int64_t signedHeight; ///< Negative when the top row comes first.
    const int bits;

private:
    static constexpr uint64_t opaque = 0xff000000;

    std::string_view m_bytes;
    uint64_t m_pixelsAt;
    uint64_t m_paletteAt;
    int64_t m_rowSize;
};

} // namespace

Tensor decodeBmp(std::string_view bytes, const ImageOptions& options)
{
    require(options.channels != 2, "a BMP has 1, 3 or 4 channels, not 2");
    const Bitmap bitmap(bytes);
    const int own = bitmap.bits > 8 ? bitmap.bits / 8 : options.withQuirks ? 1 : 3;
    const int channels = options.channels == 0 ? own : options.channels;
    Tensor image = newImage(DType::UInt8, {std::abs(bitmap.signedHeight), bitmap.width, channels});
    uint8_t* target = image.mutableData<uint8_t>();
    for (int64_t y = 0; y < image.dim(0); ++y) {
        for (int64_t x = 0; x < bitmap.width; ++x) {
            const Pixel pixel = bitmap.at(y, x, !options.withQuirks);
            if (channels == 1)
                *target++ = greyOf(pixel);
            else
                target = std::copy_n(pixel.begin(), channels, target);
        }
    }
    return image;
}

} // namespace gs
