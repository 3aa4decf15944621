#include "engine/io/checkpoints/slice.h"

#include "engine/tensor/strings.h"
#include "engine/tensor/view.h"
#include "proto/checkpoint.pb.h"

#include <fmt/ranges.h>

namespace gs {
namespace {

Slice checked(Slice slice)
{
    bool fits = slice.fullShape.isKnown() && std::ssize(slice.starts) == slice.fullShape.rank();
    for (int axis = 0; fits && axis < slice.fullShape.rank(); ++axis) {
        const int64_t start = slice.starts[axis];
        const int64_t length = slice.lengths[axis];
        fits = length == Slice::wholeAxis ? start == 0
                                          : start >= 0 && length >= 0 && length <= slice.fullShape[axis] - start;
    }
    require(fits, "the slice with starts {} and lengths {} does not lie within the shape {}", slice.starts,
            slice.lengths, slice.fullShape);
    return slice;
}

/// Keys sort as their numbers do: the fewest n bytes that hold the number in 7n bits, with the top n bits flipped.
void appendOrdered(std::string& key, int64_t number)
{
    int width = 1;
    while (width < 10 && number >> (7 * width - 1) != 0 && number >> (7 * width - 1) != -1)
        ++width;
    const __uint128_t flipped = ((__uint128_t{1} << width) - 1) << (7 * width);
    const __uint128_t bits = static_cast<__uint128_t>(number) ^ flipped;
    for (int byte = width - 1; byte >= 0; --byte)
        key += static_cast<char>(bits >> (8 * byte));
}

} // namespace

Slice Slice::whole(const Shape& shape)
{
    return checked({shape, std::vector<int64_t>(shape.dims().size()), std::vector(shape.dims().size(), wholeAxis)});
}

Slice Slice::parse(std::string_view text)
{
    const auto number = [&](std::string_view word) {
        const auto value = parseNumber<int64_t>(word);
        require(value && *value >= 0, "{:?} is not a slice such as \"200 3 100,50:-\"", text);
        return *value;
    };
    Slice slice;
    const size_t lastSpace = text.rfind(' ');
    for (const std::string_view size : split(text.substr(0, lastSpace), " "))
        slice.fullShape.append(number(size));
    for (const std::string_view extent : split(text.substr(lastSpace + 1), ":")) {
        const size_t comma = std::min(extent.find(','), extent.size() - 1);
        slice.starts.push_back(extent == "-" ? 0 : number(extent.substr(0, comma)));
        slice.lengths.push_back(extent == "-" ? wholeAxis : number(extent.substr(comma + 1)));
    }
    return checked(slice);
}

Slice Slice::fromProto(const tensorflow::TensorSliceProto& proto, const Shape& fullShape)
{
    Slice slice{fullShape};
    for (const auto& extent : proto.extent()) {
        slice.starts.push_back(extent.start());
        slice.lengths.push_back(extent.has_length() ? extent.length() : wholeAxis);
    }
    return checked(slice);
}

void Slice::toProto(tensorflow::TensorSliceProto& proto) const
{
    for (size_t axis = 0; axis < starts.size(); ++axis) {
        auto& extent = *proto.add_extent();
        extent.set_start(starts[axis]);
        if (lengths[axis] != wholeAxis)
            extent.set_length(lengths[axis]);
    }
}

Shape Slice::shape() const
{
    Shape shape;
    for (int axis = 0; axis < fullShape.rank(); ++axis)
        shape.append(lengths[axis] == wholeAxis ? fullShape[axis] : lengths[axis]);
    return shape;
}

std::string Slice::key(std::string_view tensorName) const
{
    std::string key(1, '\0');
    for (const char byte : tensorName) {
        key += byte;
        if (byte == '\0' || byte == '\xff')
            key += static_cast<char>(~byte);
    }
    key += {'\0', '\1'};
    key += starts.empty() ? std::string{'\0'} : std::string{'\1', static_cast<char>(starts.size())};
    for (size_t axis = 0; axis < starts.size(); ++axis) {
        appendOrdered(key, starts[axis]);
        appendOrdered(key, lengths[axis]);
    }
    return key;
}

Slice Slice::overlap(const Slice& other) const
{
    const Shape mine = shape();
    const Shape theirs = other.shape();
    Slice both{fullShape};
    for (int axis = 0; axis < fullShape.rank(); ++axis) {
        const int64_t end = std::min(starts[axis] + mine[axis], other.starts[axis] + theirs[axis]);
        both.starts.push_back(std::max(starts[axis], other.starts[axis]));
        both.lengths.push_back(std::max<int64_t>(end - both.starts.back(), 0));
    }
    return both;
}

void copyOverlap(Tensor& target, const Slice& targetBox, const Tensor& source, const Slice& sourceBox)
{
    const Slice both = targetBox.overlap(sourceBox);
    const auto within = [&](const Slice& box) {
        std::vector<int64_t> corner(both.starts.size());
        std::ranges::transform(both.starts, box.starts, corner.begin(), std::minus{});
        return View::box(box.shape(), corner, both.shape());
    };
    within(targetBox).write(target, within(sourceBox).read(source, both.shape()));
}

} // namespace gs
