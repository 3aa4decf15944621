#include "engine/io/media/wav.h"

#include "engine/io/bytes.h"

#include <bit>

namespace gs {
namespace {

constexpr uint16_t integerCoding = 1;
constexpr uint16_t floatCoding = 3;
constexpr uint16_t extensibleCoding = 0xfffe;

std::string_view findChunk(std::string_view bytes, std::string_view name)
{
    for (size_t at = 12; at + 8 <= bytes.size();) {
        const uint64_t size = numberAt(bytes, at + 4, 4);
        if (bytes.substr(at, 4) == name) {
            // A recorder that writes to a pipe cannot go back to fill in the size.
            constexpr uint64_t leastOpenEndedSize = 0x7fff'f000;
            require(size <= bytes.size() - at - 8 || size >= leastOpenEndedSize,
                    "the WAV file is cut short: it has {} bytes, not {}", bytes.size(), at + 8 + size);
            return bytes.substr(at + 8, size);
        }
        at += 8 + size + size % 2;
    }
    fail("the WAV file is damaged: it has no {:?} chunk", name);
}

float sampleFrom(uint64_t stored, int bits, bool isFloat)
{
    if (isFloat)
        return bits == 32 ? std::bit_cast<float>(static_cast<uint32_t>(stored))
                          : static_cast<float>(std::bit_cast<double>(stored));
    // Only 8-bit samples are unsigned.
    const auto widened = static_cast<int32_t>((bits == 8 ? stored ^ 0x80 : stored) << (32 - bits));
    return static_cast<float>(widened) * 0x1p-31F;
}

} // namespace

bool isWav(std::string_view bytes)
{
    return bytes.size() >= 12 && bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WAVE";
}

Sound decodeWav(std::string_view bytes)
{
    if (!isWav(bytes))
        throw Error(
            fmt::format("these {} bytes, which start with {:?}, are not a WAV file", bytes.size(), bytes.substr(0, 12)),
            "Feed a recording's file, as in --feed NAME=@sound.wav.");
    const std::string_view format = findChunk(bytes, "fmt ");
    const uint64_t coding = numberAt(format, numberAt(format, 0, 2) == extensibleCoding ? 24 : 0, 2);
    const auto channels = static_cast<int64_t>(numberAt(format, 2, 2));
    const auto bits = static_cast<int>(numberAt(format, 14, 2));
    const bool isFloat = coding == floatCoding && (bits == 32 || bits == 64);
    if (channels == 0 || !(isFloat || (coding == integerCoding && bits % 8 == 0 && bits >= 8 && bits <= 32)))
        throw Error(fmt::format("the WAV file has {} channels of {} bits in coding {}, which cannot be read", channels,
                                bits, coding),
                    "Save it as 16-bit PCM.");

    const std::string_view data = findChunk(bytes, "data");
    const int width = bits / 8;
    Tensor samples(DType::Float32, {std::ssize(data) / width / channels, channels});
    const char* next = data.data();
    for (float& sample : samples.mutableValues<float>()) {
        uint64_t stored = 0;
        for (int byte = 0; byte < width; ++byte)
            stored |= uint64_t{static_cast<uint8_t>(*next++)} << 8 * byte;
        sample = sampleFrom(stored, bits, isFloat);
    }
    return {samples, static_cast<int>(numberAt(format, 4, 4)), bits};
}

std::string encodeWav(const Tensor& samples, int64_t sampleRate)
{
    constexpr int64_t headerSize = 44;
    require(samples.rank() == 2 && samples.dim(1) > 0 && samples.dim(1) < 1 << 15 && samples.size() < 1 << 30,
            "a sound is [frames,channels] and under 2 GiB, not {}", samples.shape());
    require(sampleRate > 0 && sampleRate <= std::numeric_limits<int32_t>::max(), "a sample rate cannot be {}",
            sampleRate);
    const int64_t frameSize = samples.dim(1) * 2;
    std::string bytes;
    const auto put = [&](int64_t number, size_t width) { bytes += bytesOf(number).substr(0, width); };
    bytes += "RIFF";
    put(headerSize - 8 + samples.size() * 2, 4);
    bytes += "WAVEfmt ";
    put(16, 4);
    put(integerCoding, 2);
    put(samples.dim(1), 2);
    put(sampleRate, 4);
    put(sampleRate * frameSize, 4);
    put(frameSize, 2);
    put(16, 2);
    bytes += "data";
    put(samples.size() * 2, 4);
    for (const float sample : samples.values<float>())
        put(std::isnan(sample) ? 0 : std::lround(std::clamp(sample * 32768, -32768.0F, 32767.0F)), 2);
    return bytes;
}

} // namespace gs
