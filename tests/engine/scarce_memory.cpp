#include "tests/engine/scarce_memory.h"

#include "engine/tensor/memory.h"

#include <atomic>
#include <cstdlib>
#include <new>

namespace {

std::atomic<size_t> largestBlock = SIZE_MAX;

} // namespace

// The linker sends `new` here. A limit on the process would not do: AddressSanitizer aborts where it should throw.
// Names are as the C++ ABI spells them.
extern "C" {
void* __real__Znwm(size_t bytes);
void* __wrap__Znwm(size_t bytes)
{
    if (bytes > largestBlock)
        throw std::bad_alloc();
    return __real__Znwm(bytes);
}
}

void gs::makeMemoryScarce()
{
    constexpr int64_t bytes = 32 << 20;
    setTensorMemoryLimit(bytes);
    largestBlock = bytes;
}
