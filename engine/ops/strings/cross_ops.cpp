// Crossing features: every way to pick one value of each, as a text or a hash.

#include "engine/io/bytes.h"
#include "engine/ops/sparse/ragged.h"
#include "engine/ops/sparse/sparse_tensor.h"
#include "engine/ops/strings/hashes.h"

namespace gs {
namespace {

/// One feature's values for each example of a batch.
struct Column {
    std::string textAt(int64_t at) const
    {
        return values.dtype() == DType::String ? values.data<std::string>()[at] : std::to_string(Ints(values)[at]);
    }

    Tensor values;
    std::vector<int64_t> splits;
    bool isDense = false;
};

class Cross {
public:
    explicit Cross(const Node& node)
        : m_raggedCount(countOf(node, "ragged_values_types"))
        , m_sparseCount(countOf(node, "sparse_types") + countOf(node, "sparse_values_types"))
        , m_order(node.attrOr("input_order", std::string(m_sparseCount, 'S').append(countOf(node, "dense_types"), 'D')))
        , m_splitsType(node.attrOr("out_row_splits_type", DType::Invalid))
        , m_separatorInput(node.inputNamed("sep"))
        , m_bucketsInput(node.inputNamed("num_buckets"))
        , m_hashes(node.attrOr("hashed_output", m_bucketsInput >= 0))
        , m_buckets(node.attrOr<int64_t>("num_buckets", 0))
        , m_key(node.attrOr<int64_t>("hash_key", 0))
    {
        const int denseCount = countOf(node, "dense_types");
        std::string kinds = m_order;
        std::ranges::sort(kinds);
        require(kinds == std::string(denseCount, 'D').append(m_raggedCount, 'R').append(m_sparseCount, 'S')
                    && countOf(node, "ragged_splits_types") == m_raggedCount
                    && node.attrOr("Nsparse", node.attrOr<int64_t>("N", 0)) == m_sparseCount,
                "the inputs, in the order '{}', do not make {} ragged, {} sparse and {} dense features", m_order,
                m_raggedCount, m_sparseCount, denseCount);
        require(!m_order.empty(), "there is nothing to cross");
        const DType dtype = node.outputTypes[m_splitsType == DType::Invalid ? 1 : 0];
        require(dtype == (m_hashes ? DType::Int64 : DType::String), "{} crosses cannot be {}",
                m_hashes ? "hashed" : "plain", dtype);
    }

    void infer(Inference& inference) const
    {
        if (m_splitsType == DType::Invalid)
            return sparseMatrixShapes(inference);
        int64_t splits = unknownDim;
        for (int input = m_raggedCount; input < 2 * m_raggedCount; ++input)
            splits = mergeDims(splits, inference.shape(input)[0]);
        for (int input = 2 * m_raggedCount + 3 * m_sparseCount; input < inference.inputCount(); ++input)
            splits = mergeDims(splits, addDims(inference.shape(input)[0], 1));
        inference.set(0, {unknownDim});
        inference.set(1, {splits});
    }

    void run(Call& call) const
    {
        const std::vector<Column> columns = columnsIn(call);
        const std::vector<int64_t> lengths = crossCounts(columns);
        Tensor values(m_hashes ? DType::Int64 : DType::String, {std::reduce(lengths.begin(), lengths.end())});
        const bool isStrong = m_bucketsInput >= 0 && call.in(m_bucketsInput + 1).item<bool>();
        const Hash hash = isStrong ? keyedHash(call.in(m_bucketsInput + 2).toInts()) : fingerprintOf;
        int64_t next = 0;
        for (int64_t row = 0; row < std::ssize(lengths); ++row) {
            for (int64_t number = 0; number < lengths[row]; ++number, ++next) {
                const std::vector<int64_t> picks = picksFor(columns, row, number);
                if (m_hashes)
                    values.mutableData<int64_t>()[next] = bucketOf(call, columns, picks, hash);
                else
                    values.mutableData<std::string>()[next] = textOf(call, columns, picks);
            }
        }
        if (m_splitsType == DType::Invalid)
            return SparseTensor::fromRows(values, lengths).giveTo(call);
        call.out(0) = std::move(values);
        storeInts(call.out(1), m_splitsType, splitsOf(lengths));
    }

private:
    static int countOf(const Node& node, std::string_view types)
    {
        return static_cast<int>(node.attrOr<std::vector<DType>>(types, {}).size());
    }

    std::vector<Column> columnsIn(const Call& call) const
    {
        int ragged = 0;
        int sparse = 2 * m_raggedCount;
        int dense = sparse + 3 * m_sparseCount;
        std::vector<Column> columns;
        for (const char kind : m_order) {
            if (kind == 'R') {
                const Tensor& values = call.in(ragged);
                columns.push_back({values, checkedSplits(call.in(m_raggedCount + ragged++), values.size())});
            } else if (kind == 'S') {
                const SparseTensor entries = SparseTensor::inputOf(call, sparse++, m_sparseCount).sorted();
                entries.shape.withRank(2);
                columns.push_back({entries.values, entries.rowSplits()});
            } else {
                const Tensor& values = call.in(dense++);
                columns.push_back({values, evenSplits(values.shape().withRank(2), 1), true});
            }
        }
        return columns;
    }

    static std::vector<int64_t> crossCounts(const std::vector<Column>& columns)
    {
        std::vector<int64_t> counts(columns[0].splits.size() - 1, 1);
        for (const Column& column : columns) {
            require(column.splits.size() == counts.size() + 1, "the features have batches of {} and of {}",
                    counts.size(), column.splits.size() - 1);
            for (size_t row = 0; row < counts.size(); ++row) {
                counts[row] = multiplyDims(counts[row], column.splits[row + 1] - column.splits[row]);
                require(counts[row] <= maxTensorBytes, "{} crosses are too many", counts[row]);
            }
        }
        return counts;
    }

    /// Which value of each column makes a row's cross of that number. The last column varies fastest.
    static std::vector<int64_t> picksFor(const std::vector<Column>& columns, int64_t row, int64_t number)
    {
        std::vector<int64_t> picks(columns.size());
        for (int64_t index = std::ssize(columns) - 1; index >= 0; --index) {
            const int64_t count = columns[index].splits[row + 1] - columns[index].splits[row];
            picks[index] = columns[index].splits[row] + number % count;
            number /= count;
        }
        return picks;
    }

    std::string textOf(const Call& call, const std::vector<Column>& columns, const std::vector<int64_t>& picks) const
    {
        const std::string separator = m_separatorInput < 0 ? "_X_" : call.in(m_separatorInput).item<std::string>();
        std::string text;
        for (size_t index = 0; index < columns.size(); ++index)
            text += (index > 0 ? separator : "") + columns[index].textAt(picks[index]);
        return text;
    }

    uint64_t featureOf(const Call& call, const Column& column, int64_t at, const Hash& hash) const
    {
        if (column.values.dtype() == DType::String)
            return hash(column.values.data<std::string>()[at]);
        const int64_t value = Ints(column.values)[at];
        if (m_bucketsInput < 0 || (column.isDense && !call.in(m_bucketsInput + 1).item<bool>()))
            return value;
        // TensorFlow hashes only the lower half of an integer.
        return hash(bytesOf(static_cast<int32_t>(value)));
    }

    int64_t bucketOf(const Call& call, const std::vector<Column>& columns, const std::vector<int64_t>& picks,
                     const Hash& hash) const
    {
        const bool isSalted = m_bucketsInput >= 0;
        uint64_t result = m_key;
        for (size_t index = 0; index < columns.size(); ++index) {
            const uint64_t feature = featureOf(call, columns[index], picks[index], hash);
            result = isSalted && index == 0 ? feature : chained(result, feature);
        }
        const int64_t buckets = isSalted ? call.in(m_bucketsInput).toInt() : m_buckets;
        return static_cast<int64_t>(result % (buckets > 0 ? buckets : std::numeric_limits<int64_t>::max()));
    }

    int m_raggedCount;
    int m_sparseCount;
    std::string m_order; ///< A letter for each feature: ragged, sparse or dense.
    DType m_splitsType; ///< Of a ragged result.
    int m_separatorInput;
    int m_bucketsInput;
    bool m_hashes;
    int64_t m_buckets;
    uint64_t m_key;
};

} // namespace

void addCrossOps(OpRegistry& ops)
{
    ops.add(opFrom<Cross>("SparseCross"));
    ops.alias("SparseCross", {"SparseCrossV2", "SparseCrossHashed", "RaggedCross"});
}

} // namespace gs
