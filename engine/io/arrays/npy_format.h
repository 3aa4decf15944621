#pragma once

#include "engine/tensor/tensor.h"

namespace gs {

inline constexpr std::string_view npyMagic = "\x93NUMPY";

/// Fills the buffer with a stream's next bytes, or throws.
using ByteReader = std::function<void(void* target, int64_t count)>;

/// Reads one .npy array of `size` bytes straight into its tensor.
Tensor decodeNpy(const ByteReader& read, int64_t size);

/// An .npy file in two pieces, so that the elements need no copy.
struct EncodedNpy {
    std::string header;
    Tensor elements;

    std::string_view body() const { return {elements.elements<char>(), elements.byteSize()}; }
};

EncodedNpy encodeNpy(const Tensor& tensor);

} // namespace gs
