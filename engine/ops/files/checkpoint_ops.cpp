// Restoring and saving variables, and reading and writing whole files.

#include "engine/io/checkpoints/checkpoint.h"
#include "engine/io/files.h"
#include "engine/ops/environment.h"
#include "engine/ops/registry.h"

namespace gs {
namespace {

namespace fs = std::filesystem;

constexpr int prefixInput = 0;
constexpr int namesInput = 1;
constexpr int slicesInput = 2;

/// One for each tensor. The oldest ops have no such input, and take every tensor whole.
std::vector<std::string> textsOf(const Call& call, int input, int64_t count, bool isGiven = true)
{
    if (!isGiven)
        return std::vector<std::string>(count);
    const auto texts = call.in(input).values<std::string>();
    require(std::ssize(texts) == count, "there are {} tensors, but input {} has {} texts for them", count, input,
            texts.size());
    return {texts.begin(), texts.end()};
}

Kernel restore(const Node& node)
{
    return [dtypes = node.outputTypes](Call& call) {
        const auto names = textsOf(call, namesInput, call.outputCount());
        const auto slices = textsOf(call, slicesInput, call.outputCount(), call.inputCount() > slicesInput);
        const auto checkpoint =
            Checkpoint::open(call.in(prefixInput).item<std::string>(),
                             [&](const std::string& file) { return call.environment().pathToRead(file); });
        for (int output = 0; output < call.outputCount(); ++output) {
            call.out(output) = checkpoint->read(names[output], slices[output]);
            require(call.out(output).dtype() == dtypes[output], "{} is {} in the checkpoint, but {} in the graph",
                    names[output], call.out(output).dtype(), dtypes[output]);
        }
    };
}

void restoredShapes(Inference& inference)
{
    const Tensor* slices = inference.inputCount() > slicesInput ? inference.value(slicesInput) : nullptr;
    if (!slices || slices->size() != inference.outputCount())
        return;
    for (int output = 0; const std::string& slice : slices->values<std::string>())
        inference.set(output++, slice.empty() ? Shape::unknown() : Slice::parse(slice).shape());
}

Kernel save(const Node& node)
{
    return [first = node.op == "Save" ? slicesInput : slicesInput + 1, isBundle = node.op == "SaveV2"](Call& call) {
        const fs::path path = call.environment().pathToWrite(call.in(prefixInput).item<std::string>());
        const int count = call.inputCount() - first;
        const auto names = textsOf(call, namesInput, count);
        const auto slices = textsOf(call, slicesInput, count, first > slicesInput);
        if (call.environment().isReplaying)
            return;
        std::vector<SavedTensor> tensors;
        for (int index = 0; index < count; ++index)
            tensors.push_back({names[index], slices[index], call.in(first + index)});
        if (isBundle)
            writeBundle(path, tensors);
        else
            writeSliceTable(path, tensors);
    };
}

Kernel mergeCheckpoints(const Node& node)
{
    return [deletesFolders = node.attr<bool>("delete_old_dirs"),
            allowsMissing = node.attr<bool>("allow_missing_files")](Call& call) {
        const fs::path merged = call.environment().pathToWrite(call.in(1).item<std::string>());
        if (call.environment().isReplaying)
            return;
        std::vector<std::string> prefixes;
        for (const std::string& prefix : call.in(0).values<std::string>()) {
            if (const fs::path path = call.environment().pathToWrite(prefix);
                !allowsMissing || Checkpoint::exists(path))
                prefixes.push_back(path);
        }
        require(!prefixes.empty(), "there is no checkpoint to merge");
        mergeBundles(prefixes, merged);
        for (const std::string& prefix : prefixes) {
            const fs::path folder = fs::path(prefix).parent_path();
            // This removes a folder only if it is empty.
            if (std::error_code ignored; deletesFolders && !fs::is_symlink(folder, ignored))
                fs::remove(folder, ignored);
        }
    };
}

void shardedFilename(Call& call)
{
    call.out() = Tensor::scalar(
        fmt::format("{}-{:05}-of-{:05}", call.in(0).item<std::string>(), call.in(1).toInt(), call.in(2).toInt()));
}

void shardedFilespec(Call& call)
{
    call.out() =
        Tensor::scalar(fmt::format("{}-{}-of-{:05}", call.in(0).item<std::string>(), "?????", call.in(1).toInt()));
}

void readWholeFile(Call& call)
{
    call.out() = Tensor::scalar(readFile(call.environment().pathToRead(call.in(0).item<std::string>())));
}

void writeWholeFile(Call& call)
{
    const fs::path path = call.environment().pathToWrite(call.in(0).item<std::string>());
    if (call.environment().isReplaying)
        return;
    std::error_code ignored;
    fs::create_directories(path.parent_path(), ignored);
    writeFileAtomically(path, call.in(1).item<std::string>());
}

} // namespace

void addCheckpointOps(OpRegistry& ops)
{
    ops.add({
        {"RestoreV2", restore, restoredShapes},
        {"SaveV2", save, scalarShapes},
        {"MergeV2Checkpoints", mergeCheckpoints, scalarShapes},
        {"ShardedFilename", always(shardedFilename), scalarShapes},
        {"ShardedFilespec", always(shardedFilespec), scalarShapes},
        {"ReadFile", always(readWholeFile), scalarShapes},
        {"WriteFile", always(writeWholeFile), scalarShapes},
    });
    ops.alias("RestoreV2", {"Restore", "RestoreSlice"});
    ops.alias("SaveV2", {"Save", "SaveSlices"});
}

} // namespace gs
