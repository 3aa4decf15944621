// The largest values of each row.

#include "engine/ops/array/operands.h"
#include "engine/ops/math/reduction.h"
#include "engine/ops/math/widening.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/parallel.h"
#include "engine/tensor/view.h"

namespace gs {
namespace {

using Rankable = Types<float, double, int64_t, uint64_t>;

/// A strict order even with NaNs, which count as the largest.
template <class T>
bool isAbove(T a, T b)
{
    return a > b || (a != a && b == b);
}

Shape topShape(const Node& node, const Operands& in)
{
    const int64_t count = in.count() > 1 ? in.dim(1) : node.attr<int64_t>("k");
    const Shape& input = in.shape(0);
    requireRankAtLeast(input, 1);
    require(count >= (in.count() > 1 ? unknownDim : 0) && (input[-1] == unknownDim || count <= input[-1]),
            "cannot take the top {} of rows of shape {}", count, input);
    return input.with(-1, count);
}

constexpr auto comesFirst = [](const auto& a, const auto& b) {
    return isAbove(a.first, b.first) || (!isAbove(b.first, a.first) && a.second < b.second);
};

template <class T>
void findTop(const T* row, int64_t length, int64_t count, std::vector<std::pair<T, int64_t>>& best)
{
    const auto keepBest = [&] {
        std::nth_element(best.begin(), best.begin() + count - 1, best.end(), comesFirst);
        best.resize(count);
        return best.back().first;
    };
    // Candidates pile up to twice the count. Then the worse half goes, and raises the bar for the rest.
    best.clear();
    int64_t at = 0;
    for (; at < std::min(length, 2 * count); ++at)
        best.emplace_back(row[at], at);
    for (T bar = keepBest(); at < length; ++at) {
        if (row[at] <= bar)
            continue;
        best.emplace_back(row[at], at);
        if (std::ssize(best) == 2 * count)
            bar = keepBest();
    }
    keepBest();
    std::ranges::sort(best, comesFirst);
}

/// The same in the order that TensorFlow leaves them in: a heap.
template <class T>
void findTopUnsorted(const T* row, int64_t length, int64_t count, std::vector<std::pair<T, int64_t>>& best)
{
    best.clear();
    for (int64_t at = 0; at <= count; ++at)
        best.emplace_back(row[at], at);
    std::ranges::make_heap(best, comesFirst);
    std::ranges::pop_heap(best, comesFirst);
    best.pop_back();
    for (int64_t at = count + 1; at < length; ++at) {
        if (!comesFirst(std::pair(row[at], at), best.front()))
            continue;
        std::ranges::pop_heap(best, comesFirst);
        best.back() = {row[at], at};
        std::ranges::push_heap(best, comesFirst);
    }
}

/// The values and their int64 positions.
template <class T>
std::pair<Tensor, Tensor> topOfRows(const Tensor& rows, int64_t count, bool isSorted)
{
    const int64_t length = rows.dim(-1);
    Tensor values(dtypeOf<T>, rows.shape().with(-1, count));
    Tensor indices(DType::Int64, values.shape());
    T* value = values.mutableData<T>();
    auto* index = indices.mutableData<int64_t>();
    const auto find = isSorted || count == length ? findTop<T> : findTopUnsorted<T>;
    parallelFor(count ? values.size() / count : 0, length + 30.0 * count, [&](int64_t begin, int64_t end) {
        std::vector<std::pair<T, int64_t>> best;
        for (int64_t row = begin; row < end; ++row) {
            find(rows.data<T>() + row * length, length, count, best);
            for (int64_t at = 0; at < count; ++at)
                std::tie(value[row * count + at], index[row * count + at]) = best[at];
        }
    });
    return {std::move(values), std::move(indices)};
}

Kernel topK(const Node& node)
{
    return kernelFor<Rankable>(node, [&]<class T>() {
        return [node, isSorted = node.attr<bool>("sorted")](Call& call) {
            const auto [values, indices] = topOfRows<T>(call.in(0), topShape(node, call)[-1], isSorted);
            call.out(0) = values;
            castInto(call.out(1), indices, node.outputTypes[1]);
        };
    });
}

/// On a CPU, the answer is exact.
class ApproximateTop {
public:
    explicit ApproximateTop(const Node& node)
        : m_count(node.attr<int64_t>("k"))
        , m_axis(node.attr<int64_t>("reduction_dimension"))
        , m_wholeLength(node.attr<int64_t>("reduction_input_size_override"))
        , m_recall(node.attr<float>("recall_target"))
        , m_wantsLargest(node.attr<bool>("is_max_k"))
        , m_isAggregated(node.attr<bool>("aggregate_to_topk"))
    {
        require(m_count >= 0 && m_recall > 0 && m_recall <= 1,
                "k {} must not be negative, and recall_target {} must lie in (0, 1]", m_count, m_recall);
    }

    void infer(Inference& inference) const
    {
        for (const int output : {0, 1})
            inference.set(output, inference.shape(0).with(m_axis, countIn(inference.shape(0))));
    }

    void run(Call& call) const
    {
        const Tensor& input = call.in(0);
        const int64_t count = countIn(input.shape());
        const AxisSplit split = splitAround(input.shape(), m_axis);
        constexpr int64_t lastTwoSwapped[] = {0, 2, 1};
        const Tensor rows = withAxes(input.reshaped({split.outer, split.length, split.inner}), lastTwoSwapped);
        const auto [values, indices] = topOfRows<double>(oriented(cast(rows, DType::Float64)), count, true);
        const Shape shape = input.shape().with(m_axis, count);
        castInto(call.out(0), withAxes(oriented(values), lastTwoSwapped).reshaped(shape), input.dtype());
        castInto(call.out(1), withAxes(indices, lastTwoSwapped).reshaped(shape), DType::Int32);
    }

private:
    Tensor oriented(Tensor values) const
    {
        for (double& value : m_wantsLargest ? std::span<double>() : values.mutableValues<double>())
            value = -value;
        return values;
    }

    /// Unless they are aggregated, as many candidates come out as a TPU would keep, in whole tiles.
    int64_t countIn(const Shape& input) const
    {
        const int64_t length = input[m_axis];
        require(length == unknownDim || m_count <= length, "cannot take the top {} along axis {} of shape {}", m_count,
                m_axis, input);
        const int64_t tile = input.rank() == 1 ? 1024 : 128;
        if (m_isAggregated || length <= tile)
            return m_isAggregated ? m_count : length;
        if (m_count <= 1 || m_recall == 1)
            return m_count <= 1 ? tile : length;
        const double needed = std::clamp<double>((1.0 - m_count) / std::log(m_recall), tile, length);
        const uint64_t reduction =
            std::min(std::bit_floor<uint64_t>(std::max(m_wholeLength, length) / static_cast<int64_t>(needed)),
                     std::bit_ceil<uint64_t>(length / tile));
        return reduction <= 1 ? length : static_cast<int64_t>((length - 1) / tile / reduction + 1) * tile;
    }

    int64_t m_count;
    int64_t m_axis;
    int64_t m_wholeLength;
    double m_recall;
    bool m_wantsLargest;
    bool m_isAggregated;
};

void topShapes(Inference& inference)
{
    inference.set(0, topShape(inference.node(), inference));
    inference.set(1, inference.out(0).shape);
}

Shape nthShape(const Operands& in)
{
    requireRankAtLeast(in.shape(0), 1);
    const int64_t length = in.shape(0)[-1];
    require(length == unknownDim || in.dim(1) < length, "rows of {} have no element {}", length, in.dim(1));
    return in.shape(0).slice(0, -1);
}

Kernel nthElement(const Node& node)
{
    return kernelFor<Rankable>(node, [&]<class T>() {
        return [reverse = node.attr<bool>("reverse")](Call& call) {
            const std::span<T> result = call.allocate(0, dtypeOf<T>, nthShape(call)).template mutableValues<T>();
            const int64_t length = call.in(0).dim(-1);
            const int64_t fromTop = reverse ? call.in(1).toInt() : length - 1 - call.in(1).toInt();
            Tensor rows = call.in(0);
            for (T* row = rows.mutableData<T>(); T & value : result) {
                std::nth_element(row, row + fromTop, row + length, isAbove<T>);
                value = row[fromTop];
                row += length;
            }
        };
    });
}

struct InTopK {
    explicit InTopK(const Node& node)
        : fixedCount(node.attrOr<int64_t>("k", 0))
    {
    }
    static Shape shape(const Operands& in)
    {
        return {mergeDims(in.shape(0).withRank(2)[0], in.shape(1).withRank(1)[0])};
    }
    /// False wherever a prediction is not finite, or the target is no class.
    void run(Call& call, const Shape& shape) const
    {
        const int64_t count = call.inputCount() > 2 ? call.in(2).toInt() : fixedCount;
        const int64_t classes = call.in(0).dim(1);
        const Ints targets(call.in(1));
        bool* result = call.allocate(0, DType::Bool, shape).mutableData<bool>();
        for (int64_t example = 0; example < shape[0]; ++example) {
            const auto row = call.in(0).values<float>().subspan(example * classes, classes);
            const int64_t target = targets[example];
            result[example] = target >= 0 && target < classes
                && std::ranges::all_of(row, [](float score) { return std::isfinite(score); })
                && std::ranges::count_if(row, [&](float score) { return score > row[target]; }) < count;
        }
    }

    int64_t fixedCount;
};

} // namespace

void addRankingOps(OpRegistry& ops)
{
    ops.add({
        {"TopK", topK, topShapes},
        opFrom<ApproximateTop>("ApproxTopK"),
        {"NthElement", nthElement, ruleFrom(nthShape)},
        opFrom<InTopK>("InTopK"),
    });
    ops.alias("TopK", {"TopKV2"});
    ops.alias("InTopK", {"InTopKV2"});
}

} // namespace gs
