#pragma once

#include "engine/tensor/tensor.h"

namespace gs {

/// Is told of a chunk's address and size, and says whether to look inside it.
using ChunkFilter = std::function<bool(const void* chunk, size_t bytes)>;

/// An Object whose copies share most of their storage. Whoever counts the memory of many copies can skip the chunks
/// that it has seen, since a chunk does not change while a second copy holds it.
class Chunked {
public:
    /// Some of the tensors may have no value.
    virtual void forEachTensorIn(const ChunkFilter& enter, const std::function<void(const Tensor&)>& visit) const = 0;

protected:
    ~Chunked() = default;
};

} // namespace gs
