// Hashing strings and crossing features, with TensorFlow's own hash values.

#include "engine/io/bytes.h"
#include "engine/ops/sparse/ragged.h"
#include "engine/ops/sparse/sparse_tensor.h"
#include "engine/ops/strings/mapping.h"

#include <farmhash.h>
#include <highwayhash/sip_hash.h>

namespace gs {
namespace {

constexpr uint64_t murmurFactor = 0xc6a4a7935bd1e995;

uint64_t shiftMix(uint64_t value)
{
    return value ^ value >> 47;
}

uint64_t murmurAbsorb(uint64_t hash, uint64_t word)
{
    return (hash ^ shiftMix(word * murmurFactor) * murmurFactor) * murmurFactor;
}

uint64_t murmurFinish(uint64_t hash)
{
    return shiftMix(shiftMix(hash) * murmurFactor);
}

/// MurmurHash64A, with TensorFlow's seed.
uint64_t murmurHash(std::string_view bytes)
{
    uint64_t hash = 0xdecafcaffe ^ bytes.size() * murmurFactor;
    for (; bytes.size() >= sizeof(uint64_t); bytes.remove_prefix(sizeof(uint64_t)))
        hash = murmurAbsorb(hash, numberAt(bytes, 0, sizeof(uint64_t)));
    return murmurFinish(bytes.empty() ? hash : (hash ^ numberAt(bytes, 0, bytes.size())) * murmurFactor);
}

uint64_t chained(uint64_t first, uint64_t second)
{
    return murmurFinish(murmurAbsorb(first ^ murmurFactor, second));
}

uint64_t fingerprintOf(std::string_view bytes)
{
    return util::Fingerprint64(bytes.data(), bytes.size());
}

using Hash = std::function<uint64_t(std::string_view)>;

Hash keyedHash(const std::vector<int64_t>& key)
{
    require(key.size() == 2, "the key must have 2 numbers, but has {}", key.size());
    return [key](std::string_view bytes) {
        const highwayhash::HH_U64 words[] = {static_cast<uint64_t>(key[0]), static_cast<uint64_t>(key[1])};
        return highwayhash::SipHash(words, bytes.data(), bytes.size());
    };
}

Kernel toBucket(const Node& node)
{
    const auto buckets = node.attr<int64_t>("num_buckets");
    require(buckets > 0, "num_buckets must be positive, but is {}", buckets);
    const Hash hash = node.op.ends_with("Strong") ? keyedHash(node.attr<std::vector<int64_t>>("key"))
                                                  : Hash(node.op.ends_with("Fast") ? fingerprintOf : murmurHash);
    return mapping([=](const std::string& text) { return static_cast<int64_t>(hash(text) % buckets); });
}

Shape fingerprintShape(const Operands& in)
{
    return {in.shape(0)[0], sizeof(uint64_t)};
}

uint64_t fingerprintOfRow(const Tensor& row)
{
    if (isNumeric(row.dtype()))
        return fingerprintOf({row.elements<char>(), row.byteSize()});
    std::string each;
    for (const std::string& text : row.values<std::string>())
        each += bytesOf(fingerprintOf(text));
    return fingerprintOf(row.size() == 1 ? row.item<std::string>() : each);
}

void fingerprint(Call& call, const Shape& shape)
{
    const auto& method = call.in(1).item<std::string>();
    require(method == "farmhash64", "the method must be farmhash64, but is '{}'", method);
    Tensor hashes(DType::UInt64, {shape[0]});
    for (int64_t row = 0; row < shape[0]; ++row)
        hashes.mutableData<uint64_t>()[row] = fingerprintOfRow(call.in(0).row(row));
    call.out() = hashes.reinterpreted(DType::UInt8, shape);
}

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
        : m_sparseCount(static_cast<int>(node.attr<int64_t>("N")))
        , m_denseCount(static_cast<int>(node.attr<std::vector<DType>>("dense_types").size()))
        , m_separatorInput(node.inputNamed("sep"))
        , m_bucketsInput(node.inputNamed("num_buckets"))
        , m_hashes(node.attrOr("hashed_output", m_bucketsInput >= 0))
        , m_buckets(node.attrOr<int64_t>("num_buckets", 0))
        , m_key(node.attrOr<int64_t>("hash_key", 0))
    {
        require(std::ssize(node.attr<std::vector<DType>>("sparse_types")) == m_sparseCount,
                "sparse_types must list {} dtypes", m_sparseCount);
        require(m_sparseCount + m_denseCount > 0, "there is nothing to cross");
    }

    void infer(Inference& inference) const { sparseMatrixShapes(inference); }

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
        SparseTensor::fromRows(values, lengths).giveTo(call);
    }

private:
    std::vector<Column> columnsIn(const Call& call) const
    {
        std::vector<Column> columns;
        for (int index = 0; index < m_sparseCount; ++index) {
            const SparseTensor sparse = SparseTensor::inputOf(call, index, m_sparseCount).sorted();
            sparse.shape.withRank(2);
            columns.push_back({sparse.values, sparse.rowSplits()});
        }
        for (int index = 0; index < m_denseCount; ++index) {
            const Tensor& dense = call.in(3 * m_sparseCount + index);
            columns.push_back({dense, evenSplits(dense.shape().withRank(2), 1), true});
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

    int m_sparseCount;
    int m_denseCount;
    int m_separatorInput;
    int m_bucketsInput;
    bool m_hashes;
    int64_t m_buckets;
    uint64_t m_key;
};

} // namespace

void addHashOps(OpRegistry& ops)
{
    ops.add({
        {"StringToHashBucket", toBucket, shapeOfInput()},
        shaped("Fingerprint", fingerprintShape, fingerprint),
        opFrom<Cross>("SparseCross"),
    });
    ops.alias("StringToHashBucket", {"StringToHashBucketFast", "StringToHashBucketStrong"});
    ops.alias("SparseCross", {"SparseCrossV2", "SparseCrossHashed"});
}

} // namespace gs
