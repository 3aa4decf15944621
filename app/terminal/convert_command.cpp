#include "app/model_arguments.h"
#include "app/terminal/subcommands.h"
#include "engine/build/editing/surgery.h"
#include "engine/run/session.h"
#include "engine/tensor/text.h"

namespace gs {
namespace {

namespace fs = std::filesystem;

struct ConvertArguments : ModelArguments {
    std::string out;
    build::Cut cut;
    std::vector<std::string> inits;
    int batch = 0;
    bool freeze = false;
    bool force = false;
};

void checkDestination(const ConvertArguments& arguments, const Model& model)
{
    std::error_code missing;
    if (!arguments.force && fs::equivalent(arguments.out, model.file().path, missing))
        throw Error(fmt::format("{} is the model itself", arguments.out),
                    "Choose another name, or add --force to replace it.");
}

Resources variablesOf(const Model& model, std::vector<std::string> inits, const RunOptions& options)
{
    inits.insert(inits.begin(), options.inits.begin(), options.inits.end());
    return openedResources(model, inits, environmentFor(model, options, printToStandardError));
}

void printEnds(const Model& model, std::string_view title, const std::vector<Endpoint>& ends)
{
    std::vector<std::string> lines;
    for (const Endpoint& end : ends) {
        if (end.isMain)
            lines.push_back(fmt::format("{}  {} {}", printable(end.tensor.path()), end.tensor.dtype(),
                                        model.shapes().shape(end.tensor)));
    }
    printSection(title, lines);
}

int convert(const ConvertArguments& arguments)
{
    if (!arguments.inits.empty() && !arguments.freeze)
        throw UsageError("--init has an effect only with --freeze");
    const Project project = arguments.project();
    const ModelPtr original = openModelOf(project);
    checkDestination(arguments, *original);

    build::Draft draft(original->file());
    const build::Cut& cut = arguments.cut;
    if (arguments.freeze)
        build::freeze(draft, cut, variablesOf(*original, arguments.inits, project.run));
    else if (!cut.inputs.empty() || !cut.outputs.empty() || !cut.signature.empty())
        build::cut(draft, cut);
    if (arguments.batch != 0)
        build::setBatchSize(draft, arguments.batch);

    const ModelPtr result = draft.model();
    build::saveGraph(result->graph(), arguments.out);
    fmt::print("Saved {} nodes to {}\n", draft.size(), printable(arguments.out));
    printEnds(*result, "Inputs", result->summary().inputs);
    printEnds(*result, "Outputs", result->summary().outputs);
    for (const std::string& caveat : build::savingCaveats(*result))
        fmt::print(stderr, "graphstep: warning: {}\n", printable(caveat));
    return Success;
}

} // namespace

void addConvertCommand(Command& program)
{
    const auto arguments = std::make_shared<ConvertArguments>();
    Command& command =
        program.addSubcommand("convert", "Save a model as a GraphDef, optionally frozen and cut",
                              "graphstep convert training.pbtxt --freeze --init init --output loss --out frozen.pb");
    arguments->addModelOptions(command);
    command.outputOption("-o,--out", arguments->out, {"pb", "pbtxt"}, "The file to write", Command::Required);
    command.option("--input", arguments->cut.inputs, "TENSOR", "Cut here, and make the tensor a placeholder");
    command.option("--output", arguments->cut.outputs, "TENSOR", "Keep only what these need");
    command.option("--signature", arguments->cut.signature, "KEY", "Keep only what this signature needs");
    command.flag("--freeze", arguments->freeze, "Turn variables into constants, and inline calls");
    command.option("--init", arguments->inits, "OP", "Run this before freezing, to give variables their values");
    command.countOption("--batch", arguments->batch, -1, "Set the inputs' batch size; -1 means any");
    command.flag("--force", arguments->force, "Allow --out to be the model itself");
    command.onRun([arguments] { return convert(*arguments); });
}

} // namespace gs
