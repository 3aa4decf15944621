#include "engine/io/records.h"

#include "engine/io/bytes.h"
#include "engine/tensor/error.h"

namespace gs {
namespace {

constexpr int64_t lengthSize = 8;
constexpr int64_t checksumSize = 4;
constexpr int64_t headerSize = lengthSize + checksumSize;

} // namespace

bool RecordReader::recognises(std::string_view head)
{
    return std::ssize(head) >= headerSize
        && Checksum().add(head.substr(0, lengthSize)).value() == numberAt(head, lengthSize, checksumSize);
}

RecordReader::RecordReader(const std::filesystem::path& file)
    : m_file(file)
{
}

std::optional<RecordReader::Record> RecordReader::next()
{
    const int64_t room = m_file.size() - m_position - headerSize - checksumSize;
    if (room < 0)
        return std::nullopt;
    const std::string_view header = peek(m_position, headerSize);
    const uint64_t size = numberAt(header, 0, lengthSize);
    if (!recognises(header) || size > static_cast<uint64_t>(room))
        return std::nullopt;
    const Record record{m_position + headerSize, static_cast<int64_t>(size)};
    m_position = record.offset + record.size + checksumSize;
    return record;
}

std::string_view RecordReader::peek(int64_t offset, int64_t count)
{
    constexpr int64_t windowSize = 16 << 10;
    if (offset < m_windowStart || offset + count > m_windowStart + std::ssize(m_window)) {
        m_window = m_file.read(offset, std::max(count, std::min(windowSize, m_file.size() - offset)));
        m_windowStart = offset;
    }
    return std::string_view(m_window).substr(offset - m_windowStart, count);
}

std::string RecordReader::read(const Record& record) const
{
    std::string data = m_file.read(record.offset, record.size);
    if (Checksum().add(data).value()
        != numberAt(m_file.read(record.offset + record.size, checksumSize), 0, checksumSize))
        throw Error(fmt::format("{} is damaged: the record at byte {} fails its checksum", m_file.path().string(),
                                record.offset),
                    "Copy the file again.");
    return data;
}

} // namespace gs
