// Sums, extremes and their positions over some axes.

#include "engine/ops/math/functions.h"
#include "engine/ops/math/reduction.h"
#include "engine/ops/math/widening.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/parallel.h"

namespace gs {
namespace {

AxisSet axesOf(const Shape& shape, const Tensor& indices)
{
    AxisSet axes;
    dispatch<Indices>(indices.dtype(), [&]<class T>() {
        for (const T index : indices.values<T>()) {
            const int axis = shape.axis(index);
            require(!axes[axis], "axis {} of shape {} is listed twice", axis, shape);
            axes.set(axis);
        }
    });
    return axes;
}

Shape reducedShape(const Shape& shape, const AxisSet& axes, bool keepDims)
{
    Shape result;
    for (int axis = 0; axis < shape.rank(); ++axis) {
        if (!axes[axis] || keepDims)
            result.append(axes[axis] ? 1 : shape[axis]);
    }
    return result;
}

void reductionShape(Inference& inference)
{
    const Shape& shape = inference.shape(0);
    const bool keepDims = inference.node().attr<bool>("keep_dims");
    const int64_t axisCount = inference.shape(1).size();
    if (shape.hasRank() && inference.value(1))
        inference.set(0, reducedShape(shape, axesOf(shape, *inference.value(1)), keepDims));
    else if (keepDims)
        inference.set(0, Shape::ofRank(shape.rank()));
    else if (shape.hasRank() && axisCount >= 0)
        inference.set(0, Shape::ofRank(shape.rank() - axisCount));
}

/// Fills `output`, which has the input's dtype and the reduced shape.
using Reducer = void (*)(const Tensor& input, const AxisSet& axes, Tensor& output);

Kernel reducing(const Node& node, Reducer reduce)
{
    return [reduce, keepDims = node.attr<bool>("keep_dims")](Call& call) {
        const Tensor& input = call.in(0);
        const AxisSet axes = axesOf(input.shape(), call.in(1));
        reduce(input, axes, call.allocate(0, input.dtype(), reducedShape(input.shape(), axes, keepDims)));
    };
}

template <Reduction reduction>
void plain(const Tensor& input, const AxisSet& axes, Tensor& output)
{
    reduceAxes(reduction, input, axes, output);
}

/// An extreme of nothing is the dtype's own limit, which a cast of the wide limit is not.
template <Reduction reduction>
Kernel extreme(const Node& node)
{
    const auto dtype = node.attr<DType>("T");
    const Kernel kernel = kernelFor<WideReals>(node, [&]<class>() { return reducing(node, plain<reduction>); });
    if (!isInteger(dtype) || WideReals::holds(dtype))
        return kernel;
    return [=](Call& call) {
        const bool isEmpty = call.in(0).size() == 0;
        kernel(call);
        dispatch<Integers>(dtype, [&]<class T>() {
            using Limits = std::numeric_limits<T>;
            if (isEmpty)
                std::ranges::fill(call.out().mutableValues<T>(),
                                  reduction == Reduction::Max ? Limits::min() : Limits::max());
        });
    };
}

template <Reduction reduction>
Kernel arithmetic(const Node& node)
{
    return kernelFor<WideNumbers>(node, [&]<class>() { return reducing(node, plain<reduction>); });
}

template <Reduction reduction>
Kernel logical(const Node& node)
{
    return reducing(node, [](const Tensor& input, const AxisSet& axes, Tensor& output) {
        require(input.dtype() == DType::Bool, "expected a tensor of bool, but got {}", input.dtype());
        Tensor bytes(DType::UInt8, output.shape());
        reduceAxes(reduction, input.reinterpreted(DType::UInt8, input.shape()), axes, bytes);
        std::ranges::copy(bytes.values<uint8_t>(), output.mutableData<bool>());
    });
}

template <class T>
void mean(const Tensor& input, const AxisSet& axes, Tensor& output)
{
    reduceAxes(Reduction::Sum, input, axes, output);
    const auto count = static_cast<decltype(std::real(T()))>(input.size() / std::max<int64_t>(output.size(), 1));
    for (T& value : output.mutableValues<T>())
        value /= count;
}

template <class T>
void integerMean(const Tensor& input, const AxisSet& axes, Tensor& output)
{
    Tensor sums(dtypeOf<T>, output.shape());
    reduceAxes(Reduction::Sum, cast(input, dtypeOf<T>), axes, sums);
    for (T& sum : sums.mutableValues<T>())
        sum /= static_cast<T>(std::max<int64_t>(input.size() / output.size(), 1));
    castInto(output, sums, input.dtype());
}

Kernel meanKernel(const Node& node)
{
    const auto dtype = node.attr<DType>("T");
    if (isInteger(dtype))
        return reducing(node, isUnsigned(dtype) ? integerMean<uint64_t> : integerMean<int64_t>);
    return kernelFor<Inexact>(node, [&]<class T>() { return reducing(node, mean<T>); });
}

template <class T>
void euclideanNorm(const Tensor& input, const AxisSet& axes, Tensor& output)
{
    Tensor squares = input;
    for (T& value : squares.mutableValues<T>())
        value *= math::conj(value);
    reduceAxes(Reduction::Sum, squares, axes, output);
    for (T& value : output.mutableValues<T>())
        value = static_cast<T>(std::sqrt(value));
}

Kernel euclideanNormKernel(const Node& node)
{
    return kernelFor<WideNumbers>(node, [&]<class T>() { return reducing(node, euclideanNorm<T>); });
}

/// The first of equal extremes wins, and a NaN never does.
template <class T, class Better>
void findPositions(const T* input, AxisSplit split, T worst, int64_t* positions)
{
    parallelFor(split.outer, static_cast<double>(split.length * split.inner), [&](int64_t begin, int64_t end) {
        constexpr int64_t width = 64;
        for (int64_t outer = begin; outer < end; ++outer) {
            const T* block = input + outer * split.length * split.inner;
            for (int64_t first = 0; first < split.inner; first += width) {
                const int64_t count = std::min(width, split.inner - first);
                int64_t* found = positions + outer * split.inner + first;
                T best[width];
                std::fill_n(best, count, worst);
                std::fill_n(found, count, 0);
                const auto consider = [&](int64_t row, int64_t at) {
                    if (const T value = block[row * split.inner + first + at]; Better()(value, best[at])) {
                        best[at] = value;
                        found[at] = row;
                    }
                };
                for (int64_t row = 0; count == 1 && row < split.length; ++row)
                    consider(row, 0);
                for (int64_t row = 0; count > 1 && row < split.length; ++row) {
                    for (int64_t at = 0; at < count; ++at)
                        consider(row, at);
                }
            }
        }
    });
}

Shape withoutAxis(Shape shape, int64_t axis)
{
    shape.erase(axis);
    return shape;
}

template <bool isMax>
Kernel position(const Node& node)
{
    using List = Types<float, double, int64_t, uint64_t, bool>;
    return kernelFor<List>(node, [&]<class T>() {
        return [dtype = node.attr<DType>("output_type")](Call& call) {
            const Tensor& input = call.in(0);
            const int64_t axis = call.in(1).toInt();
            const AxisSplit split = splitAround(input.shape(), axis);
            require(split.length > 0, "axis {} of shape {} is empty, so it has no extreme", axis, input.shape());
            Tensor positions(DType::Int64, withoutAxis(input.shape(), axis));
            using Limits = std::numeric_limits<T>;
            findPositions<T, std::conditional_t<isMax, std::greater<>, std::less<>>>(
                input.data<T>(), split, isMax ? Limits::lowest() : Limits::max(), positions.mutableData<int64_t>());
            castInto(call.out(), positions, dtype);
        };
    });
}

void positionShape(Inference& inference)
{
    const Shape& shape = inference.shape(0);
    const std::optional<int64_t> axis = inference.toInt(1);
    inference.set(0, axis ? withoutAxis(shape, *axis) : Shape::ofRank(shape.rank() - 1));
}

} // namespace

void addReductionOps(OpRegistry& ops)
{
    ops.add({
        {"Sum", arithmetic<Reduction::Sum>, reductionShape},
        {"Prod", arithmetic<Reduction::Product>, reductionShape},
        {"Max", extreme<Reduction::Max>, reductionShape},
        {"Min", extreme<Reduction::Min>, reductionShape},
        {"Any", logical<Reduction::Max>, reductionShape},
        {"All", logical<Reduction::Min>, reductionShape},
        {"Mean", meanKernel, reductionShape},
        {"EuclideanNorm", euclideanNormKernel, reductionShape},
        {"ArgMax", position<true>, positionShape},
        {"ArgMin", position<false>, positionShape},
    });
}

} // namespace gs
