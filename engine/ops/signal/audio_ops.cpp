// Spectrograms and mel-frequency cepstral coefficients.

#include "engine/ops/linalg/matmul.h"
#include "engine/ops/registry.h"
#include "engine/ops/signal/fourier.h"
#include "engine/tensor/cast.h"

#include <bit>
#include <numbers>

namespace gs {
namespace {

class Spectrogram {
public:
    explicit Spectrogram(const Node& node)
        : m_window(node.attr<int64_t>("window_size"))
        , m_stride(node.attr<int64_t>("stride"))
        , m_isSquared(node.attr<bool>("magnitude_squared"))
    {
        require(m_window > 1 && m_window <= maxTensorBytes && m_stride > 0,
                "window_size {} must be above 1, and stride {} above 0", m_window, m_stride);
    }

    /// From [samples, channels] to [channels, frames, frequencies].
    Shape shape(const Shape& audio) const
    {
        const int64_t samples = audio.withRank(2)[0];
        const int64_t frames = samples < m_window ? std::min<int64_t>(samples, 0) : 1 + (samples - m_window) / m_stride;
        return {audio[1], frames, paddedLength() / 2 + 1};
    }

    void operator()(Call& call) const
    {
        float* result = call.allocate(0, DType::Float32, shape(call.in(0).shape())).mutableData<float>();
        if (call.out().size() == 0)
            return;
        const Tensor spectra = transformRealRows(windowedFrames(call.in(0), call.out().dim(1)));
        for (const Complex128 value : spectra.values<Complex128>()) {
            const auto power = static_cast<float>(value.real() * value.real() + value.imag() * value.imag());
            *result++ = m_isSquared ? power : std::sqrt(power);
        }
    }

private:
    int64_t paddedLength() const { return static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(m_window))); }

    Tensor windowedFrames(const Tensor& audio, int64_t frames) const
    {
        std::vector<double> hann(m_window);
        for (int64_t at = 0; at < m_window; ++at)
            hann[at] =
                0.5 - 0.5 * std::cos(2 * std::numbers::pi * static_cast<double>(at) / static_cast<double>(m_window));
        const int64_t channels = audio.dim(1);
        Tensor result = Tensor::zeros(DType::Float64, {channels * frames, paddedLength()});
        auto* target = result.mutableData<double>();
        for (int64_t row = 0; row < channels * frames; ++row, target += paddedLength()) {
            const float* samples = audio.data<float>() + row % frames * m_stride * channels + row / frames;
            for (int64_t at = 0; at < m_window; ++at)
                target[at] = samples[at * channels] * hann[at];
        }
        return result;
    }

    int64_t m_window;
    int64_t m_stride;
    bool m_isSquared;
};

double mel(double hertz)
{
    return 1127 * std::log1p(hertz / 700);
}

class Mfcc {
public:
    explicit Mfcc(const Node& node)
        : m_lowest(node.attr<float>("lower_frequency_limit"))
        , m_highest(node.attr<float>("upper_frequency_limit"))
        , m_bands(node.attr<int64_t>("filterbank_channel_count"))
        , m_coefficients(node.attr<int64_t>("dct_coefficient_count"))
    {
        require(m_lowest >= 0 && m_highest > m_lowest, "the frequency limits {} and {} must rise from 0 or more",
                m_lowest, m_highest);
        require(m_coefficients > 0 && m_coefficients <= m_bands,
                "dct_coefficient_count {} must be between 1 and filterbank_channel_count {}", m_coefficients, m_bands);
    }

    Shape shape(const Shape& spectrogram) const { return spectrogram.withRank(3).with(2, m_coefficients); }

    void operator()(Call& call) const
    {
        constexpr double silence = 1e-12;
        const Shape result = shape(call.in(0).shape());
        Tensor magnitudes = cast(call.in(0), DType::Float64);
        for (double& value : magnitudes.mutableValues<double>())
            value = std::sqrt(value);
        Tensor energies = bandEnergies(magnitudes, static_cast<double>(call.in(1).toInt()));
        for (double& value : energies.mutableValues<double>())
            value = std::log(std::max(value, silence));
        call.out() = cast(MatrixProduct()(energies, cosines()), DType::Float32).reshaped(result);
    }

private:
    /// Triangular bands, evenly spaced in mels: each frequency is shared between the two nearest centres.
    Tensor bandEnergies(const Tensor& magnitudes, double sampleRate) const
    {
        const int64_t bins = magnitudes.dim(2);
        require(bins >= 2 && sampleRate > 0, "cannot make mel bands of {} frequencies at a sample rate of {}", bins,
                sampleRate);
        const double binWidth = sampleRate / 2 / static_cast<double>(bins - 1);
        require(m_highest / binWidth < static_cast<double>(bins),
                "upper_frequency_limit {} is above half the sample rate {}", m_highest, sampleRate);
        const double spacing = (mel(m_highest) - mel(m_lowest)) / static_cast<double>(m_bands + 1);
        const int64_t frames = magnitudes.size() / bins;
        Tensor energies = Tensor::zeros(DType::Float64, {frames, m_bands});
        auto* energy = energies.mutableData<double>();
        const auto last = static_cast<int64_t>(m_highest / binWidth);
        for (auto bin = static_cast<int64_t>(1.5 + m_lowest / binWidth); bin <= last; ++bin) {
            const double position = (mel(static_cast<double>(bin) * binWidth) - mel(m_lowest)) / spacing;
            const int64_t upper = std::min(static_cast<int64_t>(position), m_bands);
            const double share = position - static_cast<double>(upper);
            for (int64_t frame = 0; frame < frames; ++frame) {
                const double magnitude = magnitudes.data<double>()[frame * bins + bin];
                if (upper > 0)
                    energy[frame * m_bands + upper - 1] += magnitude * (1 - share);
                if (upper < m_bands)
                    energy[frame * m_bands + upper] += magnitude * share;
            }
        }
        return energies;
    }

    Tensor cosines() const
    {
        Tensor table(DType::Float64, {m_bands, m_coefficients});
        auto* entry = table.mutableData<double>();
        const auto bands = static_cast<double>(m_bands);
        for (int64_t band = 0; band < m_bands; ++band) {
            const double angle = std::numbers::pi * (static_cast<double>(band) + 0.5) / bands;
            for (int64_t order = 0; order < m_coefficients; ++order)
                *entry++ = std::sqrt(2 / bands) * std::cos(static_cast<double>(order) * angle);
        }
        return table;
    }

    double m_lowest;
    double m_highest;
    int64_t m_bands;
    int64_t m_coefficients;
};

template <class Class>
Op audioOp(std::string_view name)
{
    return {name, [](const Node& node) { return Class(node); },
            [](Inference& inference) { inference.set(0, Class(inference.node()).shape(inference.shape(0))); }};
}

} // namespace

void addAudioOps(OpRegistry& ops)
{
    ops.add({audioOp<Spectrogram>("AudioSpectrogram"), audioOp<Mfcc>("Mfcc")});
}

} // namespace gs
