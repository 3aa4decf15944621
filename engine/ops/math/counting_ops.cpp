// Sorting values into bins.

#include "engine/ops/array/operands.h"
#include "engine/ops/math/casting.h"
#include "engine/ops/math/widening.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/parallel.h"

#include <fmt/ranges.h>

namespace gs {
namespace {

/// Adds each value's weight, or 1, to its bin in the row that `rowOf(position)` names.
template <class RowOf>
void countInto(Call& call, const Shape& shape, const Tensor& values, bool isBinary, RowOf rowOf)
{
    const Tensor& weights = call.in(call.inputCount() - 1);
    require(weights.size() == 0 || weights.shape() == values.shape(),
            "the weights of shape {} must be empty or have the values' shape {}", weights.shape(), values.shape());
    call.out() = Tensor::zeros(weights.dtype(), shape);
    dispatch<Join<Floats, Indices>>(weights.dtype(), [&, rowOf, isBinary]<class T>() {
        const Ints bins(values);
        const int64_t size = shape[-1];
        const int64_t rows = shape.rank() == 2 ? shape[0] : 1;
        T* counts = call.out().mutableData<T>();
        const T* weight = weights.size() ? weights.data<T>() : nullptr;
        for (int64_t at = 0, end = bins.size(); at < end; ++at) {
            const int64_t row = rowOf(at);
            const int64_t bin = bins[at];
            if (bin < 0)
                fail("cannot count the negative value {}", +bin);
            if (row < 0 || row >= rows)
                fail("value {} lies in row {}, but there are {} rows", +at, +row, +rows);
            if (bin < size) {
                T& count = counts[row * size + bin];
                count = isBinary ? 1 : count + (weight ? weight[at] : 1);
            }
        }
    });
}

struct Bincount {
    explicit Bincount(const Node& node)
        : hasRows(node.op != "Bincount")
        , isBinary(node.attrOr("binary_output", false))
    {
    }
    Shape shape(const Operands& in) const
    {
        const Shape& values = in.shape(0);
        if (!hasRows)
            return {in.dim(1)};
        require(values.rank() <= 2, "expected at most 2 axes, but the shape is {}", values);
        return values.slice(0, -1) + Shape{in.dim(1)};
    }
    void run(Call& call, const Shape& shape) const
    {
        const Tensor& values = call.in(0);
        const int64_t width = shape.rank() == 2 ? values.dim(1) : 0;
        countInto(call, shape, values, isBinary, [width](int64_t at) { return width ? at / width : 0; });
    }

    bool hasRows;
    bool isBinary;
};

struct SparseBincount : Bincount {
    using Bincount::Bincount;
    static Shape shape(const Operands& in)
    {
        const Ints sizes = in.ints(2);
        require(sizes.size() != 0 && sizes.size() <= 2, "the dense shape {} must have 1 or 2 axes", sizes.toString());
        if (sizes.size() == unknownDim)
            return Shape::unknown();
        return sizes.size() == 1 ? Shape{in.dim(3)} : Shape{sizes.dim(0), in.dim(3)};
    }
    void run(Call& call, const Shape& shape) const
    {
        merge(call.in(0).shape(), {call.in(1).size(), shape.rank()});
        const Ints indices(call.in(0));
        countInto(call, shape, call.in(1), isBinary,
                  [&](int64_t at) { return shape.rank() == 2 ? indices[2 * at] : 0; });
    }
};

struct RaggedBincount : Bincount {
    using Bincount::Bincount;
    static Shape shape(const Operands& in)
    {
        const int64_t splits = in.shape(0).withRank(1)[0];
        require(splits != 0, "the row splits must not be empty");
        return {splits == unknownDim ? unknownDim : splits - 1, in.dim(2)};
    }
    void run(Call& call, const Shape& shape) const
    {
        const auto splits = call.in(0).values<int64_t>();
        require(std::ranges::is_sorted(splits), "the row splits must not fall");
        countInto(call, shape, call.in(1), isBinary,
                  [&](int64_t at) { return std::ranges::upper_bound(splits, at) - splits.begin() - 1; });
    }
};

struct Histogram {
    explicit Histogram(const Node& node)
        : dtype(node.attr<DType>("dtype"))
    {
    }
    static Shape shape(const Operands& in) { return {in.dim(2)}; }
    void run(Call& call, const Shape& shape) const
    {
        merge(call.in(1).shape(), {2});
        const double low = call.in(1).toDouble(0);
        const double high = call.in(1).toDouble(1);
        const auto bins = static_cast<double>(shape[0]);
        require(low < high && std::isfinite(high - low) && bins > 0, "cannot divide the range [{}, {}] into {} bins",
                low, high, bins);
        const bool isSingle = call.in(0).dtype() == DType::Float32;
        Tensor values;
        castQuickly(values, call.in(0), DType::Float64);
        const double* value = values.data<double>();
        Tensor places(DType::Int64, {values.size()});
        auto* place = places.mutableData<int64_t>();
        parallelFor(values.size(), 2, [=](int64_t begin, int64_t end) {
            for (int64_t at = begin; at < end; ++at) {
                require(!std::isnan(value[at]), "cannot sort a NaN into a bin");
                const double above = std::max(value[at], low) - low;
                const double bin = (isSingle ? static_cast<float>(above) : above) / ((high - low) / bins);
                place[at] = static_cast<int64_t>(std::min(bin, bins - 1));
            }
        });
        Tensor counts = Tensor::zeros(DType::Int64, shape);
        auto* count = counts.mutableData<int64_t>();
        for (const int64_t bin : places.values<int64_t>())
            ++count[bin];
        castInto(call.out(), counts, dtype);
    }

    DType dtype;
};

Kernel bucketize(const Node& node)
{
    const auto boundaries = node.attr<std::vector<float>>("boundaries");
    require(std::ranges::is_sorted(boundaries), "the boundaries {} must be sorted", boundaries);
    return kernelFor<Join<Floats, Indices>>(node, [&]<class T>() {
        return [boundaries](Call& call) {
            auto* bucket = call.allocate(0, DType::Int32, call.in(0).shape()).mutableData<int32_t>();
            for (const T value : call.in(0).values<T>())
                *bucket++ = static_cast<int32_t>(std::upper_bound(boundaries.begin(), boundaries.end(), value)
                                                 - boundaries.begin());
        };
    });
}

} // namespace

void addCountingOps(OpRegistry& ops)
{
    ops.add({
        opFrom<Bincount>("Bincount"),
        opFrom<Bincount>("DenseBincount"),
        opFrom<SparseBincount>("SparseBincount"),
        opFrom<RaggedBincount>("RaggedBincount"),
        opFrom<Histogram>("HistogramFixedWidth"),
        {"Bucketize", bucketize, shapeOfInput()},
    });
}

} // namespace gs
