#include "app/model_arguments.h"
#include "app/terminal/subcommands.h"
#include "engine/debug/json.h"
#include "engine/tensor/text.h"

namespace gs {
namespace {

struct ShapesArguments : ModelArguments {
    bool json = false;
};

void printShapes(const Model& model, bool asJson)
{
    const Site& root = model.graph().root();
    // Written entry by entry, since an ordered JSON object takes quadratic time to fill.
    std::vector<std::string> entries;
    for (int index = 0; index < std::ssize(root.body.nodes); ++index) {
        const NodeRef node = root.node(index);
        for (int output = 0; output < node->outputCount(); ++output) {
            const TensorRef tensor{node, output};
            const Shape& shape = model.shapes().shape(tensor);
            if (asJson)
                entries.push_back(jsonLine(tensor.path()) + ":"
                                  + jsonLine({{"dtype", nameOf(tensor.dtype())}, {"shape", shapeJson(shape)}}));
            else
                fmt::print("{}  {} {}\n", printable(tensor.path()), tensor.dtype(), shape);
        }
        if (const std::string conflict = model.shapes().conflict(node); !conflict.empty())
            fmt::print(stderr, "graphstep: warning: {}: {}.\n", printable(node.path()), printable(conflict));
    }
    if (asJson)
        fmt::print("{{{}}}\n", fmt::join(entries, ","));
}

} // namespace

void addShapesCommand(Command& program)
{
    const auto arguments = std::make_shared<ShapesArguments>();
    Command& command = program.addSubcommand("shapes", "List every tensor's dtype and static shape",
                                             "graphstep shapes static_and_dynamic.pbtxt");
    arguments->addModelOptions(command);
    command.flag("--json", arguments->json, "Print JSON");
    command.onRun([arguments] {
        printShapes(*openModelOf(arguments->project()), arguments->json);
        return Success;
    });
}

} // namespace gs
