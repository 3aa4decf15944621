#include "engine/ops/math/reduction.h"

#include "engine/ops/math/folding.h"
#include "engine/ops/math/widening.h"
#include "engine/tensor/parallel.h"

namespace gs {
namespace {

constexpr double costOfElement = 0.15;

/// Folds `blocks` consecutive blocks of `length` rows of `inner` elements, each block into one row.
template <class Fold, class T>
void foldBlocks(const T* input, int64_t blocks, int64_t length, int64_t inner, T* output)
{
    for (int64_t block = 0; block < blocks; ++block, output += inner) {
        if (inner == 1) {
            *output = foldRow<Fold>(input, length);
            input += length;
            continue;
        }
        std::fill_n(output, inner, Fold::identity);
        for (int64_t row = 0; row < length; ++row, input += inner) {
            GS_INDEPENDENT
            for (int64_t at = 0; at < inner; ++at)
                output[at] = Fold::combine(output[at], input[at]);
        }
    }
}

/// A long axis is folded in pieces, and then the pieces are: that bounds the rounding and gives the threads work.
template <class Fold, class T>
void foldMiddle(const T* input, AxisSplit split, T* output)
{
    auto fold = foldBlocks<Fold, T>;
    if constexpr (!isComplexType<T>)
        fold = vectorised<foldBlocks<Fold, T>>();
    const int64_t piece = split.inner == 1 ? 4096 : 128;
    const int64_t inner = split.inner;
    Tensor partials;
    while (split.length > piece) {
        const int64_t pieces = (split.length + piece - 1) / piece;
        Tensor folded(dtypeOf<T>, {split.outer, pieces, inner});
        T* target = folded.mutableData<T>();
        parallelFor(split.outer * pieces, costOfElement * piece * inner, [&](int64_t begin, int64_t end) {
            for (int64_t item = begin; item < end; ++item) {
                const int64_t first = item % pieces * piece;
                fold(input + (item / pieces * split.length + first) * inner, 1, std::min(piece, split.length - first),
                     inner, target + item * inner);
            }
        });
        partials = std::move(folded);
        input = partials.data<T>();
        split.length = pieces;
    }
    parallelFor(split.outer, costOfElement * split.length * inner + 1, [&](int64_t begin, int64_t end) {
        fold(input + begin * split.length * inner, end - begin, split.length, inner, output + begin * inner);
    });
}

} // namespace

AxisSplit splitAround(const Shape& shape, int64_t axis)
{
    const int middle = shape.axis(axis);
    return {shape.slice(0, middle).size(), shape[middle], shape.slice(middle + 1).size()};
}

void reduceMiddle(Reduction reduction, const Tensor& input, const AxisSplit& split, Tensor& output)
{
    if (output.size() == 0)
        return;
    dispatch<Join<WideNumbers, Types<uint8_t>>>(input.dtype(), [&]<class T>() {
        const auto fold = [&]<class Fold>(Fold) { foldMiddle<Fold>(input.data<T>(), split, output.mutableData<T>()); };
        if constexpr (!std::is_same_v<T, uint8_t>) {
            if (reduction == Reduction::Sum)
                return fold(SumOf<T>());
            if (reduction == Reduction::Product)
                return fold(ProductOf<T>());
        }
        if constexpr (!isComplexType<T>) {
            if (reduction == Reduction::Max)
                return fold(MaxOf<T>());
            if (reduction == Reduction::Min)
                return fold(MinOf<T>());
        }
        failOnDType(input.dtype());
    });
}

void reduceAxes(Reduction reduction, const Tensor& input, const AxisSet& axes, Tensor& output)
{
    if (input.size() == 0)
        return reduceMiddle(reduction, input, {output.size(), 0, 1}, output);

    // Each pass takes the last run of reduced axes that is left.
    const Shape& shape = input.shape();
    Tensor partial;
    AxisSplit split;
    for (int axis = shape.rank() - 1;;) {
        const Tensor& source = partial.hasValue() ? partial : input;
        for (; axis >= 0 && (!axes[axis] || shape[axis] == 1); --axis)
            split.inner *= shape[axis];
        for (split.length = 1; axis >= 0 && (axes[axis] || shape[axis] == 1); --axis)
            split.length *= shape[axis];
        split.outer = source.size() / (split.length * split.inner);
        if (split.outer * split.inner == output.size())
            return reduceMiddle(reduction, source, split, output);
        Tensor next(input.dtype(), {split.outer, split.inner});
        reduceMiddle(reduction, source, split, next);
        partial = std::move(next);
    }
}

} // namespace gs
