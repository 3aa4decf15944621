#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

namespace gs {

using Hash = std::function<uint64_t(std::string_view)>;

/// MurmurHash64A, with TensorFlow's seed.
uint64_t murmurHash(std::string_view bytes);
/// FarmHash's.
uint64_t fingerprintOf(std::string_view bytes);
/// SipHash. Throws unless the key has two numbers.
Hash keyedHash(const std::vector<int64_t>& key);

/// One hash from two.
uint64_t chained(uint64_t first, uint64_t second);

} // namespace gs
