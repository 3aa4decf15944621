#include "engine/analysis/purposes.h"
#include "engine/build/defs.h"
#include "engine/build/editing/surgery.h"
#include "engine/io/files.h"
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

} // namespace

std::vector<std::string> savingCaveats(const Model& model)
{
    std::vector<std::string> caveats;
    const auto variables = std::ranges::count_if(model.graph().body().nodes, isVariableOp);
    if (variables > 0)
        caveats.push_back(
            fmt::format("A graph file does not hold the values of its {} variable{}. Freeze to keep them.", variables,
                        variables == 1 ? "" : "s"));
    else if (!model.file().setup.empty())
        caveats.push_back(fmt::format("Run {} first, to fill the graph's tables.", model.file().setup.back().target));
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
