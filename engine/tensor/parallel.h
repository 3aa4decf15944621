#pragma once

#include <cstdint>
#include <functional>

namespace gs {

void runOnAllThreads(int64_t count, const std::function<void(int64_t, int64_t)>& work);

/// Calls work(begin, end) over [0, count), on several threads if that pays. `cost` is roughly the nanoseconds
/// that one item takes. The ranges depend only on the arguments and the thread count. `work` may throw.
template <class Work>
void parallelFor(int64_t count, double cost, Work&& work)
{
    constexpr double worthwhileNanoseconds = 15'000;
    if (count > 1 && static_cast<double>(count) * cost > worthwhileNanoseconds)
        runOnAllThreads(count, std::ref(work));
    else
        work(int64_t{0}, count);
}

/// While one lives, this thread and its helpers treat denormal floats as zero, as TensorFlow's do.
class FlushDenormals {
public:
    FlushDenormals();
    ~FlushDenormals();
    FlushDenormals(const FlushDenormals&) = delete;
    FlushDenormals& operator=(const FlushDenormals&) = delete;

private:
    uint64_t m_previousMode;
};

} // namespace gs
