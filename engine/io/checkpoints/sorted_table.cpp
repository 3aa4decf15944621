#include "engine/io/checkpoints/sorted_table.h"

#include "engine/io/bytes.h"
#include "engine/io/files.h"
#include "engine/tensor/error.h"

#include <google/protobuf/io/coded_stream.h>
#include <leveldb/env.h>
#include <leveldb/table.h>
#include <leveldb/table_builder.h>

namespace gs {
namespace {

constexpr uint64_t magic = 0xdb4775248b80fb57;

/// Reads instead of mapping, since a training run may rewrite the file meanwhile.
class Source : public leveldb::RandomAccessFile {
public:
    explicit Source(const std::filesystem::path& file)
        : input(file)
    {
    }
    leveldb::Status Read(uint64_t offset, size_t count, leveldb::Slice* result, char* scratch) const override
    {
        // LevelDB adds the trailer to a block's claimed size without minding overflow.
        constexpr size_t trailerSize = 5;
        if (count < trailerSize)
            return leveldb::Status::Corruption("a block claims an impossible size");
        try {
            input.readInto(scratch, static_cast<int64_t>(offset), static_cast<int64_t>(count));
        } catch (const Error&) {
            return leveldb::Status::Corruption("a block lies past the end");
        }
        *result = {scratch, count};
        return {};
    }

    InputFile input;
};

class Sink : public leveldb::WritableFile {
public:
    leveldb::Status Append(const leveldb::Slice& data) override
    {
        bytes.append(data.data(), data.size());
        return {};
    }
    leveldb::Status Close() override { return {}; }
    leveldb::Status Flush() override { return {}; }
    leveldb::Status Sync() override { return {}; }

    std::string bytes;
};

std::string_view viewOf(const leveldb::Slice& slice)
{
    return {slice.data(), slice.size()};
}

/// LevelDB takes memory for whatever size the footer claims, and no checksum covers that.
bool footerFits(const InputFile& file)
{
    constexpr int footerSize = 48;
    constexpr int offsetsAndSizes = 4;
    const std::string footer = file.read(std::max<int64_t>(file.size() - footerSize, 0), footerSize);
    google::protobuf::io::CodedInputStream stream(reinterpret_cast<const uint8_t*>(footer.data()), footerSize);
    uint64_t number = 0;
    int count = 0;
    while (count < offsetsAndSizes && stream.ReadVarint64(&number) && number <= static_cast<uint64_t>(file.size()))
        ++count;
    return count == offsetsAndSizes;
}

} // namespace

bool SortedTable::recognises(const InputFile& file)
{
    constexpr int64_t width = sizeof magic;
    return file.size() >= width && file.read(file.size() - width, width) == bytesOf(magic);
}

std::string SortedTable::encode(const TableEntries& entries)
{
    leveldb::Options options;
    options.compression = leveldb::kNoCompression;
    Sink sink;
    leveldb::TableBuilder builder(options, &sink);
    for (const auto& [key, value] : entries)
        builder.Add(key, value);
    builder.Finish();
    return std::move(sink.bytes);
}

SortedTable::SortedTable(std::filesystem::path file)
    : m_path(std::move(file))
    , m_file(std::make_unique<Source>(m_path))
{
    const InputFile& input = static_cast<const Source&>(*m_file).input;
    if (!recognises(input) || !footerFits(input))
        failAsDamaged("it does not end as a checkpoint does");
    leveldb::Options options;
    options.paranoid_checks = true;
    leveldb::Table* table = nullptr;
    try {
        if (const auto status = leveldb::Table::Open(options, m_file.get(), input.size(), &table); !status.ok())
            failAsDamaged(status.ToString());
    } catch (const std::bad_alloc&) {
        failAsDamaged("its index claims an impossible size");
    }
    m_table.reset(table);
}

SortedTable::~SortedTable() = default;

void SortedTable::scan(std::string_view key, const std::function<bool(std::string_view, std::string_view)>& visit) const
{
    leveldb::ReadOptions options;
    options.verify_checksums = true;
    const std::unique_ptr<leveldb::Iterator> iterator(m_table->NewIterator(options));
    try {
        iterator->Seek({key.data(), key.size()});
        while (iterator->Valid() && visit(viewOf(iterator->key()), viewOf(iterator->value())))
            iterator->Next();
    } catch (const std::bad_alloc&) {
        failAsDamaged("a block claims an impossible size");
    }
    if (!iterator->status().ok())
        failAsDamaged(iterator->status().ToString());
}

std::optional<std::string> SortedTable::find(std::string_view key) const
{
    std::optional<std::string> found;
    scan(key, [&](std::string_view nearest, std::string_view value) {
        if (nearest == key)
            found = value;
        return false;
    });
    return found;
}

TableEntries SortedTable::entries() const
{
    TableEntries entries;
    scan("", [&](std::string_view key, std::string_view value) { return entries.emplace(key, value).second; });
    return entries;
}

void SortedTable::failAsDamaged(std::string_view detail) const
{
    throw Error(fmt::format("the checkpoint file {} is damaged or cut short ({})", m_path.string(), detail),
                "Copy or download it again.");
}

} // namespace gs
