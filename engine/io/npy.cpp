#include "engine/io/npy.h"

#include "engine/io/arrays/npy_format.h"
#include "engine/io/files.h"

#include <zip.h>

#include <deque>

namespace gs {
namespace {

using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

constexpr std::string_view suffix = ".npy";

Archive openArchive(const std::filesystem::path& file)
{
    const InputFile input(file);
    Archive archive(zip_open(file.c_str(), ZIP_RDONLY, nullptr), zip_discard);
    if (!archive)
        throw Error("this is not an .npz archive, or it is cut short", "Write one with numpy.savez().");
    // Deflate packs at most 1,032 bytes into one. More takes a false size, or members that share their bytes.
    constexpr uint64_t bestRatio = 1100;
    uint64_t room = bestRatio * input.size();
    zip_stat_t entry;
    for (uint64_t index = 0; zip_stat_index(archive.get(), index, 0, &entry) == 0; ++index, room -= entry.size)
        require(entry.size <= room, "the archive would unpack to over the limit of {} times its size", bestRatio);
    return archive;
}

Tensor readMember(zip_t* archive, const zip_stat_t& entry)
{
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> member(zip_fopen_index(archive, entry.index, 0),
                                                                    zip_fclose);
    require(member != nullptr, "cannot be unpacked: {}", zip_strerror(archive));
    const auto read = [&](void* target, int64_t count) {
        require(zip_fread(member.get(), target, count) == count, "the array is damaged or cut short");
    };
    Tensor tensor = decodeNpy(read, static_cast<int64_t>(entry.size));
    // The checksum is compared only on reading past the end.
    char extra = 0;
    require(zip_fread(member.get(), &extra, 1) >= 0, "the array is damaged: its checksum is wrong");
    return tensor;
}

void addMember(zip_t* archive, const std::string& name, const EncodedNpy& array)
{
    const auto fragment = [](std::string_view bytes) {
        return zip_buffer_fragment_t{reinterpret_cast<zip_uint8_t*>(const_cast<char*>(bytes.data())), bytes.size()};
    };
    const zip_buffer_fragment_t pieces[] = {fragment(array.header), fragment(array.body())};
    zip_source_t* source = zip_source_buffer_fragment(archive, pieces, std::size(pieces), 0);
    const zip_int64_t index = zip_file_add(archive, name.c_str(), source, ZIP_FL_OVERWRITE);
    if (index < 0)
        zip_source_free(source);
    require(index >= 0, "cannot add {}: {}", name, zip_strerror(archive));
    zip_set_file_compression(archive, index, ZIP_CM_STORE, 0);
}

} // namespace

Tensor readNpy(const std::filesystem::path& file)
{
    const InputFile input(file);
    int64_t offset = 0;
    const auto read = [&](void* target, int64_t count) {
        input.readInto(target, std::exchange(offset, offset + count), count);
    };
    Tensor tensor;
    namingFile(file, [&] { tensor = decodeNpy(read, input.size()); });
    return tensor;
}

NamedTensors readNpz(const std::filesystem::path& file)
{
    NamedTensors tensors;
    namingFile(file, [&] {
        const Archive archive = openArchive(file);
        for (zip_stat_t entry; zip_stat_index(archive.get(), tensors.size(), 0, &entry) == 0;) {
            std::string_view name = entry.name;
            if (!name.ends_with(suffix))
                throw Error(fmt::format("this archive holds {}, which is not a NumPy array", name),
                            "Write arrays with numpy.savez(), or save a spreadsheet as CSV.");
            name.remove_suffix(suffix.size());
            namingFile(entry.name, [&] { tensors.emplace_back(name, readMember(archive.get(), entry)); });
        }
    });
    return tensors;
}

void writeNpy(const std::filesystem::path& file, const Tensor& tensor)
{
    const EncodedNpy array = encodeNpy(tensor);
    writePiecesAtomically(file, std::array<std::string_view, 2>{array.header, array.body()});
}

void writeNpz(const std::filesystem::path& file, const NamedTensors& tensors)
{
    // libzip would remove an archive that has no members, so this is its closing record alone.
    constexpr char emptyArchive[22] = "PK\5\6";
    if (tensors.empty())
        return writeFileAtomically(file, {emptyArchive, sizeof emptyArchive});

    std::deque<EncodedNpy> arrays;
    std::error_code ignored;
    const std::filesystem::path real = std::filesystem::weakly_canonical(file, ignored);
    Archive archive(zip_open(real.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr), zip_discard);
    require(archive != nullptr, "cannot write {}", file.string());
    for (const auto& [name, tensor] : tensors)
        namingFile(name, [&] {
            addMember(archive.get(), name + std::string(suffix), arrays.emplace_back(encodeNpy(tensor)));
        });
    // libzip writes beside the file and renames, which would replace a link.
    if (zip_close(archive.get()) != 0)
        fail("cannot write {}: {}", file.string(), zip_strerror(archive.get()));
    std::ignore = archive.release();
}

} // namespace gs
