#include "engine/tensor/buffer.h"

#include "engine/tensor/memory.h"

#include <sanitizer/asan_interface.h>
#include <sys/mman.h>

#include <cstdlib>

namespace gs {
namespace {

constexpr size_t alignment = 64;

/// Small buffers cannot fill the memory quickly, and counting them would slow down loops.
constexpr size_t smallestCounted = 1 << 16;
std::atomic<size_t> countedBytes = 0;

/// Linux promises more memory than it has, and kills the process that uses it. Refusing first loses no work.
void reserve(size_t bytes)
{
    if (bytes >= smallestCounted && (countedBytes += bytes) > static_cast<size_t>(tensorMemoryLimit())) {
        countedBytes -= bytes;
        throw Error(
            fmt::format("another {} MB would take the tensors past the limit of {} MB, four fifths of the memory",
                        bytes >> 20, tensorMemoryLimit() >> 20),
            "Use a smaller batch.");
    }
}

void unreserve(size_t bytes)
{
    if (bytes >= smallestCounted)
        countedBytes -= bytes;
}

std::byte* allocateBlock(size_t bytes, size_t overhead)
{
    reserve(bytes);
    auto* block = static_cast<std::byte*>(std::malloc(bytes + overhead));
    if (!block) {
        unreserve(bytes);
        throw Error(fmt::format("there is no memory left for {} MB", bytes >> 20), "Use a smaller batch.");
    }
    // A page fault for every 4 kB would cost more than most ops.
    constexpr size_t page = 4 << 10;
    constexpr size_t hugePage = 2 << 20;
    if (bytes >= 2 * hugePage)
        madvise(block - reinterpret_cast<uintptr_t>(block) % page, bytes, MADV_HUGEPAGE);
    return block;
}

} // namespace

Buffer* Buffer::allocate(DType dtype, int64_t count)
{
    if (count > maxTensorBytes / static_cast<int64_t>(elementSize(dtype)))
        throw Error(
            fmt::format("a tensor of {} {} elements is over the limit of {} GB", count, dtype, maxTensorBytes >> 30),
            "Check the sizes that feed this op, or use a smaller batch.");
    const size_t bytes = count * elementSize(dtype);

    // Aligning by hand keeps small blocks on malloc's fast path, which aligned_alloc leaves.
    size_t room = bytes + alignment;
    std::byte* block = allocateBlock(bytes, sizeof(Buffer) + alignment);
    void* data = block + sizeof(Buffer);
    auto* buffer = new (block) Buffer;
    buffer->m_dtype = dtype;
    buffer->m_data = static_cast<std::byte*>(std::align(alignment, bytes, data, room));
    buffer->m_bytes = bytes;
    // Or the padding on either side would hide small overruns from AddressSanitizer.
    ASAN_POISON_MEMORY_REGION(block + sizeof(Buffer), bytes + alignment);
    ASAN_UNPOISON_MEMORY_REGION(buffer->m_data, bytes);
    if (dtype == DType::String)
        std::uninitialized_default_construct_n(static_cast<std::string*>(data), count);
    else if (dtype == DType::Variant)
        std::uninitialized_default_construct_n(static_cast<Variant*>(data), count);
    return buffer;
}

Buffer* Buffer::borrow(const void* data, size_t bytes, std::shared_ptr<const void> owner)
{
    GS_ASSERT(owner);
    auto* buffer = new (allocateBlock(0, sizeof(Buffer))) Buffer;
    buffer->m_data = static_cast<std::byte*>(const_cast<void*>(data));
    buffer->m_bytes = bytes;
    buffer->m_owner = std::move(owner);
    return buffer;
}

void Buffer::destroy()
{
    if (m_dtype == DType::String)
        std::destroy_n(reinterpret_cast<std::string*>(m_data), m_bytes / sizeof(std::string));
    else if (m_dtype == DType::Variant)
        std::destroy_n(reinterpret_cast<Variant*>(m_data), m_bytes / sizeof(Variant));
    if (!isBorrowed())
        unreserve(m_bytes);
    this->~Buffer();
    std::free(this);
}

} // namespace gs
