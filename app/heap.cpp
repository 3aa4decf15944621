#include "app/heap.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

namespace gs {

void tuneHeap()
{
    // Tensors come and go all the time, and a page fault for every 4 kB of each would cost more than most ops.
    // So freed memory is kept, and all threads share one heap whose first part is made of huge pages.
    constexpr int keptBytes = 1 << 30;
    constexpr int largestPooledBlock = 32 << 20;
    constexpr int growth = 512 << 20;
    mallopt(M_TRIM_THRESHOLD, keptBytes);
    mallopt(M_MMAP_THRESHOLD, largestPooledBlock);
    mallopt(M_TOP_PAD, growth);
    mallopt(M_ARENA_MAX, 1);

    char* const start = static_cast<char*>(sbrk(0));
    void* volatile growing = std::malloc(largestPooledBlock / 2);
    std::free(growing);
    madvise(start, static_cast<char*>(sbrk(0)) - start, MADV_HUGEPAGE);
}

} // namespace gs
