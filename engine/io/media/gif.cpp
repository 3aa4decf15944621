#include "engine/io/media/codecs.h"

#include <gif_lib.h>

namespace gs {
namespace {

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

} // namespace

Tensor decodeGif(std::string_view bytes)
{
    int error = 0;
    const auto close = [](GifFileType* gif) { DGifCloseFile(gif, nullptr); };
    const std::unique_ptr<GifFileType, decltype(close)> gif(DGifOpen(&bytes, readBytes, &error), close);
    require(gif && DGifSlurp(gif.get()) == GIF_OK, "bad GIF picture: it is damaged or cut short");
    int64_t height = 0;
    int64_t width = 0;
    for (const SavedImage& frame : std::span(gif->SavedImages, gif->ImageCount)) {
        height = std::max<int64_t>(height, frame.ImageDesc.Height);
        width = std::max<int64_t>(width, frame.ImageDesc.Width);
    }
    Tensor frames = newImage(DType::UInt8, {gif->ImageCount, height, width, 3});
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
