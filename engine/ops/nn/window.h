#pragma once

#include "engine/ops/nn/layout.h"

namespace gs {

struct WindowAxis {
    int64_t input = 1;
    int64_t size = 1;
    int64_t stride = 1;
    int64_t dilation = 1;
    int64_t before = 0; ///< Padding.
    int64_t after = 0;
    int64_t output = 1;

    int64_t padded() const { return before + input + after; }
    int64_t start(int64_t position) const { return position * stride - before; }
    /// The taps of the window at an output position that fall inside the input.
    std::pair<int64_t, int64_t> tapsInside(int64_t position) const
    {
        const int64_t first = start(position);
        if (dilation == 1)
            return {std::max<int64_t>(0, -first), std::min(size, input - first)};
        return {std::max<int64_t>(0, (dilation - 1 - first) / dilation),
                std::min(size, (input - first + dilation - 1) / dilation)};
    }
};

/// A window that slides over a batch of channels-last images. In a shape rule, any size may be unknown.
struct Window {
    static constexpr int maxAxes = 3;

    int64_t inputPixels() const { return axes[0].input * axes[1].input * axes[2].input; }
    int64_t outputPixels() const { return axes[0].output * axes[1].output * axes[2].output; }
    int64_t taps() const { return axes[0].size * axes[1].size * axes[2].size; }
    Shape outputShape(int64_t outputChannels) const;

    /// Calls visit(tap, inputPixel) for the taps of one output pixel that fall inside the input. Pixels are counted
    /// over the whole batch.
    template <class Visit>
    void forEachTap(int64_t outputPixel, Visit visit) const
    {
        const auto& [depth, height, width] = axes;
        const int64_t x = outputPixel % width.output;
        const int64_t y = outputPixel / width.output % height.output;
        const int64_t slice = outputPixel / width.output / height.output;
        const int64_t z = slice % depth.output;
        const auto [firstZ, endZ] = depth.tapsInside(z);
        const auto [firstY, endY] = height.tapsInside(y);
        const auto [firstX, endX] = width.tapsInside(x);
        for (int64_t k = firstZ; k < endZ; ++k) {
            const int64_t plane = slice / depth.output * depth.input + depth.start(z) + k * depth.dilation;
            for (int64_t j = firstY; j < endY; ++j) {
                const int64_t row = plane * height.input + height.start(y) + j * height.dilation;
                for (int64_t i = firstX; i < endX; ++i)
                    visit((k * height.size + j) * width.size + i,
                          row * width.input + width.start(x) + i * width.dilation);
            }
        }
    }

    int64_t batch = 0;
    int64_t channels = 0;
    int rank = 2; ///< How many of the axes, from the last, the images have.
    std::array<WindowAxis, maxAxes> axes;
};

/// How a node's window moves, from its attributes.
class WindowSpec {
public:
    explicit WindowSpec(const Node& node);
    WindowSpec(const Node& node, const std::vector<int64_t>& strides);

    /// `input` has the channels last, and `sizes` starts with the window's size on each axis.
    Window over(const Shape& input, const Shape& sizes) const;
    /// The spatial entries of a list that has one for each axis of the node's input. The others must be 1.
    Shape spatial(const std::vector<int64_t>& list, std::string_view name) const;

    int rank() const { return m_rank; }
    Shape toChannelsLast(const Shape& shape) const { return gs::toChannelsLast(shape, m_channelsFirst); }
    Shape fromChannelsLast(const Shape& shape) const { return gs::fromChannelsLast(shape, m_channelsFirst); }

private:
    void readPaddings(const std::vector<int64_t>& paddings);

    bool m_channelsFirst;
    bool m_isSame = false;
    int m_rank;
    std::array<WindowAxis, Window::maxAxes> m_axes;
};

/// The offsets of all points of a grid, in row-major order.
std::vector<int64_t> gridOffsets(const std::array<int64_t, 3>& sizes, const std::array<int64_t, 3>& steps);

/// Throws unless a gradient has the shape of the output that it belongs to.
void expectGradientShape(const Shape& gradient, const Shape& output);

} // namespace gs
