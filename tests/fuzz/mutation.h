#pragma once

#include "tests/fuzz/targets.h"

namespace gs::fuzz {

/// A few bytes changed, repeated or cut off.
std::string withBytesChanged(std::string bytes, std::mt19937& random);

/// A few fields changed, repeated or removed, at any depth. Names and ops are swapped for others that mean something.
std::string withFieldsChanged(std::string_view bytes, const google::protobuf::Message& prototype, std::mt19937& random);

} // namespace gs::fuzz
