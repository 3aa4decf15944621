#include "engine/ops/signal/fourier.h"

#include "engine/ops/math/reduction.h"
#include "engine/tensor/dispatch.h"
#include "engine/tensor/parallel.h"
#include "engine/tensor/view.h"

#include <fftw3.h>

namespace gs {
namespace {

/// FFTW has a set of functions for each precision.
template <class Real>
struct Fftw;

#define GS_FFTW(Real, prefix)                                                                                          \
    template <>                                                                                                        \
    struct Fftw<Real> {                                                                                                \
        using Complex = prefix##_complex;                                                                              \
        using Plan = std::remove_pointer_t<prefix##_plan>;                                                             \
        static constexpr auto planComplex = prefix##_plan_dft_1d;                                                      \
        static constexpr auto planFromReal = prefix##_plan_dft_r2c_1d;                                                 \
        static constexpr auto planToReal = prefix##_plan_dft_c2r_1d;                                                   \
        static constexpr auto execute = prefix##_execute;                                                              \
        static constexpr auto destroy = prefix##_destroy_plan;                                                         \
    };
GS_FFTW(float, fftwf)
GS_FFTW(double, fftw)
#undef GS_FFTW

/// Only executing a plan is safe on several threads at once.
std::mutex plannerMutex;

/// The transform of one line, between two buffers of its own.
template <class Real, class From, class To>
class LineTransform {
public:
    /// Planning takes longer than most transforms, so each thread keeps its last few plans.
    static LineTransform& of(int length, Direction direction)
    {
        constexpr size_t mostKept = 8;
        thread_local std::map<std::pair<int, Direction>, LineTransform> kept;
        if (kept.size() >= mostKept && !kept.contains({length, direction}))
            kept.clear();
        return kept.try_emplace({length, direction}, length, direction).first->second;
    }

    /// An estimated plan, unlike a measured one, is always the same, and so are the results' bits.
    LineTransform(int length, Direction direction)
        : m_from(dtypeOf<From>, {length})
        , m_to(dtypeOf<To>, {length})
    {
        auto* from = reinterpret_cast<Native<From>*>(m_from.mutableBytes());
        auto* to = reinterpret_cast<Native<To>*>(m_to.mutableBytes());
        constexpr unsigned flags = FFTW_ESTIMATE;
        const std::scoped_lock lock(plannerMutex);
        if constexpr (!isComplexType<From>)
            m_plan = Fftw<Real>::planFromReal(length, from, to, flags);
        else if constexpr (!isComplexType<To>)
            m_plan = Fftw<Real>::planToReal(length, from, to, flags);
        else
            m_plan = Fftw<Real>::planComplex(length, from, to,
                                             direction == Direction::Forward ? FFTW_FORWARD : FFTW_BACKWARD, flags);
    }
    ~LineTransform()
    {
        const std::scoped_lock lock(plannerMutex);
        Fftw<Real>::destroy(m_plan);
    }
    LineTransform(const LineTransform&) = delete;
    LineTransform& operator=(const LineTransform&) = delete;

    void operator()(std::span<const From> input, std::span<To> output, Real scale)
    {
        std::ranges::copy(input, m_from.mutableData<From>());
        Fftw<Real>::execute(m_plan);
        std::ranges::transform(m_to.values<To>().first(output.size()), output.begin(),
                               [scale](To value) { return value * scale; });
    }

private:
    template <class T>
    using Native = std::conditional_t<isComplexType<T>, typename Fftw<Real>::Complex, Real>;

    Tensor m_from;
    Tensor m_to;
    typename Fftw<Real>::Plan* m_plan;
};

/// Transforms each row, of a signal of that length, into a row of `width`.
template <class Real, class From, class To>
Tensor transformRows(const Tensor& rows, int64_t length, int64_t width, Direction direction)
{
    // FFTW ends the program if it runs out of memory for its tables.
    constexpr int64_t longest = 1 << 27;
    require(length <= longest, "a Fourier transform takes at most {} points, not {}", longest, length);
    Tensor result(dtypeOf<To>, rows.shape().with(-1, width));
    const std::span<const From> from = rows.values<From>();
    const std::span<To> to = result.mutableValues<To>();
    if (to.empty())
        return result;
    const int64_t given = rows.dim(-1);
    const Real scale = direction == Direction::Forward ? 1 : 1 / static_cast<Real>(length);
    parallelFor(result.size() / width, 2.0 * length, [&](int64_t begin, int64_t end) {
        auto& transform = LineTransform<Real, From, To>::of(static_cast<int>(length), direction);
        for (int64_t row = begin; row < end; ++row)
            transform(from.subspan(row * given, given), to.subspan(row * width, width), scale);
    });
    return result;
}

} // namespace

void transformAxis(Tensor& values, int axis, Direction direction)
{
    if (values.size() == 0)
        return;
    constexpr int64_t lastTwoSwapped[] = {0, 2, 1};
    const AxisSplit split = splitAround(values.shape(), axis);
    const Tensor rows = withAxes(values.reshaped({split.outer, split.length, split.inner}), lastTwoSwapped);
    const Tensor result = dispatch<Complexes>(values.dtype(), [&]<class T>() {
        return transformRows<typename T::value_type, T, T>(rows, split.length, split.length, direction);
    });
    values = withAxes(result, lastTwoSwapped).reshaped(values.shape());
}

Tensor transformRealRows(const Tensor& rows)
{
    const int64_t length = rows.dim(-1);
    return dispatch<Floats>(rows.dtype(), [&]<class Real>() {
        return transformRows<Real, Real, std::complex<Real>>(rows, length, length ? length / 2 + 1 : 0,
                                                             Direction::Forward);
    });
}

Tensor restoreRealRows(const Tensor& frequencies, int64_t length)
{
    return dispatch<Complexes>(frequencies.dtype(), [&]<class T>() {
        using Real = typename T::value_type;
        return transformRows<Real, T, Real>(frequencies, length, length, Direction::Inverse);
    });
}

} // namespace gs
