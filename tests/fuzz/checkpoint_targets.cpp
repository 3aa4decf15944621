// Checksums would stop nearly every change to a checkpoint's file, so most targets change what goes into its table.

#include "engine/io/checkpoints/checkpoint.h"
#include "engine/io/checkpoints/sorted_table.h"
#include "engine/io/feed.h"
#include "engine/io/files.h"
#include "engine/io/models/messages.h"
#include "engine/tensor/text.h"
#include "proto/checkpoint.pb.h"
#include "tests/fuzz/targets.h"

namespace gs::fuzz {
namespace {

namespace fs = std::filesystem;

const std::vector<SavedTensor>& savedTensors()
{
    static const std::vector<SavedTensor> tensors{
        {"flags", "", readFeed("[true, false]", {"", DType::Bool})},
        {"parts", "4 3 0,2:-", readFeed("range(6)?shape=2,3", {"", DType::Float32})},
        {"parts", "4 3 2,2:-", readFeed("range(6)?shape=2,3", {"", DType::Float32})},
        {"words", "", readFeed(R"(["one", "", "three"])", {"", DType::String})},
    };
    return tensors;
}

void readAll(const fs::path& prefix)
{
    const auto checkpoint = Checkpoint::open(prefix, [](const std::string& file) { return file; });
    for (const char* slice : {"4 3 1,2:1,1", "4 3 0,2:-"})
        succeeds([&] { tensorText(checkpoint->read("parts", slice)); });
    for (const SavedTensor& tensor : savedTensors())
        tensorText(checkpoint->read(tensor.name));
}

const TableEntries& bundleEntries()
{
    static const TableEntries entries = [] {
        const std::string prefix = scratchFile("bundle/b.index", "").replace_extension();
        writeBundle(prefix, savedTensors());
        return SortedTable(prefix + ".index").entries();
    }();
    return entries;
}

Seeds valuesOf(const TableEntries& entries)
{
    Seeds seeds;
    for (const auto& entry : entries)
        seeds.push_back(entry.second);
    return seeds;
}

void readIndex(std::string_view index)
{
    bundleEntries();
    readAll(scratchFile("bundle/b.index", index).replace_extension());
}

/// Passes if the entry suits any one place.
void readWithEntry(const TableEntries& entries, std::string_view entry, void (*read)(std::string_view))
{
    int places = 0;
    for (const auto& replaced : entries) {
        TableEntries changed = entries;
        changed[replaced.first] = entry;
        places += succeeds([&] { read(SortedTable::encode(changed)); });
    }
    require(places > 0, "the entry suits no place");
}

const TableEntries& sliceEntries()
{
    static const TableEntries entries = [] {
        const fs::path file = scratchFile("slices/seed", "");
        writeSliceTable(file, savedTensors());
        return SortedTable(file).entries();
    }();
    return entries;
}

void readSlices(std::string_view table)
{
    readAll(scratchFile("slices/v1", table));
}

} // namespace

std::vector<Target> checkpointTargets()
{
    return {
        {"checkpoint_v2", [] { return valuesOf(bundleEntries()); },
         [](std::string_view input) { readWithEntry(bundleEntries(), input, readIndex); },
         &tensorflow::BundleEntryProto::default_instance()},
        {"checkpoint_v1", [] { return valuesOf(sliceEntries()); },
         [](std::string_view input) { readWithEntry(sliceEntries(), input, readSlices); },
         &tensorflow::SavedTensorSlices::default_instance()},
        {"checkpoint_index", [] { return Seeds{SortedTable::encode(bundleEntries())}; }, readIndex},
    };
}

} // namespace gs::fuzz
