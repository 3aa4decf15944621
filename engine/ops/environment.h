#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace gs {

/// Everything outside the graph that a kernel may touch. A graph is untrusted, so files go through here.
struct Environment {
    uint64_t seed = 0;
    std::function<void(std::string_view)> onPrint;
    std::function<void(const std::filesystem::path&)> onRead; ///< Before a file is read. It may throw.
    std::vector<std::filesystem::path> readable; ///< Folders and files. Relative names start at the first.
    bool mayWrite = false; ///< The user has allowed the graph to write files.
    bool isReplaying = false; ///< This step has run before, so its effects must not be repeated.

    /// Text with its own line ends. A replay prints nothing.
    void print(std::string_view text) const;
    /// The file's real path. Throws unless, with links followed, it lies within `readable`.
    std::filesystem::path pathToRead(const std::string& name) const;
    /// Throws without the user's consent. Skip the write itself when replaying.
    std::filesystem::path pathToWrite(const std::string& name) const;
};

} // namespace gs
