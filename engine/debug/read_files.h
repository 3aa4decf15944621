#pragma once

#include <array>
#include <filesystem>
#include <map>

namespace gs {

/// The files that a timeline's steps have read. A replay that read other contents would give other values.
class ReadFiles {
public:
    /// Throws if this is a replay, and the file has changed since it was first read.
    void note(const std::filesystem::path& file, bool isReplay);

private:
    using Stamp = std::array<int64_t, 4>;

    std::map<std::filesystem::path, Stamp> m_stamps;
};

} // namespace gs
