#include "engine/ops/nn/window.h"

#include <fmt/ranges.h>

namespace gs {
namespace {

/// Keeps products of attributes far from overflow.
constexpr int64_t largestAttribute = std::numeric_limits<int32_t>::max();

int rankOf(const Node& node, const std::vector<int64_t>& strides)
{
    if (node.op == "Conv")
        return std::clamp(static_cast<int>(strides.size()) - 2, 1, Window::maxAxes);
    return node.op.find("3D") != std::string_view::npos || node.op == "ExtractVolumePatches" ? 3 : 2;
}

void place(WindowAxis& axis, bool isSame)
{
    require(axis.size != 0 && axis.size <= largestAttribute, "a window cannot have the size {}", axis.size);
    const bool isKnown = axis.input != unknownDim && axis.size != unknownDim;
    const int64_t reach = (axis.size - 1) * axis.dilation + 1;
    if (isSame) {
        axis.output = axis.input == unknownDim ? unknownDim : (axis.input + axis.stride - 1) / axis.stride;
        const int64_t padding =
            isKnown ? std::max<int64_t>(0, (axis.output - 1) * axis.stride + reach - axis.input) : 0;
        axis.before = padding / 2;
        axis.after = padding - axis.before;
    } else {
        axis.output = isKnown ? (axis.padded() - reach + axis.stride) / axis.stride : unknownDim;
        if (isKnown && axis.output < 0)
            throw Error(fmt::format("a window of size {} does not fit an input of size {}", reach, axis.padded()),
                        "Use a larger input, or SAME padding.");
    }
}

} // namespace

Shape Window::outputShape(int64_t outputChannels) const
{
    Shape shape{batch};
    for (int axis = maxAxes - rank; axis < maxAxes; ++axis)
        shape.append(axes[axis].output);
    shape.append(outputChannels);
    return shape;
}

WindowSpec::WindowSpec(const Node& node)
    : WindowSpec(node, node.attr<std::vector<int64_t>>("strides"))
{
}

WindowSpec::WindowSpec(const Node& node, const std::vector<int64_t>& strideList)
    : m_channelsFirst(hasChannelsFirst(node))
    , m_rank(rankOf(node, strideList))
{
    const std::string_view dilationsName = node.hasAttr("rates") ? "rates" : "dilations";
    const std::vector<int64_t> dilationList = node.attrOr(dilationsName, std::vector<int64_t>());
    const Shape strides = spatial(strideList, "strides");
    const Shape dilations =
        spatial(dilationList.empty() ? std::vector<int64_t>(m_rank + 2, 1) : dilationList, dilationsName);
    for (int axis = 0; axis < m_rank; ++axis)
        m_axes[Window::maxAxes - m_rank + axis] = {.stride = strides[axis], .dilation = dilations[axis]};

    const auto padding = node.attr<std::string>("padding");
    m_isSame = padding == "SAME";
    if (padding == "EXPLICIT")
        readPaddings(node.attr<std::vector<int64_t>>("explicit_paddings"));
    else
        require(m_isSame || padding == "VALID", "the padding must be SAME, VALID or EXPLICIT, not {}", padding);
}

void WindowSpec::readPaddings(const std::vector<int64_t>& paddings)
{
    require(paddings.size() == 2 * (m_rank + 2), "explicit_paddings {} must have {} entries", paddings,
            2 * (m_rank + 2));
    const int firstSpatial = m_channelsFirst ? 2 : 1;
    for (int at = 0; at < std::ssize(paddings); ++at) {
        const int axis = at / 2 - firstSpatial;
        const bool isSpatial = axis >= 0 && axis < m_rank;
        require(paddings[at] >= 0 && paddings[at] <= (isSpatial ? largestAttribute : 0),
                "explicit_paddings {} must be 0 for the batch and channels, and not negative", paddings);
        if (isSpatial) {
            WindowAxis& padded = m_axes[Window::maxAxes - m_rank + axis];
            (at % 2 ? padded.after : padded.before) = paddings[at];
        }
    }
}

Shape WindowSpec::spatial(const std::vector<int64_t>& list, std::string_view name) const
{
    const bool inRange = std::ranges::all_of(list, [](int64_t size) { return size > 0 && size <= largestAttribute; });
    require(list.size() == m_rank + 2 && inRange, "{} {} must be {} positive numbers", name, list, m_rank + 2);
    const Shape ordered = toChannelsLast(list);
    require(ordered[0] == 1 && ordered[-1] == 1, "{} {} must be 1 for the batch and the channels", name, list);
    return ordered.slice(1, -1);
}

Window WindowSpec::over(const Shape& input, const Shape& sizes) const
{
    const Shape images = input.withRank(m_rank + 2);
    Window window{images[0], images[m_rank + 1], m_rank, m_axes};
    for (int at = 0; at < m_rank; ++at) {
        WindowAxis& axis = window.axes[Window::maxAxes - m_rank + at];
        axis.input = images[at + 1];
        axis.size = sizes[at];
        place(axis, m_isSame);
    }
    return window;
}

std::vector<int64_t> gridOffsets(const std::array<int64_t, 3>& sizes, const std::array<int64_t, 3>& steps)
{
    std::vector<int64_t> offsets;
    offsets.reserve(sizes[0] * sizes[1] * sizes[2]);
    for (int64_t k = 0; k < sizes[0]; ++k) {
        for (int64_t j = 0; j < sizes[1]; ++j) {
            for (int64_t i = 0; i < sizes[2]; ++i)
                offsets.push_back(k * steps[0] + j * steps[1] + i * steps[2]);
        }
    }
    return offsets;
}

void expectGradientShape(const Shape& gradient, const Shape& output)
{
    require(gradient == output, "the gradient has the shape {}, but the output that it belongs to has {}", gradient,
            output);
}

} // namespace gs
