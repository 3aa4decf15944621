// Writes and merges V2 checkpoints.

#include "engine/graph/attr.h"
#include "engine/io/bytes.h"
#include "engine/io/checkpoints/checkpoint.h"
#include "engine/io/checkpoints/sorted_table.h"
#include "engine/io/file_draft.h"
#include "engine/io/models/messages.h"
#include "proto/checkpoint.pb.h"

#include <deque>

namespace gs {
namespace {

namespace fs = std::filesystem;
using tensorflow::BundleEntryProto;

class Index {
public:
    /// The parts of a partitioned tensor add up; anything else may come only once.
    void add(const std::string& key, const BundleEntryProto& entry)
    {
        const auto [known, isNew] = m_entries.try_emplace(key, entry);
        if (isNew)
            return;
        require(!entry.slices().empty() && !known->second.slices().empty(), "the tensor {:?} is saved twice", key);
        known->second.mutable_slices()->MergeFrom(entry.slices());
    }

    FileDraft draft(const std::string& prefix, int shardCount) const
    {
        tensorflow::BundleHeaderProto header;
        header.set_num_shards(shardCount);
        header.mutable_version()->set_producer(1);
        TableEntries table{{"", header.SerializeAsString()}};
        for (const auto& [key, entry] : m_entries)
            table[key] = entry.SerializeAsString();
        return {prefix + ".index", SortedTable::encode(table)};
    }

private:
    std::map<std::string, BundleEntryProto> m_entries;
};

std::string encodeStrings(const Tensor& tensor, Checksum& checksum)
{
    std::string bytes;
    for (const std::string& text : tensor.values<std::string>()) {
        require(text.size() <= std::numeric_limits<int>::max(), "a string of {} bytes cannot be saved", text.size());
        const auto length = static_cast<uint32_t>(text.size());
        uint8_t varint[5];
        bytes.append(varint, google::protobuf::io::CodedOutputStream::WriteVarint32ToArray(length, varint));
        checksum.add(bytesOf(length));
    }
    const size_t lengthsSize = bytes.size();
    bytes += bytesOf(checksum.value());
    for (const std::string& text : tensor.values<std::string>())
        bytes += text;
    checksum.add(std::string_view(bytes).substr(lengthsSize));
    return bytes;
}

BundleEntryProto entryFor(DType dtype, const Shape& shape)
{
    BundleEntryProto entry;
    entry.set_dtype(static_cast<tensorflow::DataType>(dtype));
    shapeToProto(shape, *entry.mutable_shape());
    return entry;
}

void makeFolderFor(const fs::path& file)
{
    // If this fails, so does the write that follows, with a better message.
    std::error_code ignored;
    fs::create_directories(file.parent_path(), ignored);
}

/// 0 unless the prefix has an index that can be read.
int shardCountOf(const std::string& prefix)
{
    try {
        tensorflow::BundleHeaderProto header;
        return parseBinary(SortedTable(prefix + ".index").find("").value_or(""), header) ? header.num_shards() : 0;
    } catch (const Error&) {
        return 0;
    }
}

/// Gives the data files second names, as shards of `shardCount`, and then points the prefix at those.
void publish(const Index& index, std::span<const std::string> dataFiles, const std::string& prefix, int shardCount)
{
    FileDraft indexFile = index.draft(prefix, shardCount);
    for (int shard = 0; const std::string& source : dataFiles) {
        const std::string target = bundleDataFile(prefix, shard++, shardCount);
        std::error_code error;
        fs::remove(target, error);
        // A memory stick has no hard links, and none leads from one disk to another.
        if (fs::create_hard_link(source, target, error); error)
            fs::copy_file(source, target, error);
        require(!error, "cannot write {}: {}", target, error.message());
    }
    indexFile.commit();
}

void removeShards(const std::string& prefix, int shardCount)
{
    std::error_code ignored;
    for (int shard = 0; fs::remove(bundleDataFile(prefix, shard, shardCount), ignored);)
        ++shard;
}

/// A checkpoint is several files, yet a kill must leave the old one or the new. The index's count of shards is part
/// of the data files' names, so under a spare count the new data stands beside the old until one rename switches.
void install(const Index& index, std::vector<std::string> dataFiles, const std::string& prefix)
{
    const int count = static_cast<int>(dataFiles.size());
    const int oldCount = shardCountOf(prefix);
    const int spareCount = count + 1;
    if (oldCount == count) {
        publish(index, dataFiles, prefix, spareCount);
        for (int shard = 0; shard < count; ++shard)
            dataFiles[shard] = bundleDataFile(prefix, shard, spareCount);
    }
    publish(index, dataFiles, prefix, count);
    removeShards(prefix, oldCount == count ? spareCount : oldCount);
}

} // namespace

void writeBundle(const std::string& prefix, std::span<const SavedTensor> tensors)
{
    Index index;
    std::deque<std::string> encoded;
    std::vector<std::string_view> pieces;
    int64_t offset = 0;
    for (const SavedTensor& tensor : tensors) {
        const Slice box = tensor.box();
        const Tensor& value = tensor.value;
        Checksum checksum;
        if (value.dtype() == DType::String)
            pieces.emplace_back(encoded.emplace_back(encodeStrings(value, checksum)));
        else
            checksum.add(pieces.emplace_back(value.elements<char>(), value.byteSize()));
        BundleEntryProto entry = entryFor(value.dtype(), value.shape());
        entry.set_offset(std::exchange(offset, offset + std::ssize(pieces.back())));
        entry.set_size(std::ssize(pieces.back()));
        entry.set_crc32c(checksum.value());
        const bool isPart = box.shape() != box.fullShape;
        index.add(isPart ? box.key(tensor.name) : tensor.name, entry);
        if (isPart) {
            BundleEntryProto whole = entryFor(value.dtype(), box.fullShape);
            box.toProto(*whole.add_slices());
            index.add(tensor.name, whole);
        }
    }
    makeFolderFor(prefix);
    const FileDraft data(bundleDataFile(prefix, 0, 1), pieces);
    install(index, {data.path()}, prefix);
}

void mergeBundles(std::span<const std::string> prefixes, const std::string& merged)
{
    Index index;
    std::vector<std::string> dataFiles;
    for (const std::string& prefix : prefixes) {
        const SortedTable table(prefix + ".index");
        tensorflow::BundleHeaderProto header;
        BundleEntryProto entry;
        for (const auto& [key, bytes] : table.entries()) {
            if (!(key.empty() ? parseBinary(bytes, header) : parseBinary(bytes, entry)))
                table.failAsDamaged("an entry cannot be read");
            entry.set_shard_id(entry.shard_id() + static_cast<int>(dataFiles.size()));
            if (!key.empty())
                index.add(key, entry);
        }
        for (int shard = 0; shard < header.num_shards(); ++shard)
            dataFiles.push_back(InputFile(bundleDataFile(prefix, shard, header.num_shards())).path());
    }
    makeFolderFor(merged);
    install(index, dataFiles, merged);
    for (const std::string& prefix : prefixes) {
        if (std::error_code ignored; !fs::equivalent(prefix + ".index", merged + ".index", ignored)) {
            const int shardCount = shardCountOf(prefix);
            fs::remove(prefix + ".index", ignored);
            removeShards(prefix, shardCount);
        }
    }
}

} // namespace gs
