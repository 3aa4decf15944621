#pragma once

#include "engine/debug/debugger.h"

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
    std::string view; ///< The window's own, as the text of a JSON object.

    bool operator==(const Project&) const = default;
};

/// Told by content.
bool isProjectFile(const std::filesystem::path& file);
Project readProject(const std::filesystem::path& file);
/// Atomic.
void writeProject(const std::filesystem::path& file, const Project& project);

/// The debugger's model, options, breakpoints and watches.
Project projectOf(const Debugger& debugger);
/// Gives the debugger the project's breakpoints and watches, and returns a message for each that no longer fits.
std::vector<std::string> applyProject(const Project& project, Debugger& debugger);

} // namespace gs
