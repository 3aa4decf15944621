#include "engine/io/models/locating.h"

#include "engine/io/checkpoints/checkpoint.h"
#include "engine/io/checkpoints/sorted_table.h"
#include "engine/io/models/messages.h"
#include "engine/tensor/strings.h"
#include "proto/checkpoint.pb.h"

#include <fmt/ranges.h>

namespace gs {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

/// Numbers within names sort by value, so that step 900 comes before step 1000.
Paths sorted(Paths paths)
{
    std::ranges::sort(paths, [](const fs::path& a, const fs::path& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
    paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
    return paths;
}

/// What lies in the folder and up to `depth` folders below it.
Paths findUnder(const fs::path& folder, int depth, const std::function<bool(const fs::path&)>& isWanted)
{
    Paths found;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error), end;
         entry != end; entry.increment(error)) {
        const bool isHidden = entry->path().filename().string().starts_with('.');
        if (isHidden || entry.depth() >= depth)
            entry.disable_recursion_pending();
        if (!isHidden && isWanted(entry->path()))
            found.push_back(entry->path());
    }
    return sorted(found);
}

Paths filesEndingIn(const fs::path& folder, const std::set<fs::path>& extensions)
{
    return findUnder(folder, 0, [&](const fs::path& file) { return extensions.contains(file.extension()); });
}

fs::path savedModelIn(const fs::path& folder)
{
    for (const char* name : {"saved_model.pb", "saved_model.pbtxt", "saved_model.cpb"}) {
        if (std::error_code ignored; fs::exists(folder / name, ignored))
            return folder / name;
    }
    return {};
}

/// The SavedModel that this is a lesser part of.
fs::path savedModelAround(const fs::path& path)
{
    const std::set<fs::path> parts{"variables", "assets", "assets.extra", "fingerprint.pb", "keras_metadata.pb"};
    for (const fs::path& part : {path, path.parent_path()}) {
        if (const fs::path model = savedModelIn(part.parent_path()); parts.contains(part.filename()) && !model.empty())
            return model;
    }
    return {};
}

[[noreturn]] void refuseWithoutSavedModel(const fs::path& folder)
{
    throw Error(fmt::format("{} holds a SavedModel's variables, but not its graph, saved_model.pb", folder.string()),
                "Copy the whole exported folder.");
}

Location graphOfCheckpoint(const fs::path& prefix)
{
    if (const fs::path own = prefix.string() + ".meta"; fs::exists(own))
        return {own};
    // Training often writes the graph once, and only weights after that.
    if (const Paths others = filesEndingIn(prefix.parent_path(), {".meta"}); !others.empty())
        return {others.back(), prefix};
    if (const fs::path text = prefix.parent_path() / "graph.pbtxt"; fs::exists(text))
        return {text, prefix};
    if (prefix.filename() == "variables")
        refuseWithoutSavedModel(prefix.parent_path().parent_path());
    throw Error(fmt::format("the checkpoint {} holds weights but no graph, and has no .meta file", prefix.string()),
                "Open its graph with --checkpoint, or export a SavedModel from the code that built it.");
}

bool isCheckpointState(const InputFile& file)
{
    return tensorflow::CheckpointState::descriptor()->FindFieldByName(firstFieldName(file.head())) != nullptr;
}

/// The checkpoint that a `checkpoint` file calls the newest. Only its name is used: folders get moved.
fs::path prefixInState(const fs::path& file)
{
    tensorflow::CheckpointState state;
    namingFile(file, [&] { parseText(readTextFile(file), state); });
    const std::string& path = state.model_checkpoint_path();
    return Checkpoint::prefixOf(file.parent_path() / path.substr(path.find_last_of("/\\") + 1));
}

[[noreturn]] void refuseAmbiguous(const fs::path& folder, const Paths& models)
{
    constexpr size_t mostShown = 10;
    std::vector<std::string> names;
    for (const fs::path& model : std::span(models).first(std::min(models.size(), mostShown)))
        names.push_back(model.lexically_relative(folder));
    throw Error(fmt::format("{} holds {} models: {}", folder.string(), models.size(), fmt::join(names, ", ")),
                "Open one of them.");
}

/// Of the numbered versions that TensorFlow Serving and Estimators write, the newest.
fs::path savedModelBelow(const fs::path& folder)
{
    const Paths exports = findUnder(folder, 2, [](const fs::path& path) { return !savedModelIn(path).empty(); });
    const auto isVersion = [&](const fs::path& path) {
        return path.parent_path() == exports.front().parent_path() && parseNumber<int64_t>(path.filename().string());
    };
    if (exports.size() > 1 && !std::ranges::all_of(exports, isVersion))
        refuseAmbiguous(folder, exports);
    return exports.empty() ? fs::path() : savedModelIn(exports.back());
}

Location locateInFolder(const fs::path& folder)
{
    if (const fs::path model = savedModelIn(folder); !model.empty())
        return {model};
    const fs::path checkpoint = newestCheckpoint(folder);
    if (const Paths metas = filesEndingIn(folder, {".meta"}); !metas.empty())
        return checkpoint.empty() ? Location{metas.back()} : graphOfCheckpoint(checkpoint);
    if (fs::exists(folder / "variables/variables.index"))
        refuseWithoutSavedModel(folder);
    const Paths graphs = filesEndingIn(folder, {".pb", ".pbtxt"});
    if (graphs.size() == 1)
        return {graphs.front()};
    if (!eventFilesUnder(folder).empty())
        return {folder};
    if (!graphs.empty())
        refuseAmbiguous(folder, graphs);
    if (const fs::path model = savedModelBelow(folder); !model.empty())
        return {model};
    if (!checkpoint.empty())
        return graphOfCheckpoint(checkpoint);
    throw Error(
        fmt::format("the folder {} holds no model: no saved_model.pb, .meta, .pb or event file", folder.string()),
        "Open the model's own file or folder.");
}

Location locateFromFile(const fs::path& path)
{
    const fs::path prefix = Checkpoint::prefixOf(path);
    if (!fs::exists(path) && (Checkpoint::exists(path) || fs::exists(path.string() + ".meta")))
        return graphOfCheckpoint(path);
    const InputFile file(path);
    if (SortedTable::recognises(file) || (path.extension() != ".meta" && fs::exists(prefix.string() + ".index")))
        return graphOfCheckpoint(prefix);
    return isCheckpointState(file) ? graphOfCheckpoint(prefixInState(path)) : Location{path};
}

} // namespace

Location locateModel(const fs::path& path, const OpenOptions& options)
{
    try {
        if (const fs::path model = savedModelAround(path); !model.empty())
            return {model};
        if (!fs::is_directory(path))
            return locateFromFile(path);
        return options.logRun.empty() ? locateInFolder(path) : Location{path};
    } catch (const fs::filesystem_error& error) {
        throw Error(fmt::format("cannot read {}: {}", path.string(), error.code().message()),
                    "Check the file's name and permissions.");
    }
}

Paths checkpointsIn(const fs::path& folder)
{
    Paths prefixes = filesEndingIn(folder, {".index", ".meta"});
    std::ranges::transform(prefixes, prefixes.begin(), Checkpoint::prefixOf);
    std::erase_if(prefixes, std::not_fn(Checkpoint::exists));
    return sorted(prefixes);
}

fs::path newestCheckpoint(const fs::path& folder)
{
    const fs::path state = folder / "checkpoint";
    if (std::error_code ignored; fs::is_regular_file(state, ignored) && isCheckpointState(InputFile(state))) {
        if (fs::path prefix = prefixInState(state); Checkpoint::exists(prefix))
            return prefix;
    }
    const Paths prefixes = checkpointsIn(folder);
    return prefixes.empty() ? fs::path() : prefixes.back();
}

Paths eventFilesUnder(const fs::path& folder)
{
    constexpr int deepestRun = 8;
    return findUnder(folder, deepestRun, [](const fs::path& file) {
        std::error_code ignored;
        return file.filename().string().find("tfevents") != std::string::npos && fs::is_regular_file(file, ignored);
    });
}

} // namespace gs
