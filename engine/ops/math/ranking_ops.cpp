// The largest values of each row.

#include "engine/ops/array/operands.h"
#include "engine/ops/math/widening.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/parallel.h"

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

template <class T>
void findTop(const T* row, int64_t length, int64_t count, std::vector<std::pair<T, int64_t>>& best)
{
    const auto comesFirst = [](const auto& a, const auto& b) {
        return isAbove(a.first, b.first) || (!isAbove(b.first, a.first) && a.second < b.second);
    };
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

Kernel topK(const Node& node)
{
    return kernelFor<Rankable>(node, [&]<class T>() {
        return [node](Call& call) {
            const Shape shape = topShape(node, call);
            const int64_t count = shape[-1];
            const int64_t length = call.in(0).dim(-1);
            Tensor indices(DType::Int64, shape);
            auto* index = indices.mutableData<int64_t>();
            T* value = call.allocate(0, dtypeOf<T>, shape).template mutableData<T>();
            parallelFor(count ? shape.size() / count : 0, length + 30.0 * count, [&](int64_t begin, int64_t end) {
                std::vector<std::pair<T, int64_t>> best;
                for (int64_t row = begin; row < end; ++row) {
                    findTop(call.in(0).data<T>() + row * length, length, count, best);
                    for (int64_t at = 0; at < count; ++at)
                        std::tie(value[row * count + at], index[row * count + at]) = best[at];
                }
            });
            castInto(call.out(1), indices, node.outputTypes[1]);
        };
    });
}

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
        {"NthElement", nthElement, ruleFrom(nthShape)},
        opFrom<InTopK>("InTopK"),
    });
    ops.alias("TopK", {"TopKV2"});
    ops.alias("InTopK", {"InTopKV2"});
}

} // namespace gs
