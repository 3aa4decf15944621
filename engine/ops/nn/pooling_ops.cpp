// Max and average pooling, and their gradients.

#include "engine/ops/array/operands.h"
#include "engine/ops/math/precision.h"
#include "engine/ops/math/simd.h"
#include "engine/ops/math/widening.h"
#include "engine/ops/nn/sliding.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/parallel.h"

namespace gs {
namespace {

using Sizes = std::vector<int64_t>;
using Ordered = Types<float, double, int64_t>;

/// A pool's window is in its attributes, or in its last two inputs.
class Pool {
public:
    Pool(const Node& node, const Sizes& sizes, const Sizes& strides)
        : channelWindow(channelWindowOf(node, sizes, strides))
        , spec(node, channelWindow > 1 ? Sizes(sizes.size(), 1) : strides)
        , m_sizes(spec.spatial(channelWindow > 1 ? Sizes(sizes.size(), 1) : sizes, "ksize"))
    {
    }
    explicit Pool(const Node& node)
        : Pool(node, node.attr<Sizes>("ksize"), node.attr<Sizes>("strides"))
    {
    }

    /// Without the taps that only ever see padding, so that a window far larger than its input costs nothing extra.
    Window over(const Shape& input) const
    {
        Window window = spec.over(input, m_sizes);
        for (WindowAxis& axis : window.axes) {
            if (axis.input <= 0 || axis.output <= 0)
                continue;
            const int64_t leading = std::clamp<int64_t>(-axis.start(axis.output - 1), 0, axis.size - 1);
            const int64_t trailing = std::max<int64_t>(axis.size - axis.before - axis.input, 0);
            axis.size -= leading + trailing;
            axis.before -= leading;
            axis.after -= trailing;
        }
        return window;
    }
    Shape outputShape(const Window& window) const
    {
        require(window.channels == unknownDim || window.channels % channelWindow == 0,
                "a window of {} channels does not divide the input's {}", channelWindow, window.channels);
        return window.outputShape(window.channels == unknownDim ? unknownDim : window.channels / channelWindow);
    }

    /// More than 1 for a MaxPool over the channels alone.
    int64_t channelWindow;
    WindowSpec spec;

private:
    static int64_t channelWindowOf(const Node& node, const Sizes& sizes, const Sizes& strides)
    {
        const bool isAllowed = (node.op == "MaxPool" || node.op == "MaxPoolV2") && !hasChannelsFirst(node);
        const bool isOverChannels =
            isAllowed && sizes.size() == 4 && sizes == Sizes{1, 1, 1, sizes[3]} && strides == sizes;
        return isOverChannels ? std::max<int64_t>(sizes[3], 1) : 1;
    }

    Shape m_sizes;
};

template <class List, class Make>
Kernel pooling(const Node& node, std::vector<int> images, Make make)
{
    return kernelFor<List>(node, [&]<class T>() {
        const auto compute = make.template operator()<T>();
        if (node.inputNamed("ksize") < 0)
            return withChannelsLast(node, images, [compute, pool = Pool(node)](Call& call) { compute(call, pool); });
        return withChannelsLast(node, images, [compute, node](Call& call) {
            const int last = call.inputCount() - 1;
            compute(call, Pool(node, call.in(last - 1).toInts(), call.in(last).toInts()));
        });
    });
}

/// As in TensorFlow, a window over two axes starts from the lowest finite number of the node's `dtype`.
template <class T>
void maxPool(Call& call, const Pool& pool, DType dtype)
{
    const Tensor& input = call.in(0);
    const Window window = pool.over(input.shape());
    Tensor& output = call.allocate(0, input.dtype(), pool.outputShape(window));
    if (pool.channelWindow == 1)
        return window.rank == 2 ? maxWindows(input, window, output, -largestFinite(dtype))
                                : maxWindows(input, window, output);
    for (const T* first = input.data<T>(); T & maximum : output.mutableValues<T>()) {
        maximum = *std::max_element(first, first + pool.channelWindow);
        first += pool.channelWindow;
    }
}

Kernel maxPoolKernel(const Node& node)
{
    return pooling<Ordered>(node, {0}, [&]<class T>() {
        return [dtype = node.attr<DType>("T")](Call& call, const Pool& pool) { maxPool<T>(call, pool, dtype); };
    });
}

/// Divides each output pixel by the number of its taps that are not padding.
template <class T>
void divideByTaps(const Window& window, Tensor& sums)
{
    const auto inside = [&](int axis, int64_t position) {
        const auto [first, end] = window.axes[axis].tapsInside(position);
        return end - first;
    };
    T* values = sums.mutableData<T>();
    const int64_t width = window.axes[2].output;
    const int64_t height = window.axes[1].output;
    const int64_t channels = window.channels;
    parallelFor(sums.size() ? sums.size() / (width * channels) : 0, 0.3 * width * channels,
                [&](int64_t begin, int64_t end) {
                    for (int64_t row = begin; row < end; ++row) {
                        const int64_t rows = inside(0, row / height % window.axes[0].output) * inside(1, row % height);
                        for (int64_t x = 0; x < width; ++x) {
                            const auto taps = static_cast<T>(rows * inside(2, x));
                            for (T& value : std::span(values + (row * width + x) * channels, channels))
                                value /= taps;
                        }
                    }
                });
}

template <class T>
void avgPool(Call& call, const Pool& pool)
{
    const Window window = pool.over(call.in(0).shape());
    sumWindows(call.in(0), window, call.allocate(0, call.in(0).dtype(), pool.outputShape(window)));
    divideByTaps<T>(window, call.out());
}

/// Each image goes to one thread, so `visit(outputPixel)` may add to that image's input pixels.
template <class Visit>
void forEachOutputPixel(const Window& window, Visit visit)
{
    const int64_t pixels = window.channels ? window.outputPixels() : 0;
    parallelFor(pixels ? window.batch : 0, 1.0 * pixels * window.channels * window.taps(),
                [&](int64_t begin, int64_t end) {
                    for (int64_t pixel = begin * pixels; pixel < end * pixels; ++pixel)
                        visit(pixel);
                });
}

template <class T>
void avgPoolGrad(Call& call, const Pool& pool)
{
    const Shape shape = pool.spec.toChannelsLast(Operands(call).asShape(0));
    const Window window = pool.over(shape);
    Tensor shares = call.in(1);
    expectGradientShape(shares.shape(), pool.outputShape(window));
    divideByTaps<T>(window, shares);
    call.out() = Tensor::zeros(dtypeOf<T>, shape);
    const T* share = shares.data<T>();
    T* result = call.out().mutableData<T>();
    const int64_t channels = window.channels;
    forEachOutputPixel(window, [&](int64_t pixel) {
        window.forEachTap(pixel, [=](int64_t, int64_t source) {
            GS_INDEPENDENT
            for (int64_t at = 0; at < channels; ++at)
                result[source * channels + at] += share[pixel * channels + at];
        });
    });
}

/// Calls use(outputIndex, inputIndex) with the first maximum of each window and channel.
template <class T, class Use>
void forEachMaximum(const Tensor& input, const Window& window, Use use)
{
    constexpr int64_t block = 64;
    const T* values = input.data<T>();
    const int64_t channels = window.channels;
    forEachOutputPixel(window, [&](int64_t pixel) {
        for (int64_t first = 0; first < channels; first += block) {
            const int64_t count = std::min(block, channels - first);
            T best[block];
            int32_t distance[block];
            int64_t origin = -1;
            window.forEachTap(pixel, [&](int64_t, int64_t source) {
                const T* candidates = values + source * channels + first;
                if (origin < 0) {
                    origin = source;
                    std::copy_n(candidates, count, best);
                    std::fill_n(distance, count, 0);
                }
                const auto here = static_cast<int32_t>(source - origin);
                for (int64_t at = 0; at < count; ++at) {
                    const bool isBetter = candidates[at] > best[at];
                    distance[at] = choose(isBetter, here, distance[at]);
                    best[at] = choose(isBetter, candidates[at], best[at]);
                }
            });
            for (int64_t at = 0; origin >= 0 && at < count; ++at)
                use(pixel * channels + first + at, (origin + distance[at]) * channels + first + at);
        }
    });
}

template <class T>
void maxPoolGrad(Call& call, const Pool& pool)
{
    const Window window = pool.over(call.in(0).shape());
    expectGradientShape(call.in(2).shape(), pool.outputShape(window));
    call.out() = Tensor::zeros(dtypeOf<T>, call.in(0).shape());
    const T* gradient = call.in(2).data<T>();
    T* result = call.out().mutableData<T>();
    forEachMaximum<T>(cast(call.in(0), dtypeOf<T>), window,
                      [=](int64_t outputAt, int64_t inputAt) { result[inputAt] += gradient[outputAt]; });
}

/// Fetches the gradient from the first element of each window that equals the pool's output.
template <class T>
void maxPoolGradGrad(Call& call, const Pool& pool)
{
    const Tensor input = cast(call.in(0), dtypeOf<T>);
    const Tensor maxima = cast(call.in(1), dtypeOf<T>);
    const Window window = pool.over(input.shape());
    expectGradientShape(call.in(2).shape(), input.shape());
    call.out() = Tensor::zeros(dtypeOf<T>, merge(maxima.shape(), pool.outputShape(window)));
    T* result = call.out().mutableData<T>();
    forEachOutputPixel(window, [&](int64_t pixel) {
        for (int64_t channel = 0; channel < window.channels; ++channel) {
            const int64_t to = pixel * window.channels + channel;
            bool isFound = false;
            window.forEachTap(pixel, [&](int64_t, int64_t source) {
                const int64_t from = source * window.channels + channel;
                if (input.data<T>()[from] == maxima.data<T>()[to] && !std::exchange(isFound, true))
                    result[to] = call.in(2).data<T>()[from];
            });
        }
    });
}

/// In three dimensions, TensorFlow gives a window's gradient to each element that ties for its maximum.
template <class T>
void maxPool3DGrad(Call& call, const Pool& pool)
{
    constexpr T tieWithin = 1e-5;
    const Tensor input = cast(call.in(0), dtypeOf<T>);
    const Window window = pool.over(input.shape());
    Tensor maxima(dtypeOf<T>, pool.outputShape(window));
    expectGradientShape(call.in(2).shape(), maxima.shape());
    maxWindows(input, window, maxima);
    call.out() = Tensor::zeros(dtypeOf<T>, input.shape());
    const T* values = input.data<T>();
    const T* maximum = maxima.data<T>();
    const T* gradient = call.in(2).data<T>();
    T* result = call.out().mutableData<T>();
    const int64_t channels = window.channels;
    forEachOutputPixel(window, [&](int64_t pixel) {
        window.forEachTap(pixel, [=](int64_t, int64_t source) {
            for (int64_t from = pixel * channels, to = source * channels; from < (pixel + 1) * channels; ++from, ++to)
                result[to] += choose(std::abs(values[to] - maximum[from]) < tieWithin, gradient[from], T(0));
        });
    });
}

Kernel maxPoolWithArgmax(const Node& node)
{
    return pooling<Ordered>(node, {0}, [&]<class T>() {
        return [withBatch = node.attr<bool>("include_batch_in_index"),
                dtype = node.attr<DType>("Targmax")](Call& call, const Pool& pool) {
            const Window window = pool.over(call.in(0).shape());
            call.out() = Tensor::zeros(dtypeOf<T>, pool.outputShape(window));
            T* maxima = call.out().mutableData<T>();
            const T* values = call.in(0).data<T>();
            Tensor positions = Tensor::zeros(DType::Int64, call.out().shape());
            auto* position = positions.mutableData<int64_t>();
            forEachMaximum<T>(call.in(0), window, [&](int64_t outputAt, int64_t inputAt) {
                maxima[outputAt] = values[inputAt];
                position[outputAt] = withBatch ? inputAt : inputAt % (window.inputPixels() * window.channels);
            });
            castInto(call.out(1), positions, dtype);
        };
    });
}

Kernel maxPoolGradWithArgmax(const Node& node)
{
    return pooling<Ordered>(node, {}, [&]<class T>() {
        return [withBatch = node.attr<bool>("include_batch_in_index")](Call& call, const Pool& pool) {
            const Window window = pool.over(call.in(0).shape());
            expectGradientShape(call.in(1).shape(), pool.outputShape(window));
            expectGradientShape(call.in(1).shape(), call.in(2).shape());
            call.out() = Tensor::zeros(dtypeOf<T>, call.in(0).shape());
            const Sizes positions = call.in(2).toInts();
            const std::span<T> result = call.out().mutableValues<T>();
            for (int64_t at = 0; at < std::ssize(positions); ++at) {
                const int64_t image = withBatch ? 0 : at / (window.outputPixels() * window.channels);
                const int64_t target = positions[at] + image * window.inputPixels() * window.channels;
                require(target >= 0 && target < std::ssize(result), "the argmax {} is outside an input of shape {}",
                        positions[at], call.in(0).shape());
                result[target] += call.in(1).data<T>()[at];
            }
        };
    });
}

void poolShape(Inference& inference)
{
    const Node& node = inference.node();
    const int last = inference.inputCount() - 1;
    const bool isFixed = node.inputNamed("ksize") < 0;
    if (!isFixed && !(inference.value(last - 1) && inference.value(last)))
        return inference.set(0, Shape::ofRank(4));
    const Pool pool = isFixed ? Pool(node) : Pool(node, *inference.toInts(last - 1), *inference.toInts(last));
    const Shape shape = pool.outputShape(pool.over(pool.spec.toChannelsLast(inference.shape(0))));
    for (int output = 0; output < inference.outputCount(); ++output)
        inference.set(output, pool.spec.fromChannelsLast(shape));
}

int imageRank(const Node& node)
{
    return node.op.find("3D") == std::string_view::npos ? 4 : 5;
}

} // namespace

void addPoolingOps(OpRegistry& ops)
{
    const auto inputShape = [](Inference& in) { in.set(0, in.shape(0).withRank(imageRank(in.node()))); };
    ops.add({
        {"MaxPool", maxPoolKernel, poolShape},
        {"AvgPool", [](const Node& node) { return pooling<Floats>(node, {0}, []<class T>() { return avgPool<T>; }); },
         poolShape},
        {"AvgPoolGrad",
         [](const Node& node) { return pooling<Floats>(node, {1}, []<class T>() { return avgPoolGrad<T>; }); },
         [](Inference& in) { in.set(0, in.asShape(0).withRank(imageRank(in.node()))); }},
        {"MaxPoolGrad",
         [](const Node& node) {
             return pooling<Ordered>(node, {0, 2}, []<class T>() { return maxPoolGrad<T>; });
         },
         inputShape},
        {"MaxPool3DGrad",
         [](const Node& node) {
             return pooling<Floats>(node, {0, 2}, []<class T>() { return maxPool3DGrad<T>; });
         },
         inputShape},
        {"MaxPoolGradGrad",
         [](const Node& node) {
             return pooling<Ordered>(node, {0, 1, 2}, []<class T>() { return maxPoolGradGrad<T>; });
         },
         poolShape},
        {"MaxPoolWithArgmax", maxPoolWithArgmax, poolShape},
        {"MaxPoolGradWithArgmax", maxPoolGradWithArgmax, inputShape},
    });
    ops.alias("MaxPool", {"MaxPoolV2", "MaxPool3D"});
    ops.alias("AvgPool", {"AvgPool3D"});
    ops.alias("AvgPoolGrad", {"AvgPool3DGrad"});
    ops.alias("MaxPoolGrad", {"MaxPoolGradV2"});
    ops.alias("MaxPoolGradGrad", {"MaxPoolGradGradV2", "MaxPool3DGradGrad"});
}

} // namespace gs
