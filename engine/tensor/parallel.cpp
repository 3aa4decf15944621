#include "engine/tensor/parallel.h"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>

#include <exception>
#include <thread>
#include <vector>

namespace gs {
namespace {

#if defined(__x86_64__)
constexpr uint64_t flushBits = 0x8040;
uint64_t floatMode()
{
    return __builtin_ia32_stmxcsr();
}
void setFloatMode(uint64_t mode)
{
    __builtin_ia32_ldmxcsr(static_cast<unsigned>(mode));
}
#else
constexpr uint64_t flushBits = 1 << 24;
uint64_t floatMode()
{
    return __builtin_aarch64_get_fpcr();
}
void setFloatMode(uint64_t mode)
{
    __builtin_aarch64_set_fpcr(static_cast<unsigned>(mode));
}
#endif

} // namespace

void runOnAllThreads(int64_t count, const std::function<void(int64_t, int64_t)>& work)
{
    static const int parts = tbb::info::default_concurrency();
    const uint64_t mode = floatMode();
    std::vector<std::exception_ptr> errors(parts);
    // The caller takes back any part that no other thread has begun, so a core that is busy elsewhere delays nothing.
    const auto runPart = [&](int part) {
        const uint64_t ownMode = floatMode();
        setFloatMode(mode);
        try {
            work(count * part / parts, count * (part + 1) / parts);
        } catch (...) {
            errors[part] = std::current_exception();
        }
        setFloatMode(ownMode);
    };
#ifdef GRAPHSTEP_THREAD_SANITIZER
    // The sanitizer cannot see oneTBB hand over work. On plain threads it checks the parts against each other.
    std::vector<std::jthread> threads;
    for (int part = 0; part < parts; ++part)
        threads.emplace_back(runPart, part);
    threads.clear();
#else
    tbb::parallel_for(0, parts, runPart, tbb::simple_partitioner());
#endif
    for (const std::exception_ptr& error : errors) {
        if (error)
            std::rethrow_exception(error);
    }
}

FlushDenormals::FlushDenormals()
    : m_previousMode(floatMode())
{
    setFloatMode(m_previousMode | flushBits);
}

FlushDenormals::~FlushDenormals()
{
    setFloatMode(m_previousMode);
}

} // namespace gs
