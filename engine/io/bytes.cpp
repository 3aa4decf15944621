#include "engine/io/bytes.h"

#include "engine/tensor/error.h"

#include <isa-l/crc.h>

#include <bit>

namespace gs {

static_assert(std::endian::native == std::endian::little);

Checksum& Checksum::add(std::string_view bytes)
{
    constexpr size_t mostAtOnce = size_t{1} << 30;
    for (size_t at = 0; at < bytes.size(); at += mostAtOnce) {
        const std::string_view part = bytes.substr(at, mostAtOnce);
        m_state = crc32_iscsi(reinterpret_cast<unsigned char*>(const_cast<char*>(part.data())),
                              static_cast<int>(part.size()), m_state);
    }
    return *this;
}

uint32_t Checksum::value() const
{
    return std::rotr(~m_state, 15) + 0xa282ead8;
}

uint64_t numberAt(std::string_view bytes, size_t offset, size_t width)
{
    require(offset <= bytes.size() && width <= bytes.size() - offset, "the data is cut short after {} bytes",
            bytes.size());
    uint64_t number = 0;
    std::memcpy(&number, bytes.data() + offset, width);
    return number;
}

} // namespace gs
