#include "engine/io/media/codecs.h"

#include <gif_lib.h>

namespace gs {
namespace {

void check(int status)
{
    require(status == GIF_OK, "bad GIF picture: it is damaged or cut short");
}

int readBytes(GifFileType* gif, GifByteType* target, int count)
{
    auto& rest = *static_cast<std::string_view*>(gif->UserData);
    const size_t copied = rest.copy(reinterpret_cast<char*>(target), count);
    rest.remove_prefix(copied);
    return static_cast<int>(copied);
}

/// Paints a frame over what the canvas holds, which is the frame before it.
void paintFrame(GifFileType& gif, int frame, uint8_t* canvas, int64_t height, int64_t width)
{
    const SavedImage& saved = gif.SavedImages[frame];
    const GifImageDesc& box = saved.ImageDesc;
    const ColorMapObject* palette = box.ColorMap ? box.ColorMap : gif.SColorMap;
    require(palette && saved.RasterBits, "bad GIF picture: frame {} has no palette or no pixels", frame);
    GraphicsControlBlock control{};
    DGifSavedExtensionToGCB(&gif, frame, &control);
    for (int64_t y = 0; y < std::min<int64_t>(box.Height, height - box.Top); ++y) {
        for (int64_t x = 0; x < std::min<int64_t>(box.Width, width - box.Left); ++x) {
            const int index = saved.RasterBits[y * box.Width + x];
            if (index == control.TransparentColor)
                continue;
            require(index < palette->ColorCount, "bad GIF picture: colour {} is not in its palette", index);
            std::memcpy(canvas + ((box.Top + y) * width + box.Left + x) * 3, &palette->Colors[index], 3);
        }
    }
}

struct Close {
    void operator()(GifFileType* gif) const { DGifCloseFile(gif, nullptr); }
};

/// `rest` must outlive it.
std::unique_ptr<GifFileType, Close> openGif(std::string_view& rest)
{
    int error = 0;
    std::unique_ptr<GifFileType, Close> gif(DGifOpen(&rest, readBytes, &error));
    check(gif ? GIF_OK : GIF_ERROR);
    return gif;
}

/// Walks the frames without unpacking them, which giflib would do whatever their size.
Shape shapeOfGif(std::string_view bytes)
{
    const auto gif = openGif(bytes);
    int64_t height = 0;
    int64_t width = 0;
    for (GifRecordType record{}; check(DGifGetRecordType(gif.get(), &record)), record != TERMINATE_RECORD_TYPE;) {
        int code = 0;
        GifByteType* block = nullptr;
        if (record == IMAGE_DESC_RECORD_TYPE) {
            check(DGifGetImageDesc(gif.get()));
            check(DGifGetCode(gif.get(), &code, &block));
            height = std::max<int64_t>(height, gif->Image.Height);
            width = std::max<int64_t>(width, gif->Image.Width);
        } else {
            check(DGifGetExtension(gif.get(), &code, &block));
        }
        while (block)
            check(DGifGetExtensionNext(gif.get(), &block));
    }
    return {gif->ImageCount, height, width, 3};
}

} // namespace

Tensor decodeGif(std::string_view bytes)
{
    Tensor frames = newImage(DType::UInt8, shapeOfGif(bytes));
    const auto gif = openGif(bytes);
    check(DGifSlurp(gif.get()));
    check(gif->ImageCount == frames.dim(0) ? GIF_OK : GIF_ERROR);
    const int64_t height = frames.dim(1);
    const int64_t width = frames.dim(2);
    const int64_t frameSize = height * width * 3;
    uint8_t* canvas = frames.mutableData<uint8_t>();
    std::fill_n(canvas, frameSize, 0);
    for (int frame = 0; frame < gif->ImageCount; ++frame, canvas += frameSize) {
        if (frame > 0)
            std::copy_n(canvas - frameSize, frameSize, canvas);
        paintFrame(*gif, frame, canvas, height, width);
    }
    return frames;
}

} // namespace gs
