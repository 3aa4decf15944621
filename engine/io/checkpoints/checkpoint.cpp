#include "engine/io/checkpoints/checkpoint.h"

#include <fnmatch.h>

namespace gs {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;

const std::string shardPattern = R"(-?????-of-?????)";

bool matches(const std::string& pattern, const std::string& name)
{
    return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

bool isFile(const fs::path& path)
{
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

std::vector<fs::path> sliceTableFiles(const fs::path& prefix)
{
    if (isFile(prefix))
        return {prefix};
    std::vector<fs::path> files;
    std::error_code ignored;
    for (const fs::directory_entry& file :
         fs::directory_iterator(fs::absolute(prefix, ignored).parent_path(), ignored)) {
        const std::string name = file.path().filename();
        if (matches(prefix.filename(), name)
            || (matches('*' + shardPattern, name) && !matches("*.data-*", name)
                && Checkpoint::prefixOf(name) == prefix.filename()))
            files.push_back(file);
    }
    std::ranges::sort(files);
    return files;
}

} // namespace

std::unique_ptr<Checkpoint> Checkpoint::open(const std::string& prefix, const PathGuard& guard)
{
    std::unique_ptr<Checkpoint> checkpoint;
    if (isFile(guard(prefix + ".index"))) {
        checkpoint = openBundle(prefix, guard);
    } else {
        std::vector<fs::path> files = sliceTableFiles(guard(prefix));
        if (files.empty())
            throw Error(fmt::format("there is no checkpoint {}", prefix),
                        "Put its .index and .data files beside the graph, or name another with --checkpoint.");
        std::ranges::transform(files, files.begin(), guard);
        checkpoint = openSliceTables(files);
    }
    checkpoint->m_prefix = prefix;
    return checkpoint;
}

bool Checkpoint::exists(const fs::path& prefix)
{
    return isFile(prefix.string() + ".index") || !sliceTableFiles(prefix).empty();
}

std::vector<fs::path> Checkpoint::namesOf(const fs::path& prefix)
{
    const fs::path index = prefix.string() + ".index";
    std::vector<fs::path> names;
    std::error_code ignored;
    if (isFile(index)) {
        std::ranges::copy_if(fs::directory_iterator(prefix.parent_path(), ignored), std::back_inserter(names),
                             [&](const fs::path& file) { return file != prefix && prefixOf(file) == prefix; });
    } else {
        names = sliceTableFiles(prefix);
        names.insert(names.end(), {prefix, index});
    }
    std::erase_if(names, [&](const fs::path& name) { return fs::is_directory(name, ignored); });
    return names;
}

fs::path Checkpoint::prefixOf(const fs::path& file)
{
    const std::string name = file;
    for (const std::string& suffix : {".index"s, ".meta"s, ".data" + shardPattern, shardPattern}) {
        if (matches('*' + suffix, name))
            return name.substr(0, name.size() - suffix.size());
    }
    return file;
}

Tensor Checkpoint::read(const std::string& name, std::string_view slice) const
{
    const std::optional<Entry> entry = find(name);
    if (!entry)
        throw Error(fmt::format("the checkpoint {} holds no tensor named {}", m_prefix, name),
                    "Use the checkpoint that was saved with this graph.");
    require(isNumeric(entry->dtype) || entry->dtype == DType::String,
            "the saved tensor {} has the dtype {}, "
            "which cannot be restored",
            name, entry->dtype);
    const Slice wanted = slice.empty() ? Slice::whole(entry->shape) : Slice::parse(slice);
    require(wanted.fullShape == entry->shape, "{} has the shape {} in the checkpoint, but {} in the graph", name,
            entry->shape, wanted.fullShape);

    std::vector<const Part*> needed;
    int64_t covered = 0;
    for (const Part& part : entry->parts) {
        if (part.slice.starts == wanted.starts && part.slice.shape() == wanted.shape())
            return part.load();
        const Slice shared = wanted.overlap(part.slice);
        if (shared.shape().size() == 0)
            continue;
        for (const Part* earlier : needed)
            require(shared.overlap(earlier->slice).shape().size() == 0, "the saved parts of {} overlap", name);
        needed.push_back(&part);
        covered += shared.shape().size();
    }
    if (covered != wanted.shape().size())
        throw Error(fmt::format("the checkpoint {} holds only {} of the {} elements of {}", m_prefix, covered,
                                wanted.shape().size(), name),
                    "Copy all of its shards.");
    Tensor result(entry->dtype, wanted.shape());
    for (const Part* part : needed)
        copyOverlap(result, wanted, part->load(), part->slice);
    return result;
}

Slice SavedTensor::box() const
{
    Slice box = slice.empty() ? Slice::whole(value.shape()) : Slice::parse(slice);
    require(box.shape() == value.shape(), "the slice {:?} of {} has the shape {}, but its tensor has {}", slice, name,
            box.shape(), value.shape());
    require(!name.empty() && (isNumeric(value.dtype()) || value.dtype() == DType::String),
            "a {} named {:?} cannot be saved", value.dtype(), name);
    return box;
}

} // namespace gs
