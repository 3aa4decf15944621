#pragma once

#include "app/command.h"
#include "engine/debug/project.h"

namespace gs {

/// The arguments that subcommands share: a model or a project, how to open it, and how to run it.
class ModelArguments {
public:
    void addModelOptions(Command& command, Command::Presence presence = Command::Required);
    void addRunOptions(Command& command);

    bool hasFile() const { return !m_file.empty(); }
    const std::string& file() const { return m_file; }
    /// The project that the file holds, or a new one for the model, with the command line's options on top.
    Project project() const;

private:
    std::string m_file;
    OpenOptions m_open;
    RunOptions m_run;
    std::vector<std::string> m_feeds;
    std::vector<std::string> m_feedFiles;
    std::string m_seed;
};

/// Opens a project's model, and prints its warnings.
ModelPtr openModelOf(const Project& project);

/// A titled list on standard output, unless it is empty.
void printSection(std::string_view title, const std::vector<std::string>& lines, size_t most = 12);

/// Where the graph's own print ops go.
void printToStandardError(std::string_view text);

} // namespace gs
