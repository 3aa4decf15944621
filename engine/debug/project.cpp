#include "engine/debug/project.h"

#include "engine/debug/json.h"
#include "engine/io/feeds/feed_text.h"
#include "engine/io/files.h"

#include <fstream>

namespace gs {
namespace {

namespace fs = std::filesystem;

constexpr int formatVersion = 1;
constexpr const char* formatKey = "graphstep_project";

using MovePath = std::function<std::string(const fs::path&)>;

/// Applies `move` to every path in the project, the files that feeds name included.
Project withPathsMoved(Project project, const MovePath& move)
{
    project.model = move(project.model);
    if (!project.open.checkpoint.empty())
        project.open.checkpoint = move(project.open.checkpoint);
    if (!project.labels.empty())
        project.labels = move(project.labels);
    RunOptions& run = project.run;
    for (fs::path& file : run.feedFiles)
        file = move(run.folder / file);
    for (auto& [name, text] : run.feeds) {
        if (FeedText feed(text); text.starts_with('@')) {
            feed.setSource("@" + move(feed.file(run.folder)));
            text = feed.toString();
        }
    }
    run.folder.clear();
    return project;
}

Json projectJson(const Project& project)
{
    Json feeds = Json::object();
    for (const auto& [name, text] : project.run.feeds)
        feeds[name] = text;
    Json breakpoints = Json::array();
    for (const Project::SavedBreakpoint& breakpoint : project.breakpoints)
        breakpoints.push_back({{"break", breakpoint.text}, {"enabled", breakpoint.isEnabled}});
    return {{formatKey, formatVersion},
            {"model", project.model},
            {"tags", project.open.tags},
            {"log_run", project.open.logRun},
            {"checkpoint", project.open.checkpoint},
            {"signature", project.run.signature},
            {"feeds", feeds},
            {"feed_files", project.run.feedFiles},
            {"fetches", project.run.fetches},
            {"fetch_all", project.run.fetchAll},
            {"init", project.run.inits},
            {"seed", project.run.seed},
            {"breakpoints", breakpoints},
            {"ignored", project.ignored},
            {"watches", project.watches},
            {"labels", project.labels},
            {"view", project.view.empty() ? Json::object() : Json::parse(project.view)}};
}

Project projectFromJson(const Json& json)
{
    using Names = std::vector<std::string>;
    Project project{.model = json.at("model").get<std::string>(),
                    .open = {json.value("tags", ""), json.value("log_run", ""), json.value("checkpoint", "")},
                    .run = {.fetches = json.value("fetches", Names{}),
                            .feedFiles = json.value("feed_files", std::vector<fs::path>{}),
                            .inits = json.value("init", Names{}),
                            .signature = json.value("signature", ""),
                            .seed = json.value("seed", uint64_t{0}),
                            .fetchAll = json.value("fetch_all", false)},
                    .ignored = json.value("ignored", Names{}),
                    .watches = json.value("watches", Names{}),
                    .labels = json.value("labels", "")};
    for (const Json feeds = json.value("feeds", Json::object()); const auto& feed : feeds.items())
        project.run.feeds.emplace_back(
            feed.key(), feed.value().is_string() ? feed.value().get<std::string>() : feed.value().dump());
    for (const Json& breakpoint : json.value("breakpoints", Json::array()))
        project.breakpoints.push_back({breakpoint.at("break"), breakpoint.value("enabled", true)});
    if (const Json view = json.value("view", Json::object()); !view.empty())
        project.view = view.dump();
    return project;
}

/// Empty for a file that is not there.
fs::path realPath(const fs::path& file)
{
    std::error_code missing;
    return fs::canonical(file, missing);
}

/// A checkpoint goes by a prefix, which need not be a file.
fs::path realCheckpoint(const Project& project)
{
    std::error_code error;
    const fs::path prefix = project.open.checkpoint;
    return prefix.empty() ? prefix : fs::weakly_canonical(fs::weakly_canonical(prefix, error), error);
}

bool isWithin(const fs::path& path, const fs::path& folder)
{
    return !folder.empty() && std::ranges::mismatch(folder, path).in1 == folder.end();
}

bool refuseDeepNesting(int depth, Json::parse_event_t, Json&)
{
    constexpr int maxDepth = 100;
    require(depth < maxDepth, "the project nests deeper than {} levels", maxDepth);
    return true;
}

} // namespace

bool isProjectFile(const fs::path& file)
{
    std::error_code error;
    if (!fs::is_regular_file(file, error))
        return false;
    std::string start(4096, '\0');
    std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
    const size_t first = start.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
    return first != std::string::npos && start[first] == '{'
        && (start.find(formatKey) != std::string::npos || file.extension() == ".graphstep");
}

Project readProject(const fs::path& file)
{
    try {
        const Json json = Json::parse(readFile(file), refuseDeepNesting);
        if (const int version = json.at(formatKey); version != formatVersion)
            throw Error(fmt::format("{} is a project of format {}, and this GraphStep reads format {}", file.string(),
                                    version, formatVersion),
                        "Use a newer GraphStep.");
        const fs::path folder = fs::weakly_canonical(file).parent_path();
        return withPathsMoved(projectFromJson(json),
                              [&](const fs::path& path) { return (folder / path).lexically_normal().string(); });
    } catch (const Json::exception& error) {
        const std::string_view cause = error.what();
        throw Error(fmt::format("the project {} is damaged: {}", file.string(), cause.substr(cause.find(' ') + 1)),
                    "Mend it in a text editor, or open the model itself.");
    }
}

void writeProject(const fs::path& file, const Project& project)
{
    const fs::path folder = fs::weakly_canonical(fs::absolute(file)).parent_path();
    const auto relative = [&](const fs::path& path) {
        const fs::path whole = fs::absolute(path).lexically_normal();
        return (fs::weakly_canonical(whole.parent_path()) / whole.filename()).lexically_proximate(folder).string();
    };
    try {
        writeFileAtomically(file, projectJson(withPathsMoved(project, relative)).dump(2) + "\n");
    } catch (const Json::exception&) {
        throw Error(fmt::format("{} cannot be saved, because a name in it is not UTF-8", file.string()),
                    "Rename that file or node.");
    }
}

std::set<fs::path> filesOutside(const Project& project, const fs::path& projectFile)
{
    const RunOptions& run = project.run;
    std::set<fs::path> files{realCheckpoint(project), realPath(project.labels)};
    for (const fs::path& file : run.feedFiles)
        files.insert(realPath(run.folder / file));
    for (const auto& feed : run.feeds)
        files.insert(realPath(FeedText(feed.second).file(run.folder)));

    const fs::path folder = realPath(projectFile).parent_path();
    const fs::path model = realPath(project.model);
    const fs::path modelFolder = fs::is_directory(model) ? model : model.parent_path();
    // The project chooses the model, and could otherwise claim the whole home folder by naming that.
    const bool trustsModelFolder = !isWithin(folder, modelFolder);
    std::erase_if(files, [&](const fs::path& file) {
        return file.empty() || isWithin(file, folder) || (trustsModelFolder && isWithin(file, modelFolder));
    });
    return files;
}

Project withoutFiles(Project project, const std::set<fs::path>& files)
{
    RunOptions& run = project.run;
    const auto isListed = [&](const fs::path& file) { return files.contains(realPath(file)); };
    if (files.contains(realCheckpoint(project)))
        project.open.checkpoint.clear();
    if (isListed(project.labels))
        project.labels.clear();
    std::erase_if(run.feedFiles, [&](const fs::path& file) { return isListed(run.folder / file); });
    std::erase_if(run.feeds, [&](const auto& feed) { return isListed(FeedText(feed.second).file(run.folder)); });
    return project;
}

Project projectOf(const Debugger& debugger)
{
    const ModelFile& file = debugger.model()->file();
    Project project{.model = file.path,
                    .open = file.chosen,
                    .run = debugger.options(),
                    .ignored = debugger.ignored(),
                    .watches = debugger.watches()};
    project.run.allowWrite = false;
    for (const Breakpoint& breakpoint : debugger.breakpoints())
        project.breakpoints.push_back({breakpoint.text, breakpoint.isEnabled});
    return project;
}

std::vector<std::string> applyProject(const Project& project, Debugger& debugger)
{
    std::vector<std::string> misfits;
    const auto attempt = [&](std::string_view what, const std::string& text, const auto& apply) {
        try {
            apply();
        } catch (const Error& error) {
            misfits.push_back(fmt::format("The {} {} no longer fits: {}.", what, text, error.cause));
        }
    };
    const auto with = [](std::vector<std::string> names, const std::string& name) {
        names.push_back(name);
        return names;
    };
    for (const Project::SavedBreakpoint& saved : project.breakpoints)
        attempt("breakpoint", saved.text,
                [&] { debugger.enableBreakpoint(debugger.addBreakpoint(saved.text), saved.isEnabled); });
    for (const std::string& name : project.ignored)
        attempt("ignored node", name, [&] { debugger.setIgnored(with(debugger.ignored(), name)); });
    for (const std::string& name : project.watches)
        attempt("watch", name, [&] { debugger.setWatches(with(debugger.watches(), name)); });
    return misfits;
}

} // namespace gs
