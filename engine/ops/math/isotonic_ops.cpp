// The nearest falling sequence to each row, by pooling neighbours that rise.

#include "engine/ops/registry.h"
#include "engine/tensor/cast.h"

namespace gs {
namespace {

struct Pool {
    double mean() const { return sum / static_cast<double>(count); }

    double sum;
    int64_t count;
};

void regress(std::span<double> row, int32_t* segments)
{
    std::vector<Pool> pools;
    for (const double value : row) {
        Pool pool{value, 1};
        for (; !pools.empty() && pools.back().mean() < pool.mean(); pools.pop_back())
            pool = {pool.sum + pools.back().sum, pool.count + pools.back().count};
        pools.push_back(pool);
    }
    auto next = row.begin();
    for (int32_t segment = 0; const Pool& pool : pools) {
        next = std::fill_n(next, pool.count, pool.mean());
        segments = std::fill_n(segments, pool.count, segment++);
    }
}

Kernel isotonicRegression(const Node& node)
{
    return [dtype = node.outputTypes[0]](Call& call) {
        Tensor rows = cast(call.in(0), DType::Float64);
        const int64_t length = rows.dim(-1);
        auto* segments = call.allocate(1, DType::Int32, rows.shape()).mutableData<int32_t>();
        for (int64_t first = 0; first < rows.size(); first += length)
            regress(rows.mutableValues<double>().subspan(first, length), segments + first);
        castInto(call.out(0), rows, dtype);
    };
}

} // namespace

void addIsotonicOps(OpRegistry& ops)
{
    ops.add({"IsotonicRegression", isotonicRegression, shapeOfInput()});
}

} // namespace gs
