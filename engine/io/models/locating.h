#pragma once

#include "engine/io/model_file.h"

namespace gs {

/// Where a model's graph is, given its folder or any of its files.
struct Location {
    std::filesystem::path path; ///< A file, or a log folder.
    std::filesystem::path checkpoint; ///< The prefix, if the user named a checkpoint's file.
};

/// Throws if nothing there leads to a graph.
Location locateModel(const std::filesystem::path& path, const OpenOptions& options);

/// The prefixes of the folder's checkpoints, oldest step first.
std::vector<std::filesystem::path> checkpointsIn(const std::filesystem::path& folder);
/// Empty if the folder has none.
std::filesystem::path newestCheckpoint(const std::filesystem::path& folder);

/// The event files in the folder and its subfolders, sorted, so the newest of each run comes last.
std::vector<std::filesystem::path> eventFilesUnder(const std::filesystem::path& folder);

} // namespace gs
