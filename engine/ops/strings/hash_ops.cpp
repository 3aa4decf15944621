// Hashing strings, with TensorFlow's own hash values.

#include "engine/io/bytes.h"
#include "engine/ops/strings/hashes.h"
#include "engine/ops/strings/mapping.h"

namespace gs {
namespace {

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

} // namespace

void addHashOps(OpRegistry& ops)
{
    ops.add({
        {"StringToHashBucket", toBucket, shapeOfInput()},
        shaped("Fingerprint", fingerprintShape, fingerprint),

    });
    ops.alias("StringToHashBucket", {"StringToHashBucketFast", "StringToHashBucketStrong"});
}

} // namespace gs
