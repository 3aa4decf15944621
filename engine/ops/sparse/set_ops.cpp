// Ops that take the last axis of a tensor for a set or a sequence.

#include "engine/ops/array/rows.h"
#include "engine/ops/sparse/sparse_tensor.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/dispatch.h"

namespace gs {
namespace {

using Position = std::vector<int64_t>;
using Members = Types<int64_t, std::string>;

Tensor asMembers(const Tensor& values)
{
    return values.dtype() == DType::String ? values : cast(values, DType::Int64);
}

SparseTensor everyElementOf(const Tensor& dense)
{
    const std::vector<int64_t> strides = dense.shape().strides();
    Tensor indices(DType::Int64, {dense.size(), dense.rank()});
    int64_t* next = indices.mutableData<int64_t>();
    for (int64_t offset = 0; offset < dense.size(); ++offset) {
        for (int axis = 0; axis < dense.rank(); ++axis)
            *next++ = offset / strides[axis] % dense.dim(axis);
    }
    return {indices, dense.reshaped({dense.size()}), dense.shape()};
}

/// For each position along the other axes, what each of two tensors holds along the last.
template <class T>
std::map<Position, std::array<std::vector<T>, 2>> pairedRows(const std::array<SparseTensor, 2>& sides)
{
    std::map<Position, std::array<std::vector<T>, 2>> rows;
    for (int side = 0; side < 2; ++side) {
        requireRankAtLeast(sides[side].shape, 2);
        const Tensor values = asMembers(sides[side].values);
        for (int64_t entry = 0; entry < values.size(); ++entry) {
            const std::span<const int64_t> position = sides[side].position(entry);
            rows[Position(position.begin(), position.end() - 1)][side].push_back(values.data<T>()[entry]);
        }
    }
    return rows;
}

class SetOperation {
public:
    explicit SetOperation(const Node& node)
        : m_kind(static_cast<Kind>(choiceOf(node, "set_operation", {"a-b", "b-a", "intersection", "union"})))
        , m_validates(node.attr<bool>("validate_indices"))
        , m_secondInput(node.op.starts_with("Dense") ? 1 : 3)
    {
    }

    void infer(Inference& inference) const
    {
        const auto rankOf = [&](int first, int end) {
            return end - first == 1 ? inference.shape(first).rank() : inference.shape(first + 2)[0];
        };
        setSparseShapes(inference, mergeDims(rankOf(0, m_secondInput), rankOf(m_secondInput, inference.inputCount())));
    }

    void run(Call& call) const
    {
        const std::array sides{sideOf(call, 0, m_secondInput), sideOf(call, m_secondInput, call.inputCount())};
        const Shape leading = merge(sides[0].shape.slice(0, -1), sides[1].shape.slice(0, -1));
        const DType dtype = sides[0].values.dtype();
        dispatch<Members>(dtype == DType::String ? dtype : DType::Int64, [&]<class T>() {
            std::vector<T> values;
            std::vector<int64_t> indices;
            int64_t widest = 0;
            for (const auto& [position, row] : pairedRows<T>(sides)) {
                const int64_t start = std::ssize(values);
                apply<T>({row[0].begin(), row[0].end()}, {row[1].begin(), row[1].end()}, std::back_inserter(values));
                widest = std::max(widest, std::ssize(values) - start);
                for (int64_t column = 0; start + column < std::ssize(values); ++column) {
                    indices.insert(indices.end(), position.begin(), position.end());
                    indices.push_back(column);
                }
            }
            const Tensor matrix = Tensor::from(indices, {std::ssize(values), leading.rank() + 1});
            SparseTensor{matrix, cast(Tensor::from(values), dtype), leading + Shape{widest}}.giveTo(call);
        });
    }

private:
    enum class Kind { FirstOnly, SecondOnly, Both, Either };

    SparseTensor sideOf(const Call& call, int first, int end) const
    {
        if (end - first == 1)
            return everyElementOf(call.in(first));
        const SparseTensor sparse = SparseTensor::inputOf(call, first);
        if (m_validates)
            sparse.requireOrdered();
        return sparse;
    }

    template <class T>
    void apply(const std::set<T>& a, const std::set<T>& b, auto output) const
    {
        if (m_kind == Kind::Both)
            std::ranges::set_intersection(a, b, output);
        else if (m_kind == Kind::Either)
            std::ranges::set_union(a, b, output);
        else
            std::ranges::set_difference(m_kind == Kind::FirstOnly ? a : b, m_kind == Kind::FirstOnly ? b : a, output);
    }

    Kind m_kind;
    bool m_validates;
    int m_secondInput;
};

/// Sets output 0, over all but the last axis of two tensors, to a measure of each pair of rows, and to 0 elsewhere.
template <class Result>
void measureRows(Call& call, const std::array<SparseTensor, 2>& sides, const Shape& shape, auto measure)
{
    call.out() = Tensor::zeros(dtypeOf<Result>, shape);
    const std::vector<int64_t> strides = shape.strides();
    const DType dtype = sides[0].values.dtype();
    dispatch<Members>(dtype == DType::String ? dtype : DType::Int64, [&]<class T>() {
        for (const auto& [position, row] : pairedRows<T>(sides)) {
            const int64_t offset = std::inner_product(strides.begin(), strides.end(), position.begin(), int64_t{0});
            call.out().mutableData<Result>()[offset] = measure(row[0], row[1]);
        }
    });
}

struct SetSize {
    explicit SetSize(const Node& node)
        : validates(node.attr<bool>("validate_indices"))
    {
    }

    static Shape shape(const Operands& in) { return in.asShape(2).slice(0, -1); }

    void run(Call& call, const Shape& shape) const
    {
        const SparseTensor sets = SparseTensor::inputOf(call);
        if (validates)
            sets.requireOrdered();
        measureRows<int32_t>(call, {sets, sets.entriesAt({})}, shape, [](const auto& members, const auto&) {
            return static_cast<int32_t>(std::set(members.begin(), members.end()).size());
        });
    }

    bool validates;
};

template <class T>
int64_t levenshtein(const std::vector<T>& a, const std::vector<T>& b)
{
    std::vector<int64_t> costs(b.size() + 1);
    std::iota(costs.begin(), costs.end(), 0);
    for (const T& letter : a) {
        int64_t diagonal = costs[0]++;
        for (size_t at = 0; at < b.size(); ++at) {
            const int64_t cost = std::min({diagonal + (letter != b[at]), costs[at] + 1, costs[at + 1] + 1});
            diagonal = std::exchange(costs[at + 1], cost);
        }
    }
    return costs.back();
}

struct EditDistance {
    explicit EditDistance(const Node& node)
        : normalizes(node.attr<bool>("normalize"))
    {
    }

    Shape shape(const Operands& in) const
    {
        const Shape first = in.asShape(2).slice(0, -1);
        const Shape second = in.asShape(5).slice(0, -1);
        Shape result = merge(Shape::ofRank(first.rank()), Shape::ofRank(second.rank()));
        for (int axis = 0; axis < result.rank(); ++axis) {
            if (first[axis] != unknownDim && second[axis] != unknownDim)
                result.set(axis, std::max(first[axis], second[axis]));
        }
        return result;
    }

    void run(Call& call, const Shape& shape) const
    {
        std::array sides{SparseTensor::inputOf(call), SparseTensor::inputOf(call, 3)};
        // Only equality counts, so a number stands for each value.
        const Tensor letters = Tensor::from(firstOccurrences(joined(sides[0].values, sides[1].values)));
        sides[1].values = letters.window(sides[0].count(), {sides[1].count()});
        sides[0].values = letters.window(0, {sides[0].count()});
        measureRows<float>(call, sides, shape, [&](const auto& guess, const auto& truth) {
            return static_cast<float>(levenshtein(guess, truth)) / static_cast<float>(normalizes ? truth.size() : 1);
        });
    }

    bool normalizes;
};

} // namespace

void addSetOps(OpRegistry& ops)
{
    ops.add({
        opFrom<SetOperation>("DenseToDenseSetOperation"),
        opFrom<SetSize>("SetSize"),
        opFrom<EditDistance>("EditDistance"),
    });
    ops.alias("DenseToDenseSetOperation", {"DenseToSparseSetOperation", "SparseToSparseSetOperation"});
}

} // namespace gs
