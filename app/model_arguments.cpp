#include "app/model_arguments.h"

#include "engine/debug/wording.h"
#include "engine/tensor/text.h"

namespace gs {
namespace {

void overrideWith(auto& value, const auto& given)
{
    if (!given.empty())
        value = given;
}

uint64_t parseSeed(const std::string& text)
{
    const std::optional<uint64_t> seed = parseNumber<uint64_t>(text);
    if (!seed)
        throw UsageError(fmt::format("--seed takes a whole number from 0 up, not {}", text));
    return *seed;
}

/// A project may come from a stranger, and what it feeds ends up in the results.
Project readProjectAloud(const std::filesystem::path& file)
{
    Project project = readProject(file);
    for (const std::filesystem::path& path : filesOutside(project, file))
        fmt::print(stderr, "graphstep: note: the project names {}, from outside its folder.\n",
                   printable(path.string()));
    return project;
}

} // namespace

void ModelArguments::addModelOptions(Command& command, Command::Presence presence)
{
    command.option("MODEL", m_file, "PATH",
                   presence == Command::Required ? "A model's file or folder, or a .graphstep project"
                                                 : "A model's file or folder, a .graphstep project, or a .py script",
                   presence);
    command.option("--tags", m_open.tags, "A,B", "A SavedModel's tag set (default: serve, else the first)");
    command.option("--log-run", m_open.logRun, "NAME", "The run to open in a log folder");
    command.option("--checkpoint", m_open.checkpoint, "PREFIX", "The checkpoint to take variables from");
}

void ModelArguments::addRunOptions(Command& command)
{
    command.option("--fetch", m_run.fetches, "NAME", "A tensor to compute, or an op to run (default: the outputs)");
    command.flag("--fetch-all", m_run.fetchAll, "Also fetch every tensor on the way, outside loops");
    command.option("--feed", m_feeds, "NAME=VALUE", "A number, string, list or @FILE for any tensor");
    command.option("--feeds", m_feedFiles, "F.npz", "Feeds by name, from a NumPy archive");
    command.option("--init", m_run.inits, "OP", "An op to run first, such as the variables' initializer");
    command.option("--signature", m_run.signature, "KEY", "The SavedModel signature whose keys name feeds and fetches");
    command.option("--seed", m_seed, "N", "The seed of random ops (default: 0)");
    command.flag("--allow-write", m_run.allowWrite, "Let the graph write files");
}

Project ModelArguments::project() const
{
    Project project = isProjectFile(m_file) ? readProjectAloud(m_file) : Project{.model = m_file};
    overrideWith(project.open.tags, m_open.tags);
    overrideWith(project.open.logRun, m_open.logRun);
    overrideWith(project.open.checkpoint, m_open.checkpoint);

    RunOptions& run = project.run;
    overrideWith(run.fetches, m_run.fetches);
    overrideWith(run.inits, m_run.inits);
    overrideWith(run.signature, m_run.signature);
    run.seed = m_seed.empty() ? run.seed : parseSeed(m_seed);
    run.fetchAll = run.fetchAll || m_run.fetchAll;
    run.allowWrite = m_run.allowWrite;
    run.feedFiles.insert(run.feedFiles.end(), m_feedFiles.begin(), m_feedFiles.end());
    for (const std::string& feed : m_feeds) {
        const size_t equals = feed.find('=');
        if (equals == std::string::npos)
            throw UsageError(fmt::format("--feed takes NAME=VALUE or NAME=@FILE, not {}", feed));
        const std::string name = feed.substr(0, equals);
        std::erase_if(run.feeds, [&](const auto& earlier) { return earlier.first == name; });
        run.feeds.emplace_back(name, feed.substr(equals + 1));
    }
    return project;
}

ModelPtr openModelOf(const Project& project)
{
    if (project.model.extension() == ".py")
        throw Error(fmt::format("{} is a script, not a model", project.model.string()),
                    "Run it with `graphstep script`, or open it in the window.");
    ModelPtr model = openModel(project.model, project.open);
    for (const std::string& warning : model->file().warnings)
        fmt::print(stderr, "graphstep: warning: {}\n", printable(warning));
    return model;
}

void printSection(std::string_view title, const std::vector<std::string>& lines, size_t most)
{
    if (lines.empty())
        return;
    fmt::print("\n{}\n", title);
    for (const std::string& line : std::span(lines).first(std::min(most, lines.size())))
        fmt::print("  {}\n", printable(line));
    if (lines.size() > most)
        fmt::print("  and {} more (--json lists all)\n", lines.size() - most);
}

void printToStandardError(std::string_view text)
{
    fmt::print(stderr, "{}", printableLines(text));
}

} // namespace gs
