#include "engine/io/model_file.h"

#include "engine/io/checkpoints/checkpoint.h"
#include "engine/io/models/event_files.h"
#include "engine/io/models/foreign_files.h"
#include "engine/io/models/locating.h"
#include "engine/io/models/messages.h"
#include "engine/io/models/meta_graph.h"
#include "engine/io/records.h"
#include "proto/saved_model.pb.h"

namespace gs {
namespace {

namespace fs = std::filesystem;
using tensorflow::GraphDef;
using tensorflow::MetaGraphDef;
using tensorflow::SavedModel;

bool holdsGraph(const GraphDef& graph)
{
    return looksLikeGraph(graph);
}

bool holdsGraph(const MetaGraphDef& meta)
{
    return holdsGraph(meta.graph_def());
}

bool holdsGraph(const SavedModel& saved)
{
    return !saved.meta_graphs().empty() && holdsGraph(saved.meta_graphs(0));
}

/// Null unless the text starts with one of the message's fields.
template <class Message>
std::shared_ptr<const Message> fromText(std::string_view text)
{
    if (!Message::descriptor()->FindFieldByName(firstFieldName(text)))
        return nullptr;
    const auto message = newMessage<Message>();
    parseText(text, *message);
    if (!holdsGraph(*message))
        throw Error("the graph has no nodes, or its first node lacks a name or an op", "Export it again.");
    return message;
}

/// These files have no mark of their type. Trying each is cheap, since a wrong one fails within the first fields.
template <class Message>
std::shared_ptr<const Message> fromBinary(const InputFile& file)
{
    const auto message = newMessage<Message>();
    return parseBinary(file, *message) && holdsGraph(*message) ? message : nullptr;
}

/// False if the file is none of TensorFlow's messages.
bool adoptMessage(ModelFile& model, const InputFile& file, const std::string& tags, const fs::path& checkpoint)
{
    const bool isText = looksLikeText(file.head());
    if (isText)
        refuseForeignText(file.head());
    std::string text = isText ? readTextFile(file.path()) : "";
    const auto read = [&]<class Message>(std::type_identity<Message>) {
        return isText ? fromText<Message>(text) : fromBinary<Message>(file);
    };
    if (const auto graph = read(std::type_identity<GraphDef>{})) {
        std::string().swap(text);
        model.format = isText ? "GraphDef (text)" : "GraphDef (binary)";
        adoptGraph(model, graph, checkpoint);
    } else if (const auto saved = read(std::type_identity<SavedModel>{})) {
        model.format = isText ? "SavedModel (text)" : "SavedModel";
        adoptSavedModel(model, saved, tags, checkpoint);
    } else if (const auto meta = read(std::type_identity<MetaGraphDef>{})) {
        model.format = isText ? "MetaGraph (text)" : "MetaGraph";
        adoptMetaGraph(model, meta, checkpoint);
    }
    return model.graph != nullptr;
}

/// The graph's folder and, in a Hugging Face cache, the store that the model's files are links into. The graph
/// itself must lie in that store, which is what a stranger's links cannot arrange for any other folder.
std::vector<fs::path> ownFolders(const fs::path& graph)
{
    std::error_code ignored;
    std::vector<fs::path> folders{fs::canonical(graph.parent_path(), ignored)};
    if (const fs::path store = fs::canonical(graph, ignored).parent_path(); store.filename() == "blobs")
        folders.push_back(store);
    return folders;
}

void adoptFile(ModelFile& model, const std::string& tags, const fs::path& checkpoint)
{
    const InputFile file(model.path);
    model.readable = ownFolders(model.path);
    if (RecordReader::recognises(file.head()))
        return adoptEventFile(model, checkpoint);
    if (adoptMessage(model, file, tags, checkpoint))
        return;
    refuseIfForeign(file);
    if (!looksLikeText(file.head()))
        refuseUnreadable(file);
    const std::string word = firstFieldName(readTextFile(model.path));
    throw Error(word.empty() ? "the file is empty but for comments and spaces"
                             : fmt::format("this text is no TensorFlow graph: it starts with {:?}, not \"node\"",
                                           word.substr(0, 40)),
                "Open a graph's .pb or .pbtxt file, a .meta file, a SavedModel or a log folder.");
}

fs::path absolutePath(const fs::path& path)
{
    std::error_code ignored;
    // The last name is kept even if it is a link, since the model's other files lie beside the link.
    const fs::path whole = fs::absolute(path, ignored);
    const bool isFolder = fs::is_directory(whole, ignored);
    const fs::path folder = fs::weakly_canonical(isFolder ? whole : whole.parent_path(), ignored);
    return folder.empty() ? whole : isFolder ? folder : folder / whole.filename();
}

/// The prefix may be given as any of the checkpoint's files or as its folder, from here or from the model's folder.
fs::path askedCheckpoint(const std::string& name, const fs::path& modelFolder)
{
    for (const fs::path& path : {absolutePath(name), absolutePath(modelFolder / name)}) {
        if (const fs::path prefix = Checkpoint::prefixOf(path); Checkpoint::exists(prefix))
            return prefix;
        if (fs::path newest = newestCheckpoint(path); !newest.empty())
            return newest;
    }
    return name;
}

} // namespace

ModelFile openModelFile(const fs::path& path, const OpenOptions& options)
{
    const Location location = locateModel(absolutePath(path), options);
    ModelFile model{.path = location.path};
    if (std::error_code ignored; fs::is_directory(location.path, ignored))
        namingFile(location.path, [&] { chooseLogRun(model, location.path, options.logRun); });
    const fs::path checkpoint = options.checkpoint.empty()
        ? location.checkpoint
        : askedCheckpoint(options.checkpoint, model.path.parent_path());
    namingFile(model.path, [&] { adoptFile(model, options.tags, checkpoint); });
    return model;
}

ModelFile modelFromText(std::string_view text, const std::string& name)
{
    const auto def = newMessage<GraphDef>();
    namingFile(name, [&] { parseText(text, *def); });
    return {.path = name, .format = "GraphDef (text)", .graph = std::make_shared<const Graph>(def)};
}

} // namespace gs
