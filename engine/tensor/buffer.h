#pragma once

#include "engine/tensor/dtype.h"

#include <atomic>
#include <cstddef>

namespace gs {

/// The most that one tensor may take.
inline constexpr int64_t maxTensorBytes = int64_t{8} << 30;

/// Memory that tensors share, freed with its last holder. Safe to hold from several threads.
class Buffer {
public:
    /// Numbers are left unset; strings and variants are empty. Throws past maxTensorBytes.
    static Buffer* allocate(DType dtype, int64_t count);
    /// Memory that `owner` keeps alive, and that is never written.
    static Buffer* borrow(const void* data, size_t bytes, std::shared_ptr<const void> owner);

    void hold() { m_holders.fetch_add(1, std::memory_order_relaxed); }
    void release()
    {
        if (m_holders.fetch_sub(1, std::memory_order_acq_rel) == 1)
            destroy();
    }
    bool isExclusive() const { return !m_owner && m_holders.load(std::memory_order_acquire) == 1; }
    bool isBorrowed() const { return m_owner != nullptr; }

    std::byte* data() const { return m_data; }
    size_t bytes() const { return m_bytes; }

private:
    Buffer() = default;
    void destroy();

    std::atomic<int> m_holders = 1;
    DType m_dtype = DType::Invalid;
    std::byte* m_data = nullptr;
    size_t m_bytes = 0;
    std::shared_ptr<const void> m_owner;
};

} // namespace gs
