#include "engine/tensor/memory.h"

#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <fstream>

namespace gs {
namespace {

int64_t measureMemory()
{
    uint64_t bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
    for (const char* file : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
        if (uint64_t container = 0; std::ifstream(file) >> container)
            bytes = std::min(bytes, container);
    }
    for (const int resource : {RLIMIT_AS, RLIMIT_DATA}) {
        if (rlimit limit{}; getrlimit(resource, &limit) == 0)
            bytes = std::min<uint64_t>(bytes, limit.rlim_cur);
    }
    return static_cast<int64_t>(bytes);
}

std::atomic<int64_t>& limit()
{
    static std::atomic<int64_t> bytes = availableMemory() / 5 * 4;
    return bytes;
}

} // namespace

int64_t availableMemory()
{
    static const int64_t bytes = measureMemory();
    return bytes;
}

int64_t tensorMemoryLimit()
{
    return limit();
}

void setTensorMemoryLimit(int64_t bytes)
{
    limit() = bytes;
}

} // namespace gs
