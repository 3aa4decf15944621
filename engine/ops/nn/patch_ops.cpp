// Patches of images, and greyscale dilation.

#include "engine/ops/array/operands.h"
#include "engine/ops/math/widening.h"
#include "engine/ops/nn/padding.h"
#include "engine/tensor/view.h"

namespace gs {
namespace {

struct Patches {
    explicit Patches(const Node& node)
        : spec(node)
        , sizes(spec.spatial(node.attr<std::vector<int64_t>>("ksizes"), "ksizes"))
    {
    }
    Shape shape(const Operands& in) const
    {
        const Window window = spec.over(in.shape(0), sizes);
        return window.outputShape(multiplyDims(sizes.size(), window.channels));
    }
    void run(Call& call, const Shape& shape) const
    {
        const Window window = spec.over(call.in(0).shape(), sizes);
        if (shape.size() == 0) {
            call.allocate(0, call.in(0).dtype(), shape);
            return;
        }
        const PaddedImages images(call.in(0), window);
        View view;
        view.addAxis(window.batch, images.outputSteps[0]);
        for (int axis = 0; axis < Window::maxAxes; ++axis)
            view.addAxis(window.axes[axis].output, images.outputSteps[axis + 1]);
        for (int axis = 0; axis < Window::maxAxes; ++axis)
            view.addAxis(window.axes[axis].size, images.tapSteps[axis]);
        view.addAxis(window.channels, 1).read(call.out(), images.tensor, shape);
    }

    WindowSpec spec;
    Shape sizes;
};

Shape dilatedShape(const WindowSpec& spec, const Operands& in)
{
    const Window window = spec.over(in.shape(0), in.shape(1).withRank(3));
    return window.outputShape(mergeDims(window.channels, in.shape(1)[2]));
}

/// The input pixel nearest to the start of a window, which takes the gradient if no sum is finite.
int64_t cornerOf(const Window& window, int64_t outputPixel)
{
    const auto& [depth, height, width] = window.axes;
    const auto nearest = [](const WindowAxis& axis, int64_t at) {
        return std::max<int64_t>(0, axis.start(at % axis.output));
    };
    const int64_t row = outputPixel / width.output;
    return (row / height.output * height.input + nearest(height, row)) * width.input + nearest(width, outputPixel);
}

/// Calls use(outputIndex, value, operandIndices) with the first largest sum of input and filter in each window.
template <class T, class Use>
void forEachPeak(const WindowSpec& spec, const Call& call, const Shape& shape, Use use)
{
    const Window window = spec.over(call.in(0).shape(), call.in(1).shape());
    const T* input = call.in(0).data<T>();
    const T* filter = call.in(1).data<T>();
    const int64_t channels = window.channels;
    for (int64_t at = 0, size = shape.size(); at < size; ++at) {
        T peak = std::numeric_limits<T>::lowest();
        std::array<int64_t, 2> where{cornerOf(window, at / channels) * channels + at % channels, at % channels};
        window.forEachTap(at / channels, [&, channel = at % channels](int64_t tap, int64_t pixel) {
            const std::array here{pixel * channels + channel, tap * channels + channel};
            if (const T sum = input[here[0]] + filter[here[1]]; sum > peak) {
                peak = sum;
                where = here;
            }
        });
        use(at, peak, where);
    }
}

using Dilatable = Join<Floats, Indices>;

Kernel dilation(const Node& node)
{
    return kernelFor<Dilatable>(node, [&]<class T>() {
        return [spec = WindowSpec(node)](Call& call) {
            T* result = call.allocate(0, dtypeOf<T>, dilatedShape(spec, call)).template mutableData<T>();
            forEachPeak<T>(spec, call, call.out().shape(), [&](int64_t at, T peak, auto) { result[at] = peak; });
        };
    });
}

template <int operand>
Kernel dilationGradient(const Node& node)
{
    return kernelFor<Dilatable>(node, [&]<class T>() {
        return [spec = WindowSpec(node)](Call& call) {
            const Tensor& gradient = call.in(2);
            expectGradientShape(gradient.shape(), dilatedShape(spec, call));
            call.out() = Tensor::zeros(dtypeOf<T>, call.in(operand).shape());
            T* result = call.out().mutableData<T>();
            forEachPeak<T>(spec, call, gradient.shape(),
                           [&](int64_t at, T, auto where) { result[where[operand]] += gradient.data<T>()[at]; });
        };
    });
}

} // namespace

void addPatchOps(OpRegistry& ops)
{
    ops.add({
        opFrom<Patches>("ExtractImagePatches"),
        opFrom<Patches>("ExtractVolumePatches"),
        {"Dilation2D", dilation, [](Inference& in) { in.set(0, dilatedShape(WindowSpec(in.node()), in)); }},
        {"Dilation2DBackpropInput", dilationGradient<0>, shapeOfInput(0)},
        {"Dilation2DBackpropFilter", dilationGradient<1>, shapeOfInput(1)},
    });
}

} // namespace gs
