#include "app/model_arguments.h"
#include "app/terminal/subcommands.h"
#include "engine/debug/comparison.h"
#include "engine/debug/json.h"
#include "engine/tensor/text.h"

namespace gs {
namespace {

struct DiffArguments : ModelArguments {
    std::string other;
    ComparisonOptions options;
    std::vector<std::string> pairs;
    bool json = false;
};

Json listJson(const std::vector<Difference>& differences)
{
    Json list = Json::array();
    for (const Difference& entry : differences)
        list.push_back({{"tensor", entry.name},
                        {"other", entry.otherName},
                        {"largest_gap", numberJson(entry.largestGap)},
                        {"detail", entry.detail}});
    return list;
}

Json listJson(const std::vector<Remark>& remarks)
{
    Json list = Json::array();
    for (const Remark& remark : remarks)
        list.push_back({{"node", remark.name}, {"detail", remark.detail}});
    return list;
}

template <class Entry>
void printList(std::string_view title, const std::vector<Entry>& entries)
{
    std::vector<std::string> lines;
    for (const Entry& entry : entries)
        lines.push_back(fmt::format("{}: {}", entry.name, entry.detail));
    printSection(title, lines);
}

int diffModels(DiffArguments& arguments)
{
    for (const std::string& pair : arguments.pairs) {
        const size_t equals = pair.find('=');
        if (equals == std::string::npos)
            throw UsageError(fmt::format("--pair takes OURS=THEIRS, not {}", pair));
        arguments.options.pairs[pair.substr(0, equals)] = pair.substr(equals + 1);
    }
    const Project project = arguments.project();
    const ModelPtr model = openModelOf(project);
    const Comparison comparison = compareWith(*model, project.run, arguments.other, arguments.options);
    if (arguments.json) {
        fmt::print(
            "{}\n",
            jsonLine({{"first", comparison.differences.empty() ? Json() : Json(comparison.differences.front().name)},
                      {"compared", comparison.compared},
                      {"differences", listJson(comparison.differences)},
                      {"weights", listJson(comparison.weights)},
                      {"changes", listJson(comparison.changes)},
                      {"random_ops", listJson(comparison.randomOps)},
                      {"unpaired", listJson(comparison.unpaired)}}));
    } else {
        fmt::print("{} tensors compared; {}\n", comparison.compared,
                   !comparison.differences.empty()
                       ? "the first to differ is " + printable(comparison.differences.front().name)
                       : comparison.differs() ? "only weights differ"
                                              : "none differs");
        printList("Differences, in execution order", comparison.differences);
        printList("Changed weights and constants", comparison.weights);
        printList("Changed ops, attributes and wiring", comparison.changes);
        printList("Random ops, which need not agree", comparison.randomOps);
        printList("Unpaired", comparison.unpaired);
    }
    return comparison.differs() ? Finding : Success;
}

} // namespace

void addDiffCommand(Command& program)
{
    const auto arguments = std::make_shared<DiffArguments>();
    Command& command = program.addSubcommand("diff", "Find where two models first disagree",
                                             "graphstep diff add_one.pbtxt add_one.pbtxt --feed x=random");
    arguments->addModelOptions(command);
    command.option("OTHER", arguments->other, "PATH", "Another model, or an .npz of expected tensors",
                   Command::Required);
    arguments->addRunOptions(command);
    command.option("--rtol", arguments->options.rtol, "R", "Relative tolerance (default: 1e-5)");
    command.option("--atol", arguments->options.atol, "A", "Absolute tolerance (default: 1e-6)");
    command.option("--pair", arguments->pairs, "OURS=THEIRS", "Two nodes to compare, whose names differ");
    command.flag("--json", arguments->json, "Print JSON");
    command.onRun([arguments] { return diffModels(*arguments); });
}

} // namespace gs
