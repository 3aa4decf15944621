#include "engine/ops/nn/layout.h"

#include "engine/tensor/view.h"

#include <numeric>

namespace gs {
namespace {

Tensor rearranged(const Tensor& images, Shape (*reorder)(const Shape&, bool))
{
    std::vector<int64_t> axes(images.rank());
    std::iota(axes.begin(), axes.end(), 0);
    return withAxes(images, reorder(axes, true).dims());
}

} // namespace

bool hasChannelsFirst(const Node& node)
{
    const auto format = node.attrOr<std::string>("data_format", "NHWC");
    if (format == "NCHW" || format == "NCDHW" || format == "CHANNELS_FIRST")
        return true;
    if (format == "NHWC" || format == "NDHWC" || format == "CHANNELS_LAST")
        return false;
    throw Error(fmt::format("the data_format {} is not implemented", format), "Use NHWC or NCHW.");
}

Shape toChannelsLast(const Shape& shape, bool channelsFirst)
{
    return channelsFirst && shape.rank() > 2 ? shape.slice(0, 1) + shape.slice(2) + shape.slice(1, 2) : shape;
}

Shape fromChannelsLast(const Shape& shape, bool channelsFirst)
{
    return channelsFirst && shape.rank() > 2 ? shape.slice(0, 1) + shape.slice(-1) + shape.slice(1, -1) : shape;
}

Kernel withChannelsLast(const Node& node, std::vector<int> moved, Kernel kernel, bool movesOutput)
{
    if (!hasChannelsFirst(node))
        return kernel;
    return [moved = std::move(moved), kernel = std::move(kernel), movesOutput](Call& call) {
        std::vector<Tensor> inputs;
        for (int input = 0; input < call.inputCount(); ++input)
            inputs.push_back(call.in(input));
        for (const int input : moved)
            inputs[input] = rearranged(inputs[input], toChannelsLast);
        std::vector<Tensor> outputs =
            runKernel(kernel, std::move(inputs), call.outputCount(), call.resources(), call.environment());
        if (movesOutput)
            outputs[0] = rearranged(outputs[0], fromChannelsLast);
        for (int output = 0; output < call.outputCount(); ++output)
            call.out(output) = std::move(outputs[output]);
    };
}

} // namespace gs
