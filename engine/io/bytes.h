#pragma once

#include <cstdint>
#include <string_view>

namespace gs {

/// The masked CRC32C that guards TensorFlow's records and checkpoints.
class Checksum {
public:
    Checksum& add(std::string_view bytes);
    uint32_t value() const;

private:
    uint32_t m_state = ~uint32_t{0};
};

/// A number's bytes as files hold them: little-endian, like every processor that we build for.
template <class T>
std::string_view bytesOf(const T& number)
{
    return {reinterpret_cast<const char*>(&number), sizeof number};
}

/// The little-endian number at that offset. Throws if the bytes end before it.
uint64_t numberAt(std::string_view bytes, size_t offset, size_t width);

} // namespace gs
