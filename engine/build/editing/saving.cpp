#include "engine/analysis/purposes.h"
#include "engine/build/defs.h"
#include "engine/build/editing/cutting.h"
#include "engine/io/files.h"
#include "engine/tensor/text.h"
#include "proto/graph.pb.h"

#include <google/protobuf/text_format.h>

namespace gs::build {
namespace {

std::string asText(const tensorflow::GraphDef& def)
{
    tensorflow::GraphDef known = def;
    known.DiscardUnknownFields();
    if (known.ByteSizeLong() != def.ByteSizeLong())
        throw Error("the graph has fields that GraphStep cannot name, and a text file would lose them",
                    "Save it as .pb.");
    std::string text;
    google::protobuf::TextFormat::PrintToString(def, &text);
    return text;
}

std::string tableAdvice(const ModelFile& file)
{
    if (file.setup.empty())
        return "A graph file does not hold the contents of its lookup tables.";
    std::string advice = fmt::format("To fill its lookup tables, first run {}", file.setup.back().target);
    for (const auto& feed : file.setup.back().feeds)
        advice += fmt::format(", feeding {} with {}", feed.first, tensorText(feed.second));
    return advice + '.';
}

} // namespace

std::vector<std::string> savingCaveats(const Model& model)
{
    std::vector<std::string> caveats;
    const auto variables = std::ranges::count_if(model.graph().body().nodes, isVariableOp);
    if (variables > 0)
        caveats.push_back(
            fmt::format("A graph file does not hold the values of its {} variable{}. Freeze to keep them.", variables,
                        variables == 1 ? "" : "s"));
    if (std::ranges::any_of(model.graph().body().nodes, isTable))
        caveats.push_back(tableAdvice(model.file()));
    if (const auto& flawed = model.summary().flawed; !flawed.empty())
        caveats.push_back(fmt::format("TensorFlow will not import it until {} is mended.", flawed.front().path()));
    return caveats;
}

void saveGraph(const Graph& graph, const std::filesystem::path& file)
{
    const bool isText = file.extension() == ".pbtxt";
    if (graph.def().ByteSizeLong() > std::numeric_limits<int32_t>::max())
        throw Error("the graph is larger than the 2 GiB that a file can hold", "Cut it, or leave it unfrozen.");
    writeFileAtomically(file, isText ? asText(graph.def()) : canonicalBytes(graph.def()));
}

} // namespace gs::build
