#include "engine/ops/strings/hashes.h"

#include "engine/io/bytes.h"
#include "engine/tensor/error.h"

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

} // namespace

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

Hash keyedHash(const std::vector<int64_t>& key)
{
    require(key.size() == 2, "the key must have 2 numbers, but has {}", key.size());
    return [key](std::string_view bytes) {
        const highwayhash::HH_U64 words[] = {static_cast<uint64_t>(key[0]), static_cast<uint64_t>(key[1])};
        return highwayhash::SipHash(words, bytes.data(), bytes.size());
    };
}

} // namespace gs
