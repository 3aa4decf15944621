#include "engine/ops/signal/fourier.h"

#include "engine/ops/math/reduction.h"
#include "engine/tensor/dispatch.h"
#include "engine/tensor/parallel.h"

#include <unsupported/Eigen/FFT>

#include <bit>
#include <numbers>

namespace gs {
namespace {

bool hasLargeFactor(int64_t length)
{
    constexpr int largestQuickFactor = 23;
    for (int factor = 2; factor <= largestQuickFactor; ++factor) {
        while (length % factor == 0)
            length /= factor;
    }
    return length > 1;
}

/// Eigen's transform takes time n·p for a prime factor p, so awkward lengths become a convolution (Bluestein's).
template <class Real>
class Transform {
public:
    using Complex = std::complex<Real>;

    explicit Transform(int64_t length)
        : m_length(length)
    {
        if (!hasLargeFactor(length))
            return;
        const auto padded = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(2 * length)));
        std::vector<Complex> kernel(padded);
        for (int64_t at = 0; at < length; ++at) {
            const double turns = static_cast<double>(at * at % (2 * length)) / static_cast<double>(length);
            m_chirp.emplace_back(std::polar(1.0, -std::numbers::pi * turns));
            kernel[at] = kernel[(padded - at) % padded] = std::conj(m_chirp.back());
        }
        plans().fwd(m_kernel, kernel);
    }

    /// `input` and `output` must not overlap.
    void forward(const Complex* input, Complex* output) const
    {
        if (m_length == 1)
            *output = *input;
        else if (m_chirp.empty())
            plans().fwd(output, input, m_length);
        else
            convolve(input, output);
    }

    /// Overwrites `input`.
    void inverse(Complex* input, Complex* output) const
    {
        std::reverse(input + 1, input + m_length);
        forward(input, output);
        for (Complex& value : std::span(output, m_length))
            value /= static_cast<Real>(m_length);
    }

    /// `output` has room for the whole length.
    void forward(const Real* input, Complex* output) const
    {
        if (m_length > 1 && m_chirp.empty())
            plans().fwd(output, input, m_length);
        else
            forward(std::vector<Complex>(input, input + m_length).data(), output);
    }

    /// From the first half of `input`, which has room for the whole length, as `spare` has.
    void inverse(Complex* input, Complex* spare, Real* output) const
    {
        input[0].imag(0);
        if (m_length % 2 == 0)
            input[m_length / 2].imag(0);
        if (m_length > 1 && m_chirp.empty())
            return plans().inv(output, input, m_length);
        for (int64_t at = m_length / 2 + 1; at < m_length; ++at)
            input[at] = std::conj(input[m_length - at]);
        inverse(input, spare);
        std::transform(spare, spare + m_length, output, [](Complex value) { return value.real(); });
    }

private:
    static Eigen::FFT<Real>& plans()
    {
        thread_local Eigen::FFT<Real> fft({}, Eigen::FFT<Real>::HalfSpectrum);
        return fft;
    }

    void convolve(const Complex* input, Complex* output) const
    {
        std::vector<Complex> signal(m_kernel.size());
        std::vector<Complex> spectrum;
        std::transform(m_chirp.begin(), m_chirp.end(), input, signal.begin(), std::multiplies());
        plans().fwd(spectrum, signal);
        std::ranges::transform(spectrum, m_kernel, spectrum.begin(), std::multiplies());
        plans().inv(signal, spectrum);
        std::transform(m_chirp.begin(), m_chirp.end(), signal.begin(), output, std::multiplies());
    }

    int64_t m_length;
    std::vector<Complex> m_chirp;
    std::vector<Complex> m_kernel;
};

/// Calls work(transform, line, first, second) for each line, with two buffers of its length.
template <class Real, class Work>
void forEachLine(int64_t lines, int64_t length, Work work)
{
    const Transform<Real> transform(length);
    parallelFor(lines, 10.0 * length, [&](int64_t begin, int64_t end) {
        std::vector<std::complex<Real>> buffers(2 * length);
        for (int64_t line = begin; line < end; ++line)
            work(transform, line, buffers.data(), buffers.data() + length);
    });
}

} // namespace

void transformAxis(Tensor& values, int axis, Direction direction)
{
    if (values.size() == 0)
        return;
    const AxisSplit split = splitAround(values.shape(), axis);
    dispatch<Complexes>(values.dtype(), [&]<class T>() {
        T* data = values.mutableData<T>();
        forEachLine<typename T::value_type>(
            split.outer * split.inner, split.length, [&](const auto& transform, int64_t line, T* input, T* output) {
                T* first = data + line / split.inner * split.length * split.inner + line % split.inner;
                for (int64_t at = 0; at < split.length; ++at)
                    input[at] = first[at * split.inner];
                direction == Direction::Forward ? transform.forward(input, output) : transform.inverse(input, output);
                for (int64_t at = 0; at < split.length; ++at)
                    first[at * split.inner] = output[at];
            });
    });
}

Tensor transformRealRows(const Tensor& rows)
{
    const int64_t length = rows.dim(-1);
    const int64_t kept = length ? length / 2 + 1 : 0;
    return dispatch<Floats>(rows.dtype(), [&]<class Real>() {
        using T = std::complex<Real>;
        Tensor result(dtypeOf<T>, rows.shape().with(-1, kept));
        T* target = result.mutableData<T>();
        if (result.size() > 0) {
            forEachLine<Real>(result.size() / kept, length, [&](const auto& transform, int64_t row, T* output, T*) {
                transform.forward(rows.data<Real>() + row * length, output);
                std::copy_n(output, kept, target + row * kept);
            });
        }
        return result;
    });
}

Tensor restoreRealRows(const Tensor& frequencies, int64_t length)
{
    const int64_t kept = frequencies.dim(-1);
    return dispatch<Complexes>(frequencies.dtype(), [&]<class T>() {
        using Real = typename T::value_type;
        Tensor result(dtypeOf<Real>, frequencies.shape().with(-1, length));
        Real* target = result.mutableData<Real>();
        if (result.size() > 0) {
            forEachLine<Real>(result.size() / length, length,
                              [&](const auto& transform, int64_t row, T* input, T* output) {
                                  std::copy_n(frequencies.data<T>() + row * kept, kept, input);
                                  transform.inverse(input, output, target + row * length);
                              });
        }
        return result;
    });
}

} // namespace gs
