// Adding a vector along the channels.

#include "engine/ops/array/operands.h"
#include "engine/ops/math/elementwise.h"
#include "engine/ops/math/reduction.h"
#include "engine/ops/nn/layout.h"

namespace gs {
namespace {

int channelAxis(const Shape& shape, bool channelsFirst)
{
    requireRankAtLeast(shape, 2);
    return channelsFirst ? 1 : -1;
}

void checkBias(const Shape& value, const Shape& bias, int axis)
{
    require(bias.isCompatibleWith({value[axis]}), "a bias of shape {} does not fit the {} channels of shape {}", bias,
            value[axis], value);
}

Kernel biasAdd(const Node& node)
{
    return kernelFor<WideNumbers>(node, [&]<class T>() {
        return
            [loop = binaryLoop<T, Cost::Trivial>(std::plus<T>()), channelsFirst = hasChannelsFirst(node)](Call& call) {
                const Shape value = call.in(0).shape();
                Shape bias = call.in(1).shape();
                checkBias(value, bias, channelAxis(value, channelsFirst));
                while (channelsFirst && bias.rank() < value.rank() - 1)
                    bias.append(1);
                applyBinary(loop, call, value, bias);
            };
    });
}

void biasAddShape(Inference& inference)
{
    const Shape& value = inference.shape(0);
    const int axis = channelAxis(value, hasChannelsFirst(inference.node()));
    checkBias(value, inference.shape(1), axis);
    inference.set(0, value.with(axis, mergeDims(value[axis], inference.shape(1)[0])));
}

Kernel biasAddGrad(const Node& node)
{
    return kernelFor<WideNumbers>(node, [&]<class>() {
        return [channelsFirst = hasChannelsFirst(node)](Call& call) {
            const Tensor& gradient = call.in(0);
            const int axis = gradient.shape().axis(channelAxis(gradient.shape(), channelsFirst));
            reduceAxes(Reduction::Sum, gradient, AxisSet().set().reset(axis),
                       call.allocate(0, gradient.dtype(), {gradient.dim(axis)}));
        };
    });
}

void biasAddGradShape(Inference& inference)
{
    const Shape& gradient = inference.shape(0);
    inference.set(0, {gradient[channelAxis(gradient, hasChannelsFirst(inference.node()))]});
}

} // namespace

void addBiasOps(OpRegistry& ops)
{
    ops.add({
        {"BiasAdd", biasAdd, biasAddShape},
        {"BiasAddGrad", biasAddGrad, biasAddGradShape},
    });
    ops.alias("BiasAdd", {"BiasAddV1"});
}

} // namespace gs
