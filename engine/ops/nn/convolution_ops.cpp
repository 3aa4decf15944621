// Convolutions in one to three dimensions, depthwise ones, and their gradients.

#include "engine/ops/array/operands.h"
#include "engine/ops/math/widening.h"
#include "engine/ops/nn/convolution.h"
#include "engine/ops/nn/sliding.h"
#include "engine/ops/nn/winograd.h"

namespace gs {
namespace {

using Convolvable = Types<float, double, int32_t>;

class ConvolutionSpec : public WindowSpec {
public:
    explicit ConvolutionSpec(const Node& node)
        : WindowSpec(node)
        , isDepthwise(node.op.find("Depthwise") != std::string_view::npos)
        , m_batchAxes(node.attrOr<int64_t>("batch_dims", 1))
    {
        require(m_batchAxes == 1 || (m_batchAxes >= 0 && !hasChannelsFirst(node)),
                "batch_dims {} is not implemented for this data_format", m_batchAxes);
    }

    /// `input` has the channels last.
    Window fit(const Shape& input, const Shape& filter) const
    {
        const bool isFlat = m_batchAxes == 1 || !input.hasRank();
        const Window window = over(isFlat ? input : Shape{batchOf(input).size()} + input.slice(batchOf(input).rank()),
                                   filter.withRank(rank() + 2));
        const int64_t taken = filter[-2];
        if (window.channels != unknownDim && taken != unknownDim && window.channels != taken) {
            const int64_t groups = taken && window.channels % taken == 0 ? window.channels / taken : 0;
            require(!isDepthwise && groups > 0 && (filter[-1] == unknownDim || filter[-1] % groups == 0),
                    "a filter of shape {} does not fit the {} channels of its input", filter, window.channels);
        }
        return window;
    }

    Shape outputShape(const Window& window, const Shape& input, const Shape& filter) const
    {
        const int64_t channels =
            isDepthwise ? multiplyDims(mergeDims(window.channels, filter[-2]), filter[-1]) : filter[-1];
        const Shape shape = window.outputShape(channels);
        return m_batchAxes == 1 ? shape : batchOf(input) + shape.slice(1);
    }

    /// The shape of the input with the channels last, from sizes that may leave out the batch and the channels.
    Shape inputShape(const Shape& sizes, const Shape& filter, const Shape& gradient) const
    {
        return sizes.rank() == rank() ? Shape{gradient[0]} + sizes + Shape{filter[-2]}
                                      : toChannelsLast(sizes.withRank(rank() + 2));
    }

    bool isDepthwise;

private:
    Shape batchOf(const Shape& input) const
    {
        return input.withRank(static_cast<int>(m_batchAxes) + rank() + 1).slice(0, static_cast<int>(m_batchAxes));
    }

    int64_t m_batchAxes;
};

void expectSameDType(const Tensor& a, const Tensor& b)
{
    require(a.dtype() == b.dtype(), "cannot convolve {} with {}", a.dtype(), b.dtype());
}

class Convolution {
public:
    explicit Convolution(const Node& node)
        : m_spec(node)
    {
    }

    void operator()(Call& call)
    {
        const Tensor& input = call.in(0);
        const Tensor& filter = call.in(1);
        expectSameDType(input, filter);
        const Window window = m_spec.fit(input.shape(), filter.shape());
        Tensor& output = call.allocate(0, input.dtype(), m_spec.outputShape(window, input.shape(), filter.shape()));
        if (input.size() == 0 || output.size() == 0)
            output = Tensor::zeros(output.dtype(), output.shape());
        else if (m_spec.isDepthwise || (filter.dim(-2) == 1 && window.channels > 1 && isFloat(input.dtype())))
            convolveDepthwise(input, filter, window, output);
        else if (!suitsWinograd(window, filter) || !convolveByWinograd(input, filter, window, m_transformed, output))
            convolve(input, filter, window, m_packed, output);
    }

private:
    ConvolutionSpec m_spec;
    WeightCache m_packed;
    WeightCache m_transformed;
};

Kernel convolution(const Node& node)
{
    return kernelFor<Convolvable>(node, [&]<class>() { return withChannelsLast(node, {0}, Convolution(node)); });
}

void convolutionShape(Inference& inference)
{
    const ConvolutionSpec spec(inference.node());
    const Shape input = spec.toChannelsLast(inference.shape(0));
    const Shape& filter = inference.shape(1);
    inference.set(0, spec.fromChannelsLast(spec.outputShape(spec.fit(input, filter), input, filter)));
}

/// Some versions take the operand whose gradient they give, and others only its sizes.
bool takesSizes(const Node& node, int input)
{
    return node.inputArg(input)->name.ends_with("_sizes");
}

using AddGradient = void (*)(const Tensor& other, const Tensor& gradient, const Window& window, Tensor& result);

/// The gradient of input 0, the images, or of input 1, the filter.
template <int operand, AddGradient addPlain, AddGradient addDepthwise>
Kernel backprop(const Node& node)
{
    const Kernel kernel = [spec = ConvolutionSpec(node), isSizes = takesSizes(node, operand)](Call& call) {
        const Tensor& other = call.in(1 - operand);
        const Tensor& gradient = call.in(2);
        expectSameDType(other, gradient);
        Shape shape = isSizes ? Operands(call).asShape(operand) : call.in(operand).shape();
        if (operand == 0)
            shape = spec.inputShape(shape, other.shape(), gradient.shape());
        const Shape& input = operand == 0 ? shape : other.shape();
        const Shape& filter = operand == 0 ? other.shape() : shape;
        const Window window = spec.fit(input, filter);
        expectGradientShape(gradient.shape(), spec.outputShape(window, input, filter));
        call.out() = Tensor::zeros(gradient.dtype(), shape);
        if (call.out().size() > 0 && gradient.size() > 0 && other.size() > 0)
            (spec.isDepthwise ? addDepthwise : addPlain)(other, gradient, window, call.out());
    };
    return kernelFor<Convolvable>(node, [&]<class>() {
        return operand == 0 ? withChannelsLast(node, {2}, kernel) : withChannelsLast(node, {0, 2}, kernel, false);
    });
}

Shape operandShape(const Inference& inference, int operand)
{
    return takesSizes(inference.node(), operand) ? inference.asShape(operand) : inference.shape(operand);
}

void backpropInputShape(Inference& inference)
{
    const ConvolutionSpec spec(inference.node());
    const Shape& gradient = inference.shape(2);
    Shape input = spec.inputShape(operandShape(inference, 0), inference.shape(1), gradient);
    input.set(0, mergeDims(input[0], gradient[0]));

    inference.set(0, spec.fromChannelsLast(input));
}

void backpropFilterShape(Inference& inference)
{
    inference.set(0, operandShape(inference, 1).withRank(WindowSpec(inference.node()).rank() + 2));
}

} // namespace

void addConvolutionOps(OpRegistry& ops)
{
    ops.add({
        {"Conv2D", convolution, convolutionShape},
        {"Conv2DBackpropInput", backprop<0, addInputGradient, addDepthwiseInputGradient>, backpropInputShape},
        {"Conv2DBackpropFilter", backprop<1, addFilterGradient, addDepthwiseFilterGradient>, backpropFilterShape},
    });
    ops.alias("Conv2D", {"Conv", "Conv3D", "DepthwiseConv2dNative"});
    ops.alias("Conv2DBackpropInput",
              {"Conv2DBackpropInputV2", "Conv3DBackpropInput", "Conv3DBackpropInputV2",
               "DepthwiseConv2dNativeBackpropInput"});
    ops.alias("Conv2DBackpropFilter",
              {"Conv2DBackpropFilterV2", "Conv3DBackpropFilter", "Conv3DBackpropFilterV2",
               "DepthwiseConv2dNativeBackpropFilter"});
}

} // namespace gs
