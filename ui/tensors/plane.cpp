#include "ui/tensors/plane.h"

#include "engine/tensor/text.h"
#include "engine/tensor/view.h"

namespace gs {
namespace {

using Axes = std::vector<int>;

/// The last `count` axes whose size is not 1, or as many as there are.
Axes lastLongAxes(const Shape& shape, size_t count)
{
    Axes axes;
    for (int axis = shape.rank() - 1; axis >= 0 && axes.size() < count; --axis) {
        if (shape[axis] != 1)
            axes.insert(axes.begin(), axis);
    }
    return axes;
}

bool isColourCount(int64_t size)
{
    return size == 1 || size == 3 || size == 4;
}

/// Height, width and channels. Channels come last, unless a square plane or three colours say otherwise.
std::optional<Axes> pictureAxes(const Shape& shape)
{
    const int last = shape.rank() - 1;
    if (shape.rank() < 3)
        return std::nullopt;
    const bool isSquareLast = shape[-1] == shape[-2] && shape[-2] != shape[-3];
    const bool hasColoursFirst = shape[-3] == 3 && shape[-2] > 4;
    if (!isColourCount(shape[-1]) && (isSquareLast || hasColoursFirst))
        return Axes{last - 1, last, last - 2};
    return Axes{last - 2, last - 1, last};
}

std::optional<Axes> numericAxes(TensorMode mode, const Shape& shape)
{
    const std::optional<Axes> picture = pictureAxes(shape);
    const bool hasArea = picture && shape[(*picture)[0]] > 1 && shape[(*picture)[1]] > 1;
    const Axes flat = lastLongAxes(shape, 2);
    switch (mode) {
    case TensorMode::Heatmap:
        return hasArea && shape.rank() == 4 ? Axes{(*picture)[0], (*picture)[1]} : flat;
    case TensorMode::Image:
        if (hasArea && isColourCount(shape[picture->back()]))
            return picture;
        return flat.size() == 2 ? std::optional(flat) : std::nullopt;
    case TensorMode::Channels:
        return hasArea && shape[picture->back()] > 1 ? picture : std::nullopt;
    case TensorMode::Classes:
        return lastLongAxes(shape, 1);
    default:
        Axes all(shape.rank());
        std::iota(all.begin(), all.end(), 0);
        return all;
    }
}

} // namespace

std::optional<Axes> shownAxes(TensorMode mode, const Tensor& tensor)
{
    if (mode == TensorMode::Table)
        return lastLongAxes(tensor.shape(), 2);
    return isNumeric(tensor.dtype()) && tensor.size() > 1 ? numericAxes(mode, tensor.shape()) : std::nullopt;
}

TensorMode usualMode(const Tensor& tensor)
{
    constexpr int64_t smallestSide = 12;
    const std::optional<Axes> axes = pictureAxes(tensor.shape());
    if (!axes || std::min(tensor.dim((*axes)[0]), tensor.dim((*axes)[1])) < smallestSide)
        return TensorMode::Table;
    // A convolution's kernel starts with its two short sides.
    if (tensor.rank() == 4 && tensor.dim(0) == tensor.dim(1) && axes->back() == 1)
        return TensorMode::Table;
    const int64_t channels = tensor.dim(axes->back());
    return channels == 1 || channels == 3 ? TensorMode::Image
        : tensor.rank() == 4              ? TensorMode::Channels
                                          : TensorMode::Table;
}

Plane::Plane(const Tensor& whole, const Axes& axes, const std::vector<int64_t>& position)
    : wholeShape(whole.shape())
{
    const Strides wholeStrides(wholeShape);
    for (int axis = 0; axis < whole.rank(); ++axis)
        offset += std::ranges::count(axes, axis) > 0 ? 0 : position[axis] * wholeStrides[axis];
    View view(offset);
    Shape shape;
    for (const int axis : axes) {
        view.addAxis(whole.dim(axis), strides.emplace_back(wholeStrides[axis]));
        shape.append(whole.dim(axis));
    }
    values = whole.size() == 0 ? Tensor(whole.dtype(), {0}) : view.read(whole, shape);
}

int64_t Plane::wholeIndex(int64_t index) const
{
    int64_t whole = offset;
    for (int axis = values.rank() - 1; axis >= 0; index /= values.dim(axis--))
        whole += index % values.dim(axis) * strides[axis];
    return whole;
}

std::string Plane::describe(int64_t index) const
{
    constexpr size_t longest = 300;
    const std::string value = elementText(values, index).substr(0, longest);
    return wholeShape.isScalar() ? value : fmt::format("{} = {}", indexText(wholeShape, wholeIndex(index)), value);
}

} // namespace gs
