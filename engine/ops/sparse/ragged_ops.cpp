// Ragged tensors: flat values, and row splits for each ragged axis.

#include "engine/ops/array/range.h"
#include "engine/ops/array/rows.h"
#include "engine/ops/sparse/ragged.h"
#include "engine/ops/sparse/sparse_tensor.h"
#include "engine/tensor/dispatch.h"
#include "engine/tensor/view.h"

namespace gs {
namespace {

using Splits = std::vector<int64_t>;

int64_t longestRow(const Splits& splits)
{
    int64_t longest = 0;
    for (size_t row = 0; row + 1 < splits.size(); ++row)
        longest = std::max(longest, splits[row + 1] - splits[row]);
    return longest;
}

/// The smallest dense shape that holds the ragged axes.
Shape boundingShape(const std::vector<Splits>& levels)
{
    require(!levels.empty(), "a ragged tensor needs row splits");
    Shape shape{std::ssize(levels[0]) - 1};
    for (const Splits& splits : levels)
        shape.append(longestRow(splits));
    return shape;
}

struct Range {
    explicit Range(const Node& node)
        : splitsType(node.attr<DType>("Tsplits"))
    {
    }

    static Shape rowsIn(const Operands& in) { return broadcast(broadcast(in.shape(0), in.shape(1)), in.shape(2)); }

    void infer(Inference& inference) const
    {
        inference.set(0, {addDims(rowsIn(inference).size(), 1)});
        inference.set(1, {unknownDim});
    }

    void run(Call& call) const
    {
        const Shape rows{rowsIn(call).size()};
        const Tensor starts = repeated(call.in(0), rows);
        const Tensor limits = repeated(call.in(1), rows);
        const Tensor deltas = repeated(call.in(2), rows);
        Splits splits{0};
        dispatch<Join<Floats, Indices>>(starts.dtype(), [&]<class T>() {
            const T* start = starts.data<T>();
            const T* delta = deltas.data<T>();
            for (int64_t row = 0; row < rows[0]; ++row)
                splits.push_back(splits.back() + stepsBetween(start[row], limits.data<T>()[row], delta[row]));
            T* values = call.allocate(1, starts.dtype(), {splits.back()}).mutableData<T>();
            for (int64_t row = 0; row < rows[0]; ++row) {
                for (int64_t at = splits[row]; at < splits[row + 1]; ++at)
                    values[at] = at == splits[row] ? start[row] : values[at - 1] + delta[row];
            }
        });
        storeInts(call.out(0), splitsType, splits);
    }

    DType splitsType;
};

class ToTensor {
public:
    explicit ToTensor(const Node& node)
        : m_kinds(node.attr<std::vector<std::string>>("row_partition_types"))
        , m_hasRowCount(!m_kinds.empty() && m_kinds[0] == "FIRST_DIM_SIZE")
        , m_raggedRank(static_cast<int>(m_kinds.size()) - m_hasRowCount)
    {
        const auto isKnown = [](const std::string& kind) { return kind == "ROW_SPLITS" || kind == "VALUE_ROWIDS"; };
        require(m_raggedRank > 0 && std::ssize(m_kinds) == node.inputCount() - firstPartition
                    && m_kinds[0] != "VALUE_ROWIDS"
                    && std::all_of(m_kinds.begin() + m_hasRowCount, m_kinds.end(), isKnown),
                "the row partitions [{}] are not implemented", fmt::join(m_kinds, ","));
    }

    Shape shape(const Operands& in) const
    {
        return merge(in.asPartialShape(0), Shape::ofRank(m_raggedRank + 1) + in.shape(1).slice(1));
    }

    void run(Call& call, Shape shape) const
    {
        const std::vector<Splits> levels = levelsIn(call);
        const Shape bounds = boundingShape(levels);
        for (int axis = 0; axis < bounds.rank(); ++axis)
            shape.set(axis, shape[axis] == unknownDim ? bounds[axis] : shape[axis]);
        repeatInto(call.out(), call.in(2), shape);
        // Where each row goes in the result, or -1 if it is cut off; then the same for its children.
        std::vector<int64_t> places(bounds[0]);
        for (int64_t row = 0; row < bounds[0]; ++row)
            places[row] = row < shape[0] ? row : -1;
        for (int level = 0; level < m_raggedRank; ++level) {
            const int64_t width = shape[level + 1];
            const Splits& splits = levels[level];
            require(places.size() + 1 == splits.size(), "there are {} row splits for {} rows", splits.size(),
                    places.size());
            std::vector<int64_t> children;
            for (size_t row = 0; row < places.size(); ++row) {
                for (int64_t column = 0; column < splits[row + 1] - splits[row]; ++column)
                    children.push_back(places[row] >= 0 && column < width ? places[row] * width + column : -1);
            }
            places = std::move(children);
        }
        places.resize(call.in(1).dim(0), -1);
        combineRows(call.out(), places, sizeOfAxes(shape, bounds.rank()), call.in(1), Combine::Assign);
    }

private:
    static constexpr int firstPartition = 3;

    std::vector<Splits> levelsIn(const Call& call) const
    {
        std::vector<Splits> levels;
        int64_t rows = m_hasRowCount ? Operands(call).dim(firstPartition) : 0;
        for (int input = firstPartition + m_hasRowCount; input < call.inputCount(); ++input) {
            const Tensor& partition = call.in(input);
            if (m_kinds[input - firstPartition] == "ROW_SPLITS") {
                const bool isLast = input + 1 == call.inputCount();
                levels.push_back(checkedSplits(partition, isLast ? call.in(1).dim(0) : maxTensorBytes / 8));
            } else {
                const std::vector<int64_t> ids = partition.toInts();
                require(std::ranges::is_sorted(ids), "row ids must be sorted");
                const Tensor column = Tensor::from(ids, {std::ssize(ids), 1});
                levels.push_back(SparseTensor::checked(column, Tensor::from(ids), {rows}).rowSplits());
            }
            rows = levels.back().back();
        }
        return levels;
    }

    std::vector<std::string> m_kinds;
    bool m_hasRowCount;
    int m_raggedRank;
};

void toSparse(Call& call)
{
    const Tensor& values = call.in(call.inputCount() - 1);
    std::vector<Splits> levels = nestedSplits(call, call.inputCount() - 1);
    const Shape shape = boundingShape(levels) + values.shape().slice(1);
    for (int axis = 1; axis < values.rank(); ++axis)
        levels.push_back(evenSplits(values.shape(), axis));
    Tensor indices(DType::Int64, {values.size(), shape.rank()});
    int64_t* position = indices.mutableData<int64_t>();
    for (int64_t entry = 0; entry < values.size(); ++entry, position += shape.rank()) {
        position[0] = entry;
        for (int64_t level = std::ssize(levels) - 1; level >= 0; --level) {
            const Splits& splits = levels[level];
            require(position[0] < splits.back(), "the row splits end at {}, before the values do", splits.back());
            const int64_t row = std::ranges::upper_bound(splits, position[0]) - splits.begin() - 1;
            position[level + 1] = position[0] - splits[row];
            position[0] = row;
        }
    }
    SparseTensor{indices, values.reshaped({values.size()}), shape}.giveTo(call);
}

void toSparseShapes(Inference& inference)
{
    const Shape& values = inference.shape(inference.inputCount() - 1);
    const int64_t rank = addDims(values.rank(), inference.inputCount() - 1);
    inference.set(0, {values.size(), rank});
    inference.set(1, {values.size()});
    inference.set(2, {rank});
}

void gather(Call& call)
{
    const int count = call.inputCount() - 2;
    const Tensor& indices = call.in(count + 1);
    require(count > 0, "a ragged tensor needs row splits");
    const std::vector<Splits> levels = nestedSplits(call, count);
    require(call.outputCount() == count + indices.rank(), "indices of shape {} do not give {} ragged axes",
            indices.shape(), call.outputCount() - 1);
    Ints(indices).requireBelow(std::ssize(levels[0]) - 1);
    int output = 0;
    for (int axis = 1; axis < indices.rank(); ++axis)
        storeInts(call.out(output++), call.in(0).dtype(), evenSplits(indices.shape(), axis));
    std::vector<int64_t> rows = indices.toInts();
    for (const Splits& splits : levels) {
        Splits taken{0};
        std::vector<int64_t> children;
        for (const int64_t row : rows) {
            for (int64_t child = splits[row]; child < splits[row + 1]; ++child)
                children.push_back(child);
            taken.push_back(std::ssize(children));
        }
        if (output + 1 < call.outputCount())
            storeInts(call.out(output++), call.in(0).dtype(), taken);
        rows = std::move(children);
    }
    call.out(output) = slicesAt(call.in(count), 0, rows);
}

void gatherShapes(Inference& inference)
{
    ruleFrom(anyVector)(inference);
    inference.set(inference.outputCount() - 1, inference.shape(inference.inputCount() - 2).with(0, unknownDim));
}

} // namespace

void addRaggedOps(OpRegistry& ops)
{
    ops.add({
        opFrom<Range>("RaggedRange"),
        opFrom<ToTensor>("RaggedTensorToTensor"),
        {"RaggedTensorToSparse", always(toSparse), toSparseShapes},
        {"RaggedGather", always(gather), gatherShapes},
    });
}

} // namespace gs
