#pragma once

#include "engine/debug/project.h"

#include <QFuture>

namespace gs {

struct Example;

/// What to do if a project names files that lie elsewhere. See filesOutside().
enum class OutsideFiles {
    Ask, ///< Unless the user has allowed them to this project before.
    Read,
    Skip,
};

/// What to open, and how.
struct OpenRequest {
    std::filesystem::path file; ///< A model or a project, or else:
    const Example* example = nullptr;
    std::optional<Project> settings; ///< Used in place of the project's, or of those remembered for the model.
    /// The settings are only run options: initializers are added, and breakpoints, watches and view are remembered.
    bool isPartial = false;
    bool usesMemory = true;
    OutsideFiles outsideFiles = OutsideFiles::Ask;
};

/// An opened model with its settings, or why it could not be opened.
struct Document {
    ModelPtr model; ///< Its shapes and summary are ready.
    Project project;
    std::filesystem::path projectFile; ///< Empty if the settings are only remembered.
    const Example* example = nullptr;
    QString failure;
    /// Nothing has been opened, because the user must first be asked about these. Then `request` is made again.
    std::set<std::filesystem::path> outsideFiles;
    OpenRequest request;
};

bool isScriptFile(const std::filesystem::path& file);

/// Reads on another thread. It needs no QApplication, so it can overlap the program's start.
/// Cancelling the future stops the work.
QFuture<Document> startOpening(OpenRequest request);

/// Keeps a model's settings for the next time it is opened without a project. Gives the failure, if any.
QFuture<QString> remember(const Project& project);
/// Notes that the user has allowed this project these files, so as not to ask again.
void rememberConsent(const std::filesystem::path& projectFile, const std::set<std::filesystem::path>& files);

} // namespace gs
