// Counting the values of each row, into a sparse tensor.

#include "engine/ops/array/rows.h"
#include "engine/ops/sparse/ragged.h"
#include "engine/ops/sparse/sparse_tensor.h"
#include "engine/tensor/cast.h"

namespace gs {
namespace {

class Count {
public:
    explicit Count(const Node& node)
        : m_valuesInput(node.inputNamed("values"))
        , m_isRagged(node.inputNamed("splits") >= 0)
        , m_leastLength(node.attr<int64_t>("minlength"))
        , m_mostLength(node.attr<int64_t>("maxlength"))
        , m_isBinary(node.attr<bool>("binary_output"))
        , m_dtype(node.attr<DType>("output_type"))
    {
    }

    void infer(Inference& inference) const
    {
        const Shape& first = inference.shape(0);
        setSparseShapes(inference, m_isRagged ? 2 : m_valuesInput == 0 ? first.rank() : first[1]);
    }

    void run(Call& call) const
    {
        const Tensor& weights = call.in(call.inputCount() - 1);
        const Ints values(call.in(m_valuesInput));
        require(weights.size() == 0 || weights.shape() == call.in(m_valuesInput).shape(),
                "the weights of shape {} must be empty or have the values' shape {}", weights.shape(),
                call.in(m_valuesInput).shape());
        const auto [batch, rows] = rowsOfValues(call);
        std::vector<int64_t> counted;
        std::vector<int64_t> positions;
        int64_t length = std::max<int64_t>(m_leastLength, 1);
        for (int64_t at = 0; at < values.size(); ++at) {
            require(values[at] >= 0, "cannot count the negative value {}", values[at]);
            if (m_mostLength >= 0 && values[at] >= m_mostLength)
                continue;
            counted.push_back(at);
            positions.insert(positions.end(), batch.rank(), rows[at]);
            positions.push_back(values[at]);
            length = std::max(length, values[at] + 1);
        }
        const Groups groups(Tensor::from(positions, {std::ssize(counted), batch.rank() + 1}));
        Tensor counts = Tensor::zeros(m_dtype, {groups.distinct.dim(0)});
        const Tensor amounts = m_isBinary || weights.size() == 0
            ? cast(Tensor::scalar(1), m_dtype)
            : slicesAt(weights.reshaped({weights.size()}), 0, counted);
        combineRows(counts, groups.ofRow, 1, amounts, m_isBinary ? Combine::Assign : Combine::Add);
        SparseTensor{groups.distinct, counts, batch + Shape{m_mostLength >= 0 ? m_mostLength : length}}.giveTo(call);
    }

private:
    /// The shape of the batch, which has one axis or none, and the row of each value.
    std::pair<Shape, std::vector<int64_t>> rowsOfValues(const Call& call) const
    {
        const Tensor& values = call.in(m_valuesInput);
        std::vector<int64_t> rows(values.size());
        if (m_isRagged) {
            const std::vector<int64_t> splits = checkedSplits(call.in(0), values.size());
            require(splits.back() == values.size(), "the row splits end at {}, before the values do", splits.back());
            for (int64_t row = 0; row + 1 < std::ssize(splits); ++row)
                std::fill(rows.begin() + splits[row], rows.begin() + splits[row + 1], row);
            return {Shape{std::ssize(splits) - 1}, rows};
        }
        const SparseTensor sparse =
            m_valuesInput == 0 ? SparseTensor{.shape = values.shape()} : SparseTensor::inputOf(call);
        require(sparse.shape.rank() == 1 || sparse.shape.rank() == 2, "expected 1 or 2 axes, but the shape is {}",
                sparse.shape);
        for (int64_t at = 0; at < values.size(); ++at)
            rows[at] = m_valuesInput == 0 ? at / values.dim(-1) : sparse.position(at)[0];
        return {sparse.shape.slice(0, -1), rows};
    }

    int m_valuesInput;
    bool m_isRagged;
    int64_t m_leastLength;
    int64_t m_mostLength;
    bool m_isBinary;
    DType m_dtype;
};

} // namespace

void addSparseCountingOps(OpRegistry& ops)
{
    ops.add(opFrom<Count>("DenseCountSparseOutput"));
    ops.alias("DenseCountSparseOutput", {"SparseCountSparseOutput", "RaggedCountSparseOutput"});
}

} // namespace gs
