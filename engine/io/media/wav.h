#pragma once

#include "engine/tensor/tensor.h"

namespace gs {

struct Sound {
    Tensor samples; ///< float32 [frames, channels], from -1 to 1.
    int sampleRate = 0;
    int storedBits = 16;
};

bool isWav(std::string_view bytes);
/// Reads integer samples of 8 to 32 bits, and floats.
Sound decodeWav(std::string_view bytes);
/// Writes 16-bit samples.
std::string encodeWav(const Tensor& samples, int64_t sampleRate);

} // namespace gs
