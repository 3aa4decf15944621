// Graham's fractional pooling, whose windows have random edges, and its gradients.

#include "engine/ops/array/operands.h"
#include "engine/ops/math/widening.h"
#include "engine/ops/nn/window.h"
#include "engine/ops/random/philox.h"
#include "engine/tensor/cast.h"

namespace gs {
namespace {

using Edges = std::vector<int64_t>;

/// The edges of the windows, down and across.
struct Grid {
    /// Calls visit(outputIndex, inputIndices) for each window and channel.
    template <class Visit>
    void forEachWindow(const Shape& input, Visit visit) const
    {
        const Shape output = outputShape(input);
        const int64_t channels = input[3];
        std::vector<int64_t> members;
        for (int64_t at = 0, size = output.size(); at < size; ++at) {
            const int64_t column = at / channels % output[2];
            const int64_t line = at / channels / output[2];
            const int64_t row = line % output[1];
            members.clear();
            for (int64_t y = edges[0][row]; y < std::min(edges[0][row + 1] + overlaps, input[1]); ++y) {
                for (int64_t x = edges[1][column]; x < std::min(edges[1][column + 1] + overlaps, input[2]); ++x)
                    members.push_back(((line / output[1] * input[1] + y) * input[2] + x) * channels + at % channels);
            }
            require(!members.empty(), "the window in row {} and column {} is empty", row, column);
            visit(at, members);
        }
    }

    Shape outputShape(const Shape& input) const
    {
        return input.withRank(4).with(1, std::ssize(edges[0]) - 1).with(2, std::ssize(edges[1]) - 1);
    }

    std::array<Edges, 2> edges;
    bool overlaps;
};

/// Windows of two sizes, in a random order.
Edges shuffledEdges(int64_t input, int64_t output, RandomWords words)
{
    Edges edges(output + 1, input / output);
    edges[0] = 0;
    std::fill_n(edges.begin() + 1, input % output, input / output + 1);
    words.shuffle(std::span(edges).subspan(1));
    std::partial_sum(edges.begin(), edges.end(), edges.begin());
    return edges;
}

/// Even steps from a random start, which is limited so that the first and the last window have the usual sizes.
Edges steppedEdges(int64_t input, int64_t output, RandomWords words)
{
    const double step = static_cast<double>(input) / static_cast<double>(output);
    const double least = std::floor(step);
    const double start =
        words.uniform() * std::min((least + 2) / step - 1, (input + 1 - least) / step - (output - 1.0));
    Edges edges{0};
    for (int64_t at = 1; at < output; ++at)
        edges.push_back(static_cast<int64_t>(std::ceil(step * (static_cast<double>(at) + start))) - 1);
    edges.push_back(input);
    return edges;
}

Shape pooledShape(const Node& node, const Shape& input)
{
    const auto ratios = node.attr<std::vector<float>>("pooling_ratio");
    require(ratios.size() == 4 && ratios[0] == 1 && ratios[1] >= 1 && ratios[2] >= 1 && ratios[3] == 1,
            "pooling_ratio [{}] must be 1 for the batch and the channels, and at least 1 between",
            fmt::join(ratios, ","));
    Shape shape = input.withRank(4);
    for (const int axis : {1, 2}) {
        if (shape[axis] != unknownDim)
            shape.set(axis,
                      std::min(shape[axis], static_cast<int64_t>(static_cast<float>(shape[axis]) / ratios[axis])));
        require(shape[axis] != 0, "images of shape {} are smaller than the pooling_ratio {}", input, ratios[axis]);
    }
    return shape;
}

template <class T>
class FractionalPool {
public:
    explicit FractionalPool(const Node& node)
        : m_node(node)
        , m_isMax(node.op == "FractionalMaxPool")
    {
    }

    void operator()(Call& call) const
    {
        const Shape& input = call.in(0).shape();
        T* result = call.allocate(0, dtypeOf<T>, pooledShape(m_node, input)).template mutableData<T>();
        require(call.out().size() > 0, "cannot pool images of shape {}", input);
        const Grid grid = drawGrid(call);
        const T* values = call.in(0).data<T>();
        grid.forEachWindow(input, [&](int64_t at, const std::vector<int64_t>& members) {
            T total = m_isMax ? std::numeric_limits<T>::lowest() : 0;
            for (const int64_t member : members)
                total = m_isMax ? std::max(total, values[member]) : total + values[member];
            result[at] = m_isMax ? total : total / static_cast<T>(members.size());
        });
        call.out(1) = Tensor::from(grid.edges[0]);
        call.out(2) = Tensor::from(grid.edges[1]);
    }

private:
    Grid drawGrid(const Call& call) const
    {
        Philox stream{static_cast<uint64_t>(m_node.attr<int64_t>("seed")), 0,
                      static_cast<uint64_t>(m_node.attr<int64_t>("seed2"))};
        if (!m_node.attr<bool>("deterministic")) {
            const auto [seed, node, execution] = call.nextRandomKey();
            stream = Philox::fromSeeds(seed, execution);
        }
        const bool isStepped = m_node.attr<bool>("pseudo_random");
        Grid grid{.overlaps = m_node.attr<bool>("overlapping")};
        for (const int axis : {1, 2}) {
            const int64_t count = call.out().dim(axis);
            grid.edges[axis - 1] =
                (isStepped ? steppedEdges : shuffledEdges)(call.in(0).dim(axis), count, RandomWords(stream));
            stream = stream.skipped(isStepped ? 1 : (count + 3) / 4);
        }
        return grid;
    }

    Node m_node;
    bool m_isMax;
};

/// From the last three inputs of a gradient: that of the pool's output, and the edges.
Grid gridOfGradient(const Call& call, const Shape& input, bool overlaps)
{
    const int last = call.inputCount() - 1;
    Grid grid{{call.in(last - 1).toInts(), call.in(last).toInts()}, overlaps};
    expectGradientShape(call.in(last - 2).shape(), grid.outputShape(input));
    for (const int axis : {1, 2})
        Ints(grid.edges[axis - 1]).requireBelow(input[axis] + 1, "edge");
    return grid;
}

struct FractionalGradient {
    explicit FractionalGradient(const Node& node)
        : overlaps(node.attr<bool>("overlapping"))
        , isMax(node.op == "FractionalMaxPoolGrad")
    {
    }

    Shape shape(const Operands& in) const { return (isMax ? in.shape(0) : in.asShape(0)).withRank(4); }

    void run(Call& call, const Shape& shape) const
    {
        const Tensor& given = call.in(call.inputCount() - 3);
        const Tensor gradient = cast(given, DType::Float64);
        const Tensor images = cast(call.in(0), DType::Float64);
        Tensor result = Tensor::zeros(DType::Float64, shape);
        auto* sums = result.mutableData<double>();
        const auto valueAt = [values = images.data<double>()](int64_t at) { return values[at]; };
        gridOfGradient(call, shape, overlaps).forEachWindow(shape, [&](int64_t at, std::span<const int64_t> members) {
            if (isMax)
                members = {&*std::ranges::max_element(members, {}, valueAt), 1};
            for (const int64_t member : members)
                sums[member] += gradient.data<double>()[at] / static_cast<double>(members.size());
        });
        castInto(call.out(), result, given.dtype());
    }

    bool overlaps;
    bool isMax;
};

void poolShapes(Inference& inference)
{
    inference.set(0, pooledShape(inference.node(), inference.shape(0)));
    for (const int axis : {1, 2})
        inference.set(axis, {addDims(inference.out().shape[axis], 1)});
}

} // namespace

void addFractionalPoolingOps(OpRegistry& ops)
{
    using Poolable = Types<float, double, int64_t>;
    ops.add({
        {"FractionalMaxPool", typed<FractionalPool, Poolable>, poolShapes},
        opFrom<FractionalGradient>("FractionalMaxPoolGrad"),
        opFrom<FractionalGradient>("FractionalAvgPoolGrad"),
    });
    ops.alias("FractionalMaxPool", {"FractionalAvgPool"});
}

} // namespace gs
