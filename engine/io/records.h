#pragma once

#include "engine/io/files.h"

#include <optional>

namespace gs {

/// Walks a TFRecord file, such as an event file, reading only the parts that are asked for.
class RecordReader {
public:
    struct Record {
        int64_t offset = 0;
        int64_t size = 0;
    };

    /// The bytes begin with a record's header.
    static bool recognises(std::string_view head);

    explicit RecordReader(const std::filesystem::path& file);

    /// Nothing at the end, and where a growing or damaged file stops making sense: see isAtEnd().
    std::optional<Record> next();
    bool isAtEnd() const { return m_position == m_file.size(); }

    /// A small part of the file, unchecked. Good until the next call.
    std::string_view peek(int64_t offset, int64_t count);
    /// Throws if the checksum is wrong.
    std::string read(const Record& record) const;

private:
    InputFile m_file;
    int64_t m_position = 0;
    int64_t m_windowStart = 0;
    std::string m_window;
};

} // namespace gs
