#include "engine/tensor/selection.h"

namespace gs {
namespace {

using Kind = Subscript::Kind;

struct Range {
    int64_t first;
    int64_t count;
};

Range resolve(const Subscript& item, int64_t size)
{
    if (!item.isKnown)
        return {0, unknownDim};
    require(item.step != 0, "the step of a slice cannot be 0");
    if (size == unknownDim)
        return {0, unknownDim};
    const bool forwards = item.step > 0;
    const int64_t lowest = forwards ? 0 : -1;
    const int64_t highest = forwards ? size : size - 1;
    const auto place = [&](int64_t index) { return std::clamp(index < 0 ? index + size : index, lowest, highest); };
    const int64_t first = item.hasBegin ? place(item.begin) : forwards ? lowest : highest;
    const int64_t last = item.hasEnd ? place(item.end) : forwards ? highest : lowest;
    if (forwards ? last <= first : last >= first)
        return {0, 0};
    return {first, item.step == 1 ? last - first : (last - first + (forwards ? -1 : 1)) / item.step + 1};
}

int64_t resolveIndex(const Subscript& item, const Shape& whole, int axis)
{
    const int64_t size = whole[axis];
    if (!item.isKnown || size == unknownDim)
        return 0;
    require(item.begin >= -size && item.begin < size, "index {} is out of range for axis {} of shape {}", item.begin,
            axis, whole);
    return item.begin < 0 ? item.begin + size : item.begin;
}

/// How many axes no item names.
int spareAxes(const Shape& whole, std::span<const Subscript> items)
{
    int named = 0;
    int ellipses = 0;
    for (const Subscript& item : items) {
        named += item.kind == Kind::Range || item.kind == Kind::Index;
        ellipses += item.kind == Kind::Ellipsis;
    }
    require(ellipses <= 1, "a subscript may hold one ellipsis, but this has {}", ellipses);
    require(named <= whole.rank(), "{} indices are too many for shape {}", named, whole);
    return whole.rank() - named;
}

} // namespace

ElementSelection::ElementSelection(const Shape& whole, std::span<const Subscript> items)
{
    if (!whole.hasRank()) {
        shape = whole;
        return;
    }
    const int spare = spareAxes(whole, items);
    const Strides strides(whole);
    int axis = 0;
    const auto take = [&](Range range, int64_t step) {
        shape.append(range.count);
        view.addAxis(range.count, strides[axis] * step).skip(range.first * strides[axis]);
        ++axis;
    };
    for (const Subscript& item : items) {
        if (item.kind == Kind::Range) {
            take(resolve(item, whole[axis]), item.step);
        } else if (item.kind == Kind::Index) {
            view.skip(resolveIndex(item, whole, axis) * strides[axis]);
            ++axis;
        } else if (item.kind == Kind::NewAxis) {
            shape.append(1);
        } else {
            for (int count = 0; count < spare; ++count)
                take({0, whole[axis]}, 1);
        }
    }
    while (axis < whole.rank())
        take({0, whole[axis]}, 1);
}

void ElementSelection::assign(Tensor& target, const Tensor& values) const
{
    Shape given = values.shape();
    while (given.rank() > shape.rank() && given[0] == 1)
        given.erase(0);
    view.write(target, values.size() == 1 ? values : repeated(values.reshaped(given), shape));
}

} // namespace gs
