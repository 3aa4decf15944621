// Sums of many tensors, and running totals along an axis.

#include "engine/ops/array/combine.h"
#include "engine/ops/math/elementwise.h"
#include "engine/ops/math/folding.h"
#include "engine/ops/math/reduction.h"
#include "engine/tensor/parallel.h"

namespace gs {
namespace {

/// Works in blocks, so that the partial sum stays in the cache.
void addAll(const BinaryLoop& add, Call& call)
{
    const Tensor& first = call.in(0);
    for (int input = 0; input < call.inputCount(); ++input) {
        const Tensor& term = call.in(input);
        require(term.dtype() == add.input && term.shape() == first.shape(),
                "every input must be {} of shape {}, but input {} is {} of shape {}", add.input, first.shape(), input,
                term.dtype(), term.shape());
    }
    if (call.inputCount() == 1) {
        call.out() = first;
        return;
    }
    constexpr int64_t block = 2048;
    const size_t width = elementSize(add.input);
    std::byte* sum = call.allocate(0, add.input, first.shape()).mutableBytes();
    parallelFor(first.size(), 0.2 * call.inputCount(), [&](int64_t begin, int64_t end) {
        for (int64_t at = begin; at < end; at += block) {
            for (int input = 1; input < call.inputCount(); ++input)
                add.run((input == 1 ? first.bytes() : sum) + at * width, call.in(input).bytes() + at * width,
                        sum + at * width, std::min(block, end - at), Repeated::Neither, 0);
        }
    });
}

void addVariants(Call& call)
{
    call.out() = call.in(0);
    for (int input = 1; input < call.inputCount(); ++input)
        call.out() = sumOf(call.out(), call.in(input));
}

void requireTerms(const Node& node)
{
    require(node.inputCount() > 0, "there is nothing to add");
}

Kernel addN(const Node& node)
{
    requireTerms(node);
    if (node.attr<DType>("T") == DType::Variant)
        return addVariants;
    return kernelFor<WideNumbers>(node, []<class T>() {
        return [add = binaryLoop<T, Cost::Trivial>(std::plus<T>())](Call& call) { addAll(add, call); };
    });
}

void addNShape(Inference& inference)
{
    requireTerms(inference.node());
    mergedShapes(inference);
    inference.out().contents = inference.in(0).contents;
    if (inference.node().hasAttr("shape"))
        inference.set(0, merge(inference.out().shape, inference.node().attr<Shape>("shape")));
}

/// As in TensorFlow, a NaN counts as the total so far.
template <class T>
struct LogSumExpOf {
    static constexpr T identity = -std::numeric_limits<T>::infinity();
    static T combine(T a, T b)
    {
        const T peak = std::max(a, b);
        return peak == identity ? peak : peak + std::log1p(std::exp(std::min(a, b) - peak));
    }
};

/// `step` is the signed distance between rows, and the pointers are at the first row to be taken.
template <class Fold, class T>
void scanRows(const T* input, T* output, int64_t length, int64_t inner, int64_t step, bool exclusive)
{
    for (int64_t at = 0; at < inner; ++at)
        output[at] = exclusive ? Fold::identity : Fold::combine(Fold::identity, input[at]);
    input += exclusive ? 0 : step;
    if (inner == 1) {
        T total = *output;
        for (int64_t row = 1; row < length; ++row, input += step)
            output[row * step] = total = Fold::combine(total, *input);
        return;
    }
    for (int64_t row = 1; row < length; ++row, input += step, output += step) {
        GS_INDEPENDENT
        for (int64_t at = 0; at < inner; ++at)
            output[step + at] = Fold::combine(output[at], input[at]);
    }
}

template <template <class> class Fold, class List>
Kernel scan(const Node& node)
{
    return kernelFor<List>(node, [&]<class T>() {
        return [exclusive = node.attr<bool>("exclusive"), reverse = node.attr<bool>("reverse")](Call& call) {
            const AxisSplit split = splitAround(call.in(0).shape(), call.in(1).toInt());
            const T* input = call.in(0).data<T>();
            T* output = call.allocate(0, dtypeOf<T>, call.in(0).shape()).template mutableData<T>();
            const int64_t block = split.length * split.inner;
            parallelFor(block ? split.outer : 0, static_cast<double>(block), [&](int64_t begin, int64_t end) {
                for (int64_t outer = begin; outer < end; ++outer) {
                    const int64_t first = outer * block + (reverse ? block - split.inner : 0);
                    scanRows<Fold<T>>(input + first, output + first, split.length, split.inner,
                                      reverse ? -split.inner : split.inner, exclusive);
                }
            });
        };
    });
}

} // namespace

void addAccumulationOps(OpRegistry& ops)
{
    ops.add({
        {"AddN", addN, addNShape},
        {"Cumsum", scan<SumOf, WideNumbers>, shapeOfInput()},
        {"Cumprod", scan<ProductOf, WideNumbers>, shapeOfInput()},
        {"CumulativeLogsumexp", scan<LogSumExpOf, Floats>, shapeOfInput()},
    });
    ops.alias("AddN", {"AccumulateNV2"});
}

} // namespace gs
