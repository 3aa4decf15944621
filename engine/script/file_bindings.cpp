// Event files and checkpoints.

#include "engine/io/bytes.h"
#include "engine/io/checkpoints/sorted_table.h"
#include "engine/io/records.h"
#include "engine/script/bindings.h"

namespace gs::script {
namespace {

/// The bytes as one record of an event file.
py::bytes recordOf(std::string_view data)
{
    const uint64_t size = data.size();
    const uint32_t sizeSum = Checksum().add(bytesOf(size)).value();
    const uint32_t dataSum = Checksum().add(data).value();
    return fmt::format("{}{}{}{}", bytesOf(size), bytesOf(sizeSum), data, bytesOf(dataSum));
}

py::list recordsIn(const std::string& file)
{
    py::list records;
    RecordReader reader(file);
    while (const auto record = reader.next())
        records.append(py::bytes(reader.read(*record)));
    return records;
}

/// From each tensor's name to its BundleEntryProto.
py::dict checkpointIndex(const std::string& prefix)
{
    py::dict index;
    for (const auto& [key, entry] : SortedTable(prefix + ".index").entries()) {
        // The header has no name, and the parts of a sliced tensor start with a zero byte.
        if (!key.empty() && key.front() != '\0')
            index[py::str(key)] = py::bytes(entry);
    }
    return index;
}

} // namespace

void bindFiles(py::module_& module)
{
    module.def("record", recordOf);
    module.def("records_in", recordsIn);
    module.def("checkpoint_index", checkpointIndex);
    module.def("write_file", [](const std::string& path, std::string_view data) { writeFileAtomically(path, data); });
}

} // namespace gs::script
