#include "engine/io/model_file.h"

#include "engine/io/models/messages.h"
#include "proto/graph.pb.h"

namespace gs {

ModelFile openModelFile(const std::filesystem::path& path, const OpenOptions&)
{
    const InputFile file(path);
    const auto def = newMessage<tensorflow::GraphDef>();
    const bool isText = looksLikeText(file.head());
    namingFile(path, [&] {
        if (isText)
            parseText(readTextFile(path), *def);
        require((isText || parseBinary(file, *def)) && looksLikeGraph(*def), "this is not a GraphDef");
    });
    const auto absolute = std::filesystem::absolute(path);
    return {.path = absolute,
            .format = isText ? "GraphDef (text)" : "GraphDef (binary)",
            .graph = std::make_shared<const Graph>(def),
            .readable = {absolute.parent_path()}};
}

ModelFile modelFromText(std::string_view text, const std::string& name)
{
    const auto def = newMessage<tensorflow::GraphDef>();
    namingFile(name, [&] { parseText(text, *def); });
    return {.path = name, .format = "GraphDef (text)", .graph = std::make_shared<const Graph>(def)};
}

} // namespace gs
