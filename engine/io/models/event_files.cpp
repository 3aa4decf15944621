#include "engine/io/models/event_files.h"

#include "engine/io/models/locating.h"
#include "engine/io/models/messages.h"
#include "engine/io/models/meta_graph.h"
#include "engine/io/records.h"
#include "proto/event.pb.h"
#include "proto/saved_model.pb.h"

#include <fmt/ranges.h>
#include <google/protobuf/wire_format_lite.h>

#include <ranges>

namespace gs {
namespace {

namespace fs = std::filesystem;
using tensorflow::Event;

constexpr std::string_view tracePlugin = "graph_run_metadata";
constexpr std::string_view kerasPlugin = "graph_keras_model";

/// The number of the field that says what an event is, which follows its time and step.
int kindOfEvent(std::string_view start)
{
    using Wire = google::protobuf::internal::WireFormatLite;
    google::protobuf::io::CodedInputStream stream(reinterpret_cast<const uint8_t*>(start.data()),
                                                  static_cast<int>(start.size()));
    uint32_t tag = stream.ReadTag();
    while (Wire::GetTagFieldNumber(tag) <= Event::kStepFieldNumber && Wire::SkipField(&stream, tag))
        tag = stream.ReadTag();
    return Wire::GetTagFieldNumber(tag);
}

struct Survey {
    std::optional<RecordReader::Record> lastGraph;
    bool hasKerasDescription = false;
};

/// Logs can hold gigabytes of pictures, so this looks only at each event's ends. A summary's plugin is named last.
Survey survey(RecordReader& reader)
{
    constexpr int64_t endSize = 256;
    Survey found;
    while (const auto record = reader.next()) {
        const int64_t size = std::min(record->size, endSize);
        const int kind = kindOfEvent(reader.peek(record->offset, size));
        const std::string_view tail =
            kind == Event::kSummaryFieldNumber ? reader.peek(record->offset + record->size - size, size) : "";
        if (kind == Event::kGraphDefFieldNumber || kind == Event::kMetaGraphDefFieldNumber
            || tail.find(tracePlugin) != std::string_view::npos)
            found.lastGraph = record;
        found.hasKerasDescription |= tail.find(kerasPlugin) != std::string_view::npos;
    }
    return found;
}

[[noreturn]] void refuseWithoutGraph(std::string_view what, bool hasKerasDescription)
{
    if (hasKerasDescription)
        throw Error(fmt::format("{} holds no graph, only a Keras model's description", what),
                    "Call model.export(\"folder\") and open that folder.");
    throw Error(fmt::format("{} holds no graph, only summaries or other records", what),
                "Log one with tf.summary.trace_export() or tf.summary.FileWriter(folder, graph), or open the model.");
}

template <class Message>
std::shared_ptr<Message> parsed(std::string_view bytes)
{
    auto message = newMessage<Message>();
    if (!parseBinary(bytes, *message))
        throw Error("the logged graph is damaged", "Log it again, or open the model itself.");
    return message;
}

/// A trace also holds the small functions that initialise variables, so the largest graph is the one meant.
std::shared_ptr<const tensorflow::GraphDef> tracedGraph(const tensorflow::Summary& summary)
{
    std::shared_ptr<const tensorflow::GraphDef> largest;
    for (const tensorflow::Summary::Value& value : summary.value()) {
        if (!value.metadata().plugin_data().plugin_name().starts_with(tracePlugin)
            || value.tensor().string_val().empty())
            continue;
        const auto run = parsed<tensorflow::RunMetadata>(value.tensor().string_val(0));
        for (const auto& function : run->function_graphs()) {
            if (function.pre_optimization_graph().node_size() > (largest ? largest->node_size() : 0))
                largest = {run, &function.pre_optimization_graph()};
        }
    }
    if (!largest)
        throw Error("the trace holds no graph", "Call a tf.function between tf.summary.trace_on() and trace_export().");
    return largest;
}

} // namespace

void adoptEventFile(ModelFile& model, const fs::path& checkpoint)
{
    RecordReader reader(model.path);
    const Survey found = survey(reader);
    if (!found.lastGraph)
        refuseWithoutGraph(reader.isAtEnd() ? "the file" : "the file is cut short and", found.hasKerasDescription);
    const auto event = parsed<Event>(reader.read(*found.lastGraph));
    model.format = event->has_summary() ? "Event file (trace)" : "Event file";
    if (event->has_meta_graph_def())
        adoptMetaGraph(model, parsed<tensorflow::MetaGraphDef>(event->meta_graph_def()), checkpoint);
    else if (event->has_summary())
        adoptGraph(model, tracedGraph(event->summary()), checkpoint);
    else
        adoptGraph(model, parsed<tensorflow::GraphDef>(event->graph_def()), checkpoint);
}

void chooseLogRun(ModelFile& model, const fs::path& folder, const std::string& run)
{
    std::map<std::string, fs::path> newestByRun;
    bool hasKerasDescription = false;
    for (const std::vector<fs::path> files = eventFilesUnder(folder);
         const fs::path& file : std::views::reverse(files)) {
        const std::string name = file.parent_path().lexically_relative(folder);
        if (newestByRun.contains(name))
            continue;
        RecordReader reader(file);
        const Survey found = survey(reader);
        if (found.lastGraph)
            newestByRun[name] = file;
        hasKerasDescription |= found.hasKerasDescription;
    }
    if (newestByRun.empty())
        refuseWithoutGraph("the log folder", hasKerasDescription);
    std::ranges::copy(std::views::keys(newestByRun), std::back_inserter(model.logRuns));
    model.chosen.logRun = run.empty() ? model.logRuns.front() : run;
    if (!newestByRun.contains(model.chosen.logRun))
        throw Error(fmt::format("the log folder has no run {} with a graph", run),
                    fmt::format("Choose one of: {}.", fmt::join(model.logRuns, ", ")));
    model.path = newestByRun[model.chosen.logRun];
}

} // namespace gs
