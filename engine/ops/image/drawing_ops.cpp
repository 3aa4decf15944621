// Drawing the outlines of boxes on images.

#include "engine/ops/array/operands.h"
#include "engine/tensor/cast.h"

namespace gs {
namespace {

/// Red, green, blue and alpha, ten times. A grey image gets white.
Tensor defaultColours(int64_t channels)
{
    if (channels == 1)
        return Tensor::from<float>({1}, {1, 1});
    const std::vector<std::array<float, 4>> colours{
        {1, 1, 0, 1},       {0, 0, 1, 1},    {1, 0, 0, 1},    {0, 1, 0, 1}, {0.5F, 0, 0.5F, 1},
        {0.5F, 0.5F, 0, 1}, {0.5F, 0, 0, 1}, {0, 0, 0.5F, 1}, {0, 1, 1, 1}, {1, 0, 1, 1}};
    Tensor table(DType::Float32, {std::ssize(colours), 4});
    std::memcpy(table.mutableBytes(), colours.data(), table.byteSize());
    return table;
}

/// An edge that lies outside the image is left out.
void drawBox(float* image, const Shape& shape, const float* box, const float* colour)
{
    const auto pixelOf = [&](int corner) {
        const int64_t size = shape[corner % 2];
        const double position = std::trunc(box[corner] * static_cast<float>(size - 1));
        return std::isnan(position) ? -1 : static_cast<int64_t>(std::clamp<double>(position, -1, size));
    };
    const auto paint = [&](int64_t y, int64_t x) {
        if (y >= 0 && y < shape[0] && x >= 0 && x < shape[1])
            std::copy_n(colour, shape[2], image + (y * shape[1] + x) * shape[2]);
    };
    const auto [top, left, bottom, right] = std::array{pixelOf(0), pixelOf(1), pixelOf(2), pixelOf(3)};
    if (top > bottom || left > right)
        return;
    for (int64_t x = left; x <= right; ++x) {
        paint(top, x);
        paint(bottom, x);
    }
    for (int64_t y = top; y <= bottom; ++y) {
        paint(y, left);
        paint(y, right);
    }
}

Shape canvasShape(const Operands& in)
{
    const Shape images = in.shape(0).withRank(4);
    merge(in.shape(1), {images[0], unknownDim, 4});
    require(images[3] != 0 && images[3] != 2 && images[3] <= 4, "images need 1, 3 or 4 channels, but have shape {}",
            images);
    return images;
}

void drawBoxes(Call& call, const Shape& shape)
{
    const Tensor colours = call.inputCount() > 2 && call.in(2).size() > 0 ? call.in(2) : defaultColours(shape[3]);
    require(colours.rank() == 2 && colours.dim(1) >= shape[3], "colors of shape {} do not suit images of shape {}",
            colours.shape(), shape);
    Tensor canvas = cast(call.in(0), DType::Float32);
    const Tensor& boxes = call.in(1);
    const Shape image = shape.slice(1);
    for (int64_t box = 0; canvas.size() > 0 && box < boxes.size() / 4; ++box)
        drawBox(canvas.mutableData<float>() + box / boxes.dim(1) * image.size(), image, boxes.data<float>() + 4 * box,
                colours.data<float>() + box % boxes.dim(1) % colours.dim(0) * colours.dim(1));
    castInto(call.out(), canvas, call.in(0).dtype());
}

} // namespace

void addDrawingOps(OpRegistry& ops)
{
    ops.add(shaped("DrawBoundingBoxes", canvasShape, drawBoxes));
    ops.alias("DrawBoundingBoxes", {"DrawBoundingBoxesV2"});
}

} // namespace gs
