#include "engine/io/models/foreign_files.h"

#include "engine/tensor/error.h"
#include "engine/tensor/strings.h"

#include <google/protobuf/io/coded_stream.h>

namespace gs {
namespace {

struct Kind {
    size_t offset;
    std::string_view magic;
    std::string_view name;
    std::string_view remedy;
};

constexpr std::string_view exportFromKeras =
    "Load it in Keras and call model.export(\"folder\"), then open that folder.";
constexpr std::string_view openTheSource =
    "Open the TensorFlow model that it was converted from, or view this file in Netron.";
constexpr std::string_view feedIt = "Open a model first, then feed this file to one of its inputs.";
constexpr std::string_view unpackIt = "Unpack it, and open the model inside.";
constexpr std::string_view viewElsewhere = "Open a TensorFlow model instead, or view this file in Netron.";
constexpr std::string_view downloadRaw = "Download the file itself, with the page's Raw or Download button.";

constexpr Kind kinds[] = {
    {0, "\x89HDF\r\n", "an HDF5 file, such as a Keras .h5 model", exportFromKeras},
    {4, "TFL3", "a TensorFlow Lite model", openTheSource},
    {0, "\x1f\x8b", "a gzip archive", unpackIt},
    {257, "ustar", "a tar archive", unpackIt},
    {0, "7z\xbc\xaf", "a 7-Zip archive", unpackIt},
    {0,
     "\xfd"
     "7zXZ",
     "an xz archive", unpackIt},
    {0, "\x93NUMPY", "a NumPy array", feedIt},
    {0, "\x89PNG", "a picture", feedIt},
    {0, "\xff\xd8\xff", "a picture", feedIt},
    {8, "WAVE", "a sound", feedIt},
    {0, "GGUF", "a GGUF model", viewElsewhere},
    {8, "{\"", "a safetensors file", viewElsewhere},
    {0, "\x80\x02", "a Python pickle, such as a PyTorch model", viewElsewhere},
    {0, "\x80\x03", "a Python pickle", viewElsewhere},
    {0, "\x80\x04", "a Python pickle", viewElsewhere},
    {0, "\x80\x05", "a Python pickle", viewElsewhere},
    {0, "\x83\xaf\x70\x0d\x12\x22\x88\x73", "a chunked SavedModel of over 2 GiB",
     "Export it again with its weights in variables, not in constants."},
};

[[noreturn]] void refuse(std::string_view name, std::string_view remedy)
{
    throw Error(fmt::format("this is {}, not a TensorFlow graph", name), std::string(remedy));
}

bool holds(std::string_view text, std::string_view part)
{
    return text.find(part) != std::string_view::npos;
}

[[noreturn]] void refuseZip(std::string_view head)
{
    if (holds(head, "keras_version") || holds(head, "metadata.json"))
        refuse("a Keras 3 model in a zip archive (.keras)", exportFromKeras);
    if (holds(head, "data.pkl"))
        refuse("a PyTorch model", viewElsewhere);
    if (holds(head, ".npy"))
        refuse("a zip archive of NumPy arrays", feedIt);
    refuse("a zip archive", unpackIt);
}

/// The outermost fields of a binary message, as far as they make sense.
struct Outline {
    std::set<uint32_t> fields;
    int64_t wantedSize = 0; ///< Where the last field should end.
};

Outline outlineOf(const InputFile& file)
{
    constexpr int64_t longestFieldHeader = 16;
    constexpr uint32_t highestField = 30;
    constexpr uint32_t varint = 0;
    constexpr uint32_t delimited = 2;
    Outline outline;
    int64_t& at = outline.wantedSize;
    while (at < file.size()) {
        // The padding lets a header that is itself cut short be read.
        const std::string bytes = file.read(at, std::min(longestFieldHeader, file.size() - at)) + '\1';
        google::protobuf::io::CodedInputStream stream(reinterpret_cast<const uint8_t*>(bytes.data()),
                                                      static_cast<int>(bytes.size()));
        const uint32_t tag = stream.ReadTag();
        const uint32_t type = tag & 7;
        int value = 0;
        if (tag < 8 || tag >> 3 > highestField || (type != varint && type != delimited)
            || !stream.ReadVarintSizeAsInt(&value))
            break;
        outline.fields.insert(tag >> 3);
        at += stream.CurrentPosition() + (type == delimited ? int64_t{value} : 0);
    }
    return outline;
}

} // namespace

void refuseForeignText(std::string_view head)
{
    const std::string text = lowerCase(startOfText(head));
    if (text.starts_with("version https://git-lfs"))
        refuse("a Git LFS pointer in place of the real file",
               "Run \"git lfs pull\" in its repository, or download the file itself.");
    if (text.starts_with('<') && (holds(text, "<html") || holds(text, "<!doctype html")))
        refuse("a web page (HTML)", downloadRaw);
    if (text.starts_with('{') && (holds(text, "modeltopology") || holds(text, "weightsmanifest")))
        refuse("a TensorFlow.js model", openTheSource);
    if (text.starts_with('{') && holds(text, "\"class_name\""))
        refuse("a Keras model's JSON description", exportFromKeras);
}

void refuseIfForeign(const InputFile& file)
{
    const std::string head = file.head();
    if (head.empty())
        throw Error("the file is empty (0 bytes)", "Copy, download or export it again.");
    for (const Kind& kind : kinds) {
        if (head.size() > kind.offset && std::string_view(head).substr(kind.offset).starts_with(kind.magic))
            refuse(kind.name, kind.remedy);
    }
    if (head.starts_with("PK\3\4"))
        refuseZip(head);
}

void refuseUnreadable(const InputFile& file)
{
    constexpr char firstIsNumber = 0x08;
    constexpr uint32_t onnxGraphField = 7;
    const Outline outline = outlineOf(file);
    const char first = file.head().front();
    if (first == firstIsNumber && outline.fields.contains(onnxGraphField))
        refuse("an ONNX model", openTheSource);
    const bool startsAsModel = first == firstIsNumber || first == '\n';
    if (startsAsModel && outline.wantedSize > file.size())
        throw Error(fmt::format("the file is cut short: it has {} bytes, but its contents run to at least {}",
                                file.size(), outline.wantedSize),
                    "Copy or download it again.");
    throw Error(startsAsModel ? "the file is damaged, or holds a message that is no TensorFlow graph"
                              : "this is not a TensorFlow graph",
                "GraphStep opens GraphDefs, .meta files, SavedModels and event files. If it is one, copy it again.");
}

} // namespace gs
