#pragma once

#include "engine/debug/debugger.h"

#include <set>

namespace gs {

/// What a .graphstep file holds. In memory its paths are absolute; on disk they are relative to the file.
struct Project {
    struct SavedBreakpoint {
        std::string text;
        bool isEnabled = true;

        bool operator==(const SavedBreakpoint&) const = default;
    };

    std::filesystem::path model;
    OpenOptions open;
    RunOptions run; ///< allowWrite is never saved: consent does not travel with a file.
    std::vector<SavedBreakpoint> breakpoints;
    std::vector<std::string> ignored;
    std::vector<std::string> watches;
    std::filesystem::path labels; ///< A text file that names the classes, if any.
    std::string view; ///< The window's own, as the text of a JSON object.

    bool operator==(const Project&) const = default;
};

/// Told by content.
bool isProjectFile(const std::filesystem::path& file);
Project readProject(const std::filesystem::path& file);
/// Atomic.
void writeProject(const std::filesystem::path& file, const Project& project);

/// The real paths of the feeds, labels and checkpoint that lie outside both the project's folder and the model's.
/// A project may come from a stranger, so its user should hear of these. Missing files are left out.
std::set<std::filesystem::path> filesOutside(const Project& project, const std::filesystem::path& projectFile);
/// Without the settings that name any of these real paths.
Project withoutFiles(Project project, const std::set<std::filesystem::path>& files);

/// The debugger's model, options, breakpoints and watches.
Project projectOf(const Debugger& debugger);
/// Gives the debugger the project's breakpoints and watches, and returns a message for each that no longer fits.
std::vector<std::string> applyProject(const Project& project, Debugger& debugger);

} // namespace gs
