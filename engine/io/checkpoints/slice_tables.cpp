// Reads and writes V1 checkpoints: tables whose values are messages.

#include "engine/graph/attr.h"
#include "engine/io/checkpoints/checkpoint.h"
#include "engine/io/checkpoints/sorted_table.h"
#include "engine/io/models/messages.h"
#include "engine/tensor/cast.h"
#include "proto/checkpoint.pb.h"

#include <deque>

namespace gs {
namespace {

using tensorflow::SavedTensorSlices;

std::shared_ptr<SavedTensorSlices> lookUp(const SortedTable& table, std::string_view key)
{
    auto slices = newMessage<SavedTensorSlices>();
    const std::optional<std::string> bytes = table.find(key);
    if (!bytes || !parseBinary(*bytes, *slices))
        table.failAsDamaged("an entry is missing or cannot be read");
    return slices;
}

Tensor load(const SortedTable& table, const tensorflow::SavedSliceMeta& meta, const Slice& slice)
{
    const auto saved = lookUp(table, slice.key(meta.name()));
    tensorflow::TensorProto& proto = *saved->mutable_data()->mutable_data();
    proto.set_dtype(meta.type());
    shapeToProto(slice.shape(), *proto.mutable_tensor_shape());
    return tensorFromProto(proto);
}

class SliceTables : public Checkpoint {
public:
    explicit SliceTables(const std::vector<std::filesystem::path>& files)
    {
        for (const std::filesystem::path& file : files) {
            const SortedTable& table = m_tables.emplace_back(file);
            for (const auto& meta : m_contents.emplace_back(lookUp(table, ""))->meta().tensor())
                m_places.emplace(meta.name(), Place{&table, &meta});
        }
    }

private:
    struct Place {
        const SortedTable* table;
        const tensorflow::SavedSliceMeta* meta;
    };

    std::optional<Entry> find(const std::string& name) const override
    {
        std::optional<Entry> entry;
        for (auto [found, end] = m_places.equal_range(name); found != end; ++found) {
            const Place place = found->second;
            if (!entry)
                entry = {dtypeFromProto(place.meta->type()), shapeFromProto(place.meta->shape())};
            for (const auto& saved : place.meta->slice()) {
                const Slice slice = Slice::fromProto(saved, entry->shape);
                entry->parts.push_back({slice, [=] { return load(*place.table, *place.meta, slice); }});
            }
        }
        return entry;
    }

    std::deque<SortedTable> m_tables;
    std::vector<std::shared_ptr<SavedTensorSlices>> m_contents;
    std::multimap<std::string_view, Place> m_places;
};

template <class T>
void append(google::protobuf::RepeatedField<T>& field, const Tensor& tensor)
{
    const T* first = tensor.elements<T>();
    field.Add(first, first + tensor.byteSize() / sizeof(T));
}

/// This format has no raw contents, only typed lists.
void putTypedValues(const Tensor& tensor, tensorflow::TensorProto& proto)
{
    switch (tensor.dtype()) {
    case DType::Float32:
        return append(*proto.mutable_float_val(), tensor);
    case DType::Float64:
        return append(*proto.mutable_double_val(), tensor);
    case DType::Complex64:
        return append(*proto.mutable_scomplex_val(), tensor);
    case DType::Complex128:
        return append(*proto.mutable_dcomplex_val(), tensor);
    case DType::Int64:
        return append(*proto.mutable_int64_val(), tensor);
    case DType::UInt32:
        return append(*proto.mutable_uint32_val(), tensor);
    case DType::UInt64:
        return append(*proto.mutable_uint64_val(), tensor);
    case DType::Bool:
        return append(*proto.mutable_bool_val(), tensor);
    case DType::Half:
    case DType::BFloat16:
        return append(*proto.mutable_half_val(),
                      cast(tensor.reinterpreted(DType::UInt16, tensor.shape()), DType::Int32));
    case DType::String:
        return tensorToProto(tensor, proto);
    default:
        return append(*proto.mutable_int_val(), cast(tensor, DType::Int32));
    }
}

} // namespace

std::unique_ptr<Checkpoint> openSliceTables(const std::vector<std::filesystem::path>& files)
{
    return std::make_unique<SliceTables>(files);
}

void writeSliceTable(const std::filesystem::path& file, std::span<const SavedTensor> tensors)
{
    SavedTensorSlices contents;
    contents.mutable_meta()->mutable_versions()->set_producer(1);
    std::map<std::string, tensorflow::SavedSliceMeta*> metas;
    TableEntries table;
    for (const SavedTensor& tensor : tensors) {
        const Slice box = tensor.box();
        tensorflow::SavedSliceMeta*& meta = metas[tensor.name];
        if (!meta)
            meta = contents.mutable_meta()->add_tensor();
        meta->set_name(tensor.name);
        meta->set_type(static_cast<tensorflow::DataType>(tensor.value.dtype()));
        shapeToProto(box.fullShape, *meta->mutable_shape());
        box.toProto(*meta->add_slice());

        SavedTensorSlices saved;
        saved.mutable_data()->set_name(tensor.name);
        box.toProto(*saved.mutable_data()->mutable_slice());
        putTypedValues(tensor.value, *saved.mutable_data()->mutable_data());
        require(saved.SerializeToString(&table[box.key(tensor.name)]), "{} is too large for a V1 checkpoint",
                tensor.name);
    }
    table[""] = contents.SerializeAsString();
    writeFileAtomically(file, SortedTable::encode(table));
}

} // namespace gs
