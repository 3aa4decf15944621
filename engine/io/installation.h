#pragma once

#include <filesystem>

namespace gs {

/// The folder of the examples and the Python package, at the same place beside the program built or installed.
inline std::filesystem::path sharedFolder()
{
    return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "share/graphstep";
}

} // namespace gs
