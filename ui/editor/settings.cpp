#include "ui/editor/settings.h"

#include "engine/io/feed.h"

namespace gs {
namespace {

/// The text's first word is a node or a tensor, perhaps with a subscript.
std::string withRenamedHead(const std::string& text, const build::Renames& renames)
{
    const size_t end = std::min(text.find_first_of(" ["), text.size());
    return build::renamedIn(std::string_view(text).substr(0, end), renames) + text.substr(end);
}

/// A name inside a function is judged by its caller's.
bool mayExist(const Model& model, std::string_view name)
{
    const Body& body = model.graph().body();
    std::string_view path = build::nodeNamedIn(name);
    if (body.find(path) >= 0)
        return true;
    for (size_t slash = 0; (slash = path.find_last_of("/[")) != std::string_view::npos;) {
        path = path.substr(0, slash);
        if (const int index = body.find(path); index >= 0 && body.nodes[index].hasCallees())
            return true;
    }
    return false;
}

std::vector<DType> dtypesOf(const Model& model, std::string_view name)
{
    const int index = model.graph().body().find(build::nodeNamedIn(name));
    return index < 0 ? std::vector<DType>{} : model.graph().body().nodes[index].outputTypes;
}

bool fetchesAreDefault(const RunOptions& options, const Model& model)
{
    const auto& outputs = model.summary().outputs;
    return std::ranges::all_of(options.fetches, [&](const std::string& fetch) {
        return std::ranges::any_of(outputs, [&](const Endpoint& output) {
            return output.isMain && (output.tensor.path() == fetch || output.key == fetch);
        });
    });
}

} // namespace

void carrySettings(Project& project, const Model& before, const Model& after, const build::Renames& renames,
                   std::map<std::string, std::string>& feeds)
{
    RunOptions& run = project.run;
    const auto isGone = [&](const std::string& name) { return !mayExist(after, name); };
    if (fetchesAreDefault(run, before))
        run.fetches.clear();
    for (auto* names : {&run.fetches, &run.inits, &project.watches, &project.ignored}) {
        for (std::string& name : *names)
            name = withRenamedHead(name, renames);
    }
    for (Project::SavedBreakpoint& breakpoint : project.breakpoints)
        breakpoint.text = withRenamedHead(breakpoint.text, renames);
    std::erase_if(run.fetches, isGone);
    std::erase_if(run.inits, isGone);
    if (run.inits.empty())
        std::ranges::transform(after.summary().initializers, std::back_inserter(run.inits), &NodeRef::path);
    if (!after.file().signatures.contains(run.signature))
        run.signature.clear();

    std::erase_if(feeds, [&](const auto& feed) { return mayExist(before, feed.first); });
    for (const auto& [name, text] : std::exchange(run.feeds, {})) {
        // A value that was made up is made anew for another dtype.
        const std::string renamed = build::renamedIn(name, renames);
        if (!isMadeUp(text) || dtypesOf(before, name) == dtypesOf(after, renamed))
            feeds[renamed] = text;
    }
    std::ranges::copy_if(feeds, std::back_inserter(run.feeds), [&](const auto& feed) { return !isGone(feed.first); });
}

} // namespace gs
