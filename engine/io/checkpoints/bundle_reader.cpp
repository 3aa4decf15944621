// Reads V2 checkpoints: a table that indexes raw bytes in data files.

#include "engine/graph/attr.h"
#include "engine/io/bytes.h"
#include "engine/io/checkpoints/checkpoint.h"
#include "engine/io/checkpoints/sorted_table.h"
#include "engine/io/models/messages.h"
#include "proto/checkpoint.pb.h"

namespace gs {
namespace {

using tensorflow::BundleEntryProto;

/// No value if the bytes make no sense. They hold varint lengths, a checksum of those, then the strings.
Tensor decodeStrings(std::string_view bytes, const Shape& shape, Checksum& checksum)
{
    if (shape.size() > std::ssize(bytes) || bytes.size() > std::numeric_limits<int>::max())
        return {};
    google::protobuf::io::CodedInputStream stream(reinterpret_cast<const uint8_t*>(bytes.data()),
                                                  static_cast<int>(bytes.size()));
    std::vector<int> lengths(shape.size());
    for (int& length : lengths) {
        if (!stream.ReadVarintSizeAsInt(&length))
            return {};
        checksum.add(bytesOf(length));
    }
    checksum.add(bytes.substr(stream.CurrentPosition()));
    stream.Skip(sizeof(uint32_t));
    Tensor tensor(DType::String, shape);
    std::string* target = tensor.mutableData<std::string>();
    const auto readString = [&](int length) { return stream.ReadString(target++, length); };
    return std::ranges::all_of(lengths, readString) ? tensor : Tensor{};
}

Tensor readNumbers(const InputFile& file, const BundleEntryProto& entry, DType dtype, const Shape& shape,
                   Checksum& checksum)
{
    if (multiplyDims(shape.size(), static_cast<int64_t>(elementSize(dtype))) != entry.size())
        return {};
    Tensor tensor(dtype, shape);
    const std::span bytes(tensor.mutableElements<char>(), tensor.byteSize());
    file.readInto(bytes.data(), entry.offset(), entry.size());
    checksum.add({bytes.data(), bytes.size()});
    if (dtype == DType::Bool)
        std::ranges::transform(bytes, bytes.begin(), [](char byte) { return byte != 0; });
    return tensor;
}

class Bundle : public Checkpoint {
public:
    Bundle(std::string prefix, PathGuard guard)
        : m_prefix(std::move(prefix))
        , m_guard(std::move(guard))
        , m_index(m_guard(m_prefix + ".index"))
    {
        tensorflow::BundleHeaderProto header;
        if (!lookUp("", header))
            m_index.failAsDamaged("it has no header");
        if (header.endianness() != tensorflow::BundleHeaderProto::LITTLE)
            throw Error(fmt::format("the checkpoint {} was written on a big-endian machine", m_prefix),
                        "Load and save it again with TensorFlow on this one.");
        m_shardCount = header.num_shards();
    }

private:
    bool lookUp(std::string_view key, google::protobuf::Message& message) const
    {
        const std::optional<std::string> bytes = m_index.find(key);
        if (bytes && !parseBinary(*bytes, message))
            m_index.failAsDamaged("an entry cannot be read");
        return bytes.has_value();
    }

    std::optional<Entry> find(const std::string& name) const override
    {
        BundleEntryProto proto;
        if (name.empty() || !lookUp(name, proto))
            return std::nullopt;
        Entry entry{dtypeFromProto(proto.dtype()), shapeFromProto(proto.shape())};
        const auto addPart = [&](const Slice& slice, const std::string& key) {
            entry.parts.push_back(
                {slice, [=, this, dtype = entry.dtype] { return load(name, key, dtype, slice.shape()); }});
        };
        if (proto.slices().empty())
            addPart(Slice::whole(entry.shape), name);
        for (const auto& saved : proto.slices()) {
            const Slice slice = Slice::fromProto(saved, entry.shape);
            addPart(slice, slice.key(name));
        }
        return entry;
    }

    Tensor load(const std::string& name, const std::string& key, DType dtype, const Shape& shape) const
    {
        BundleEntryProto entry;
        if (!lookUp(key, entry))
            m_index.failAsDamaged("a part of " + name + " is missing");
        const InputFile file(m_guard(bundleDataFile(m_prefix, entry.shard_id(), m_shardCount)));
        file.expect(entry.offset(), entry.size());
        Checksum checksum;
        Tensor tensor = dtype == DType::String ? decodeStrings(file.read(entry.offset(), entry.size()), shape, checksum)
                                               : readNumbers(file, entry, dtype, shape, checksum);
        if (!tensor.hasValue() || checksum.value() != entry.crc32c())
            throw Error(
                fmt::format("the checkpoint file {} is damaged: {} fails its checksum", file.path().string(), name),
                "Copy or download the checkpoint again, with its own .index file.");
        return tensor;
    }

    std::string m_prefix;
    PathGuard m_guard;
    SortedTable m_index;
    int m_shardCount = 0;
};

} // namespace

std::string bundleDataFile(const std::string& prefix, int shard, int shardCount)
{
    return fmt::format("{}.data-{:05}-of-{:05}", prefix, shard, shardCount);
}

std::unique_ptr<Checkpoint> openBundle(const std::string& prefix, const PathGuard& guard)
{
    return std::make_unique<Bundle>(prefix, guard);
}

} // namespace gs
