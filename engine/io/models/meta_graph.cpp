#include "engine/io/models/meta_graph.h"

#include "engine/io/checkpoints/checkpoint.h"
#include "engine/io/models/locating.h"
#include "engine/io/models/messages.h"
#include "engine/tensor/strings.h"
#include "proto/saved_model.pb.h"

#include <fmt/ranges.h>

namespace gs {
namespace {

namespace fs = std::filesystem;
using tensorflow::MetaGraphDef;
using Feeds = std::map<std::string, Tensor>;

constexpr const char* initSignature = "__saved_model_init_op";

const tensorflow::CollectionDef& collection(const MetaGraphDef& meta, const std::string& name)
{
    const auto found = meta.collection_def().find(name);
    return found == meta.collection_def().end() ? tensorflow::CollectionDef::default_instance() : found->second;
}

std::string nodeOf(std::string_view tensor)
{
    return std::string(tensor.substr(0, tensor.rfind(':')));
}

/// A sparse or ragged tensor gets a key for each of its parts.
void addTensors(std::map<std::string, std::string>& names, const std::string& key, const tensorflow::TensorInfo& info)
{
    if (info.has_coo_sparse()) {
        names[key + "/indices"] = info.coo_sparse().indices_tensor_name();
        names[key + "/values"] = info.coo_sparse().values_tensor_name();
        names[key + "/dense_shape"] = info.coo_sparse().dense_shape_tensor_name();
    } else if (!info.name().empty()) {
        names[key] = info.name();
    }
    for (int part = 0; part < info.composite_tensor().components_size(); ++part)
        addTensors(names, fmt::format("{}/{}", key, part), info.composite_tensor().components(part));
}

void readSignatures(ModelFile& model, const MetaGraphDef& meta)
{
    for (const auto& [name, definition] : meta.signature_def()) {
        if (name.starts_with("__saved_model_"))
            continue;
        ModelSignature& signature = model.signatures[name];
        for (const auto& [key, info] : definition.inputs())
            addTensors(signature.inputs, key, info);
        for (const auto& [key, info] : definition.outputs())
            addTensors(signature.outputs, key, info);
    }
    if (model.signatures.contains("serving_default"))
        model.defaultSignature = "serving_default";
    else if (!model.signatures.empty())
        model.defaultSignature = model.signatures.begin()->first;
}

std::vector<std::string> trainableVariables(const MetaGraphDef& meta)
{
    std::vector<std::string> nodes;
    const tensorflow::CollectionDef& trainable = collection(meta, "trainable_variables");
    std::ranges::transform(trainable.node_list().value(), std::back_inserter(nodes), nodeOf);
    for (const std::string& bytes : trainable.bytes_list().value()) {
        if (tensorflow::VariableDef variable; parseBinary(bytes, variable))
            nodes.push_back(nodeOf(variable.variable_name()));
    }
    // TensorFlow 2 names them in its object graph, by their shared names.
    std::set<std::string_view> sharedNames;
    for (const tensorflow::SavedObject& object : meta.object_graph_def().nodes()) {
        if (object.variable().trainable())
            sharedNames.insert(object.variable().name());
    }
    for (const tensorflow::NodeDef& node : meta.graph_def().node()) {
        if (node.op() == "VarHandleOp" && node.attr().contains("shared_name")
            && sharedNames.contains(node.attr().at("shared_name").s()))
            nodes.push_back(node.name());
    }
    return nodes;
}

bool hasVariables(const Graph& graph)
{
    return std::ranges::any_of(graph.body().nodes, [](const Node& node) {
        return node.op == "VarHandleOp" || node.op == "VariableV2" || node.op == "Variable";
    });
}

/// For a graph that does not describe its saver, the names that tf.train.Saver gives its ops.
tensorflow::SaverDef usualSaver()
{
    tensorflow::SaverDef saver;
    saver.set_filename_tensor_name("save/Const:0");
    saver.set_restore_op_name("save/restore_all");
    return saver;
}

void addRestore(ModelFile& model, const tensorflow::SaverDef& saver, const fs::path& prefix, Feeds feeds = {})
{
    if (model.graph->body().find(nodeOf(saver.restore_op_name())) < 0) {
        model.warnings.push_back(fmt::format("The graph has no saver, so the checkpoint {} cannot be restored. "
                                             "Export the graph again after making a tf.train.Saver.",
                                             prefix.string()));
        return;
    }
    try {
        Checkpoint::open(prefix, [](const std::string& file) { return file; });
    } catch (const Error& error) {
        model.warnings.push_back(fmt::format("The variables have no values: {}", error.what()));
        return;
    }
    feeds[saver.filename_tensor_name()] = Tensor::scalar(prefix.string());
    model.setup.push_back({saver.restore_op_name(), std::move(feeds)});
    model.chosen.checkpoint = prefix;
    // A project can name a checkpoint anywhere, so the files beside it stay out of reach.
    if (const fs::path inside = prefix.lexically_relative(model.readable.front()); *inside.begin() == "..")
        std::ranges::copy(Checkpoint::namesOf(prefix), std::back_inserter(model.readable));
}

/// Restores the checkpoint that was asked for, else the graph's own.
void restoreVariables(ModelFile& model, const tensorflow::SaverDef& saver, const fs::path& asked, const fs::path& own,
                      const Feeds& feeds = {})
{
    if (!asked.empty() && !Checkpoint::exists(asked))
        throw Error(fmt::format("there is no checkpoint {}", asked.string()),
                    "Name a checkpoint's prefix, such as model.ckpt-100, or its .index file.");
    const fs::path& prefix = asked.empty() ? own : asked;
    if (prefix.empty() || (saver.restore_op_name().empty() && !hasVariables(*model.graph)))
        return;
    if (Checkpoint::exists(prefix))
        addRestore(model, saver.restore_op_name().empty() ? usualSaver() : saver, prefix, feeds);
    else if (hasVariables(*model.graph))
        model.warnings.push_back(fmt::format("The checkpoint {} is missing, so the variables have no values. Put its "
                                             "files back, load another (--checkpoint), or run the initializers "
                                             "(--init).",
                                             prefix.string()));
}

void listCheckpoints(ModelFile& model)
{
    if (hasVariables(*model.graph))
        std::ranges::copy(checkpointsIn(model.path.parent_path()), std::back_inserter(model.checkpoints));
}

void readMetaGraph(ModelFile& model, const std::shared_ptr<const MetaGraphDef>& meta)
{
    model.graph = std::make_shared<const Graph>(std::shared_ptr<const tensorflow::GraphDef>(meta, &meta->graph_def()));
    model.trainableVariables = trainableVariables(*meta);
    readSignatures(model, *meta);
}

Feeds assetFeeds(const MetaGraphDef& meta, const fs::path& folder)
{
    Feeds feeds;
    const auto add = [&](const tensorflow::AssetFileDef& asset) {
        feeds.try_emplace(asset.tensor_info().name(), Tensor::scalar((folder / "assets" / asset.filename()).string()));
    };
    std::ranges::for_each(meta.asset_file_def(), add);
    for (const google::protobuf::Any& any : collection(meta, "saved_model_assets").any_list().value()) {
        if (tensorflow::AssetFileDef asset; parseBinary(any.value(), asset))
            add(asset);
    }
    return feeds;
}

std::string initOp(const MetaGraphDef& meta)
{
    if (const auto found = meta.signature_def().find(initSignature);
        found != meta.signature_def().end() && !found->second.outputs().empty())
        return found->second.outputs().begin()->second.name();
    for (const char* name : {"saved_model_main_op", "legacy_init_op"}) {
        if (const auto& ops = collection(meta, name).node_list().value(); !ops.empty())
            return ops[0];
    }
    return {};
}

std::set<std::string_view> tagSet(std::string_view tags)
{
    std::set<std::string_view> set;
    std::ranges::transform(split(tags, ","), std::inserter(set, set.end()), trimmed);
    return set;
}

int chooseTagSet(const std::vector<std::string>& tagSets, const std::string& tags)
{
    const auto found = std::ranges::find(tagSets, tagSet(tags.empty() ? std::string_view("serve") : tags), tagSet);
    if (found == tagSets.end() && !tags.empty())
        throw Error(fmt::format("the SavedModel has no graph with the tags {}", tags),
                    fmt::format("Choose one of: {}.", fmt::join(tagSets, "; ")));
    return found == tagSets.end() ? 0 : static_cast<int>(found - tagSets.begin());
}

} // namespace

void adoptGraph(ModelFile& model, std::shared_ptr<const tensorflow::GraphDef> graph, const fs::path& checkpoint)
{
    model.graph = std::make_shared<const Graph>(std::move(graph));
    listCheckpoints(model);
    restoreVariables(model, {}, checkpoint, {});
}

void adoptMetaGraph(ModelFile& model, const std::shared_ptr<const MetaGraphDef>& meta, const fs::path& checkpoint)
{
    readMetaGraph(model, meta);
    listCheckpoints(model);
    const fs::path own = model.path.extension() == ".meta" ? Checkpoint::prefixOf(model.path) : fs::path();
    restoreVariables(model, meta->saver_def(), checkpoint, own);
}

void adoptSavedModel(ModelFile& model, const std::shared_ptr<const tensorflow::SavedModel>& saved,
                     const std::string& tags, const fs::path& checkpoint)
{
    for (const MetaGraphDef& meta : saved->meta_graphs())
        model.tagSets.push_back(fmt::to_string(fmt::join(meta.meta_info_def().tags(), ",")));
    const int chosen = chooseTagSet(model.tagSets, tags);
    model.chosen.tags = model.tagSets[chosen];
    const MetaGraphDef& meta = saved->meta_graphs(chosen);
    readMetaGraph(model, {saved, &meta});

    const fs::path folder = model.path.parent_path();
    const Feeds assets = assetFeeds(meta, folder);
    restoreVariables(model, meta.saver_def(), checkpoint, folder / "variables/variables", assets);
    if (const std::string init = initOp(meta); !init.empty())
        model.setup.push_back({init, assets});
}

} // namespace gs
