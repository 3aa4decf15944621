// Every kind of model file: opened, analysed, run for a while under the debugger, and converted.

#include "engine/analysis/cost.h"
#include "engine/build/editing/surgery.h"
#include "engine/debug/console.h"
#include "engine/io/bytes.h"
#include "engine/io/files.h"
#include "engine/io/records.h"
#include "proto/event.pb.h"
#include "proto/saved_model.pb.h"
#include "tests/fuzz/targets.h"

namespace gs::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr int mostSteps = 300;

void analyse(const Model& model)
{
    model.summary();
    model.graph().forEachNode([&](NodeRef node) {
        node.path();
        flopsOf(node, model.shapes());
        model.shapes().conflict(node);
    });
}

RunOptions optionsFor(const Model& model)
{
    RunOptions options;
    for (const NodeRef initializer : model.summary().initializers)
        options.inits.push_back(initializer.path());
    for (const Endpoint& input : model.summary().inputs) {
        if (!input.hasDefault)
            options.feeds.emplace_back(input.tensor.path(), "ones");
    }
    for (const NodeRef op : model.summary().trainingOps)
        options.fetches.push_back(op.path());
    return options;
}

/// Restoring and initialising may loop for ever.
Resources variablesOf(const Model& model)
{
    std::atomic<bool> interrupt = false;
    const std::jthread user = impatientUser([&] { interrupt = true; });
    return openedResources(model, optionsFor(model).inits, environmentFor(model, {}, {}), &interrupt);
}

void debug(const ModelPtr& model)
{
    Debugger debugger(model, optionsFor(*model), {});
    debugger.step(mostSteps);
    for (const char* command : {"where", "back 2", "variables"})
        runCommand(debugger, command);
    if (const NodeRef node = debugger.stop().node) {
        for (const char* command : {"print ", "history ", "origin "})
            runCommand(debugger, command + node.path(), Format::Json);
    }
}

/// Outside the debugger, buffers are reused and released.
void run(const Model& model)
{
    Session(model, optionsFor(model), {}).run({.untilStep = mostSteps});
}

void exercise(const fs::path& file)
{
    const ModelPtr model = openModel(file);
    analyse(*model);
    const Resources variables = variablesOf(*model);
    succeeds([&] { debug(model); });
    succeeds([&] { run(*model); });
    succeeds([&] {
        build::Draft draft(model->file());
        build::freeze(draft, {}, variables);
        build::setBatchSize(draft, 2);
    });
}

/// The input is put beside the other files of a model from the corpus.
auto besides(const fs::path& folder, const fs::path& name)
{
    return [=, isCopied = false](std::string_view input) mutable {
        const fs::path file = scratchFile(name, input);
        if (!std::exchange(isCopied, true))
            fs::copy(folder, file.parent_path(), fs::copy_options::recursive | fs::copy_options::skip_existing);
        exercise(file);
    };
}

auto alone(const fs::path& name)
{
    return [=](std::string_view input) { exercise(scratchFile(name, input)); };
}

std::string asRecord(std::string_view data)
{
    const auto checked = [](std::string_view bytes) {
        return std::string(bytes).append(bytesOf(Checksum().add(bytes).value()));
    };
    return checked(bytesOf(uint64_t{data.size()})) + checked(data);
}

Seeds logs()
{
    return smallFiles({"corpus"}, "*tfevents*");
}

Seeds events()
{
    Seeds seeds;
    for (const std::string& log : logs()) {
        RecordReader reader(scratchFile("seed/log", log));
        while (const auto record = reader.next())
            seeds.push_back(reader.read(*record));
    }
    return seeds;
}

Seeds otherFiles()
{
    Seeds seeds = smallFiles({"corpus/bad"}, "*");
    std::ranges::move(smallFiles({"corpus/formats"}, "checkpoint"), std::back_inserter(seeds));
    return seeds;
}

} // namespace

std::vector<Target> modelTargets()
{
    return {
        {"graph", [] { return smallFiles({"corpus"}, "graph.pb"); }, alone("graph/graph.pb"),
         &tensorflow::GraphDef::default_instance()},
        {"text_graph",
         [] {
             return smallFiles({"corpus", "../resources/examples"}, "*.pbtxt");
         },
         alone("text/graph.pbtxt")},
        {"saved_model", [] { return smallFiles({"corpus"}, "saved_model.pb"); },
         besides("corpus/formats/saved_model_main_op_asset/export", "export/saved_model.pb"),
         &tensorflow::SavedModel::default_instance()},
        {"meta_graph", [] { return smallFiles({"corpus"}, "*.meta"); },
         besides("corpus/formats/checkpoint_v2", "meta/model.ckpt.meta"),
         &tensorflow::MetaGraphDef::default_instance()},
        {"event", events, [](std::string_view input) { alone("event/events.out.tfevents")(asRecord(input)); },
         &tensorflow::Event::default_instance()},
        {"event_file", logs, alone("log/events.out.tfevents")},
        {"other_file", otherFiles, besides("corpus/formats/checkpoint_v2", "other/checkpoint")},
    };
}

} // namespace gs::fuzz
