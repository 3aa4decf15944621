#include "app/heap.h"

#include "engine/tensor/memory.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace gs {

void tuneHeap()
{
    // Tensors come and go all the time, and a page fault for every 4 kB of each would cost more than most ops.
    // So freed memory is kept, and all threads share one heap whose first part is made of huge pages.
    constexpr int keptBytes = 1 << 30;
    constexpr int largestPooledBlock = 32 << 20;
    const auto growth = static_cast<int>(std::min<int64_t>(512 << 20, availableMemory() / 32));
    mallopt(M_TRIM_THRESHOLD, keptBytes);
    mallopt(M_MMAP_THRESHOLD, largestPooledBlock);
    mallopt(M_TOP_PAD, growth);
    mallopt(M_ARENA_MAX, 1);

    char* const start = static_cast<char*>(sbrk(0));
    void* volatile growing = std::malloc(largestPooledBlock / 2);
    std::free(growing);
    madvise(start, static_cast<char*>(sbrk(0)) - start, MADV_HUGEPAGE);
}

void capHeap()
{
    // The sanitizers reserve terabytes for themselves.
#ifndef GRAPHSTEP_INSTRUMENTED
    rlimit limit{};
    getrlimit(RLIMIT_DATA, &limit);
    limit.rlim_cur = availableMemory() / 10 * 9;
    setrlimit(RLIMIT_DATA, &limit);
#endif
}

void giveThreadsTheirOwnHeaps()
{
    constexpr int mostHeaps = 32;
    mallopt(M_ARENA_MAX, mostHeaps);
}

} // namespace gs
