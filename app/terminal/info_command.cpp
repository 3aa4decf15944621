#include "app/model_arguments.h"
#include "app/terminal/subcommands.h"
#include "engine/debug/json.h"
#include "engine/debug/wording.h"
#include "engine/tensor/text.h"

#include <ranges>

namespace gs {
namespace {

struct InfoArguments : ModelArguments {
    bool json = false;
    bool plan = false;
};

Json endpointsJson(const Model& model, const std::vector<Endpoint>& endpoints)
{
    Json list = Json::array();
    for (const Endpoint& endpoint : endpoints) {
        Json& entry = list.emplace_back(Json{{"name", endpoint.tensor.path()},
                                             {"dtype", nameOf(endpoint.tensor.dtype())},
                                             {"shape", shapeJson(model.shapes().shape(endpoint.tensor))},
                                             {"main", endpoint.isMain}});
        if (!endpoint.key.empty())
            entry["key"] = endpoint.key;
    }
    return list;
}

std::vector<std::string> pathsOf(const std::vector<NodeRef>& nodes)
{
    std::vector<std::string> paths;
    std::ranges::transform(nodes, std::back_inserter(paths), &NodeRef::path);
    return paths;
}

std::vector<std::string> flawsOf(const Summary& summary)
{
    std::vector<std::string> flaws;
    for (const NodeRef node : summary.flawed)
        flaws.push_back(
            fmt::format("{}: {}", node.path(), node->problem.empty() ? node.calleeProblem() : node->problem));
    return flaws;
}

Json infoJson(const Model& model)
{
    const Summary& summary = model.summary();
    const ModelFile& file = model.file();
    Json signatures = Json::object();
    for (const auto& [key, signature] : file.signatures)
        signatures[key] = {{"inputs", signature.inputs}, {"outputs", signature.outputs}};
    Json unsupported = Json::array();
    for (const auto& entry : summary.unsupported)
        unsupported.push_back(entry.first);
    return {{"format", file.format},
            {"nodes", model.graph().body().nodes.size()},
            {"inputs", endpointsJson(model, summary.inputs)},
            {"outputs", endpointsJson(model, summary.outputs)},
            {"signatures", signatures},
            {"tag_sets", file.tagSets},
            {"checkpoints", file.checkpoints},
            {"log_runs", file.logRuns},
            {"parameters", summary.parameters},
            {"ops", summary.opCounts},
            {"unsupported", unsupported},
            {"initializers", pathsOf(summary.initializers)},
            {"training_ops", pathsOf(summary.trainingOps)},
            {"random_ops", pathsOf(summary.randomOps)},
            {"flaws", flawsOf(summary)},
            {"warnings", file.warnings}};
}

std::vector<std::string> endpointLines(const Model& model, const std::vector<Endpoint>& endpoints)
{
    std::vector<std::string> lines;
    for (const Endpoint& endpoint : endpoints) {
        lines.push_back(fmt::format("{} {}  {} {}{}{}", endpoint.isMain ? '*' : ' ', endpoint.tensor.path(),
                                    endpoint.tensor.dtype(), model.shapes().shape(endpoint.tensor),
                                    endpoint.key.empty() ? "" : "  as " + endpoint.key,
                                    endpoint.hasDefault ? "  (has a default)" : ""));
    }
    return lines;
}

void printInfo(const Model& model)
{
    const Summary& summary = model.summary();
    const ModelFile& file = model.file();
    fmt::print("{}: {}\n{} nodes, {} parameters\n", printable(file.path.string()), file.format,
               fmt::group_digits(model.graph().body().nodes.size()), fmt::group_digits(summary.parameters));
    printSection("Inputs (* best guess)", endpointLines(model, summary.inputs));
    printSection("Outputs", endpointLines(model, summary.outputs));

    std::vector<std::string> lines;
    for (const auto& [key, signature] : file.signatures)
        lines.push_back(fmt::format("{}: {} -> {}", key, fmt::join(std::views::keys(signature.inputs), ", "),
                                    fmt::join(std::views::keys(signature.outputs), ", ")));
    printSection("Signatures (--signature)", lines);
    printSection("Tag sets (--tags)", file.tagSets.size() > 1 ? file.tagSets : std::vector<std::string>{});
    printSection("Checkpoints (--checkpoint)", file.checkpoints);
    printSection("Runs (--log-run)", file.logRuns);
    printSection("Initializers (--init)", pathsOf(summary.initializers));
    printSection("Training ops (--fetch)", pathsOf(summary.trainingOps));
    printSection("Random ops that feed an output (--seed)", pathsOf(summary.randomOps));

    std::vector<std::pair<std::string, int>> counts(summary.opCounts.begin(), summary.opCounts.end());
    std::ranges::stable_sort(counts, std::greater<>{}, [](const auto& entry) { return entry.second; });
    lines.clear();
    for (const auto& [op, count] : counts)
        lines.push_back(fmt::format("{:6} {}", count, op));
    printSection("Ops", lines, 20);

    lines.clear();
    for (const auto& [op, nodes] : summary.unsupported)
        lines.push_back(fmt::format("{}: {}{}", op, nodes.front().path(),
                                    nodes.size() > 1 ? fmt::format(" and {} more", nodes.size() - 1) : ""));
    printSection("Ops that cannot run (feed their outputs to bypass them)", lines, lines.size());
    printSection("Flaws", flawsOf(summary));
}

} // namespace

void addInfoCommand(Command& program)
{
    const auto arguments = std::make_shared<InfoArguments>();
    Command& command = program.addSubcommand("info", "Show a model's inputs, outputs, parameters and ops",
                                             "graphstep info shapes_classifier.pb");
    arguments->addModelOptions(command);
    arguments->addRunOptions(command);
    command.flag("--json", arguments->json, "Print JSON");
    command.flag("--plan", arguments->plan, "Print the program that a run would execute");
    command.onRun([arguments] {
        const Project project = arguments->project();
        const ModelPtr model = openModelOf(project);
        if (arguments->plan)
            fmt::print("{}",
                       printableLines(planListing(
                           *compilePlan(model->graph(), resolveRequest(*model, project.run), Values::Release))));
        else if (arguments->json)
            fmt::print("{}\n", jsonLine(infoJson(*model)));
        else
            printInfo(*model);
        return Success;
    });
}

} // namespace gs
