#pragma once

#include <filesystem>
#include <string>

namespace gs {

/// Throws an Error that names the file and the cause.
std::string readFile(const std::filesystem::path& file);

/// Writes beside the file and renames, so a full disk or a kill leaves the old contents whole.
void writeFileAtomically(const std::filesystem::path& file, std::string_view contents);

} // namespace gs
