#include "app/terminal/subcommands.h"
#include "engine/graph/importer.h"
#include "engine/ops/registry.h"

namespace gs {
namespace {

void printGroup(std::string_view title, std::string_view explanation, const std::vector<std::string_view>& names)
{
    fmt::print("\n## {} ({})\n\n{}\n", title, names.size(), explanation);
    char initial = 0;
    for (const std::string_view name : names) {
        fmt::print("{}`{}`", name.front() == initial ? ", " : "\n- ", name);
        initial = name.front();
    }
    fmt::print("\n");
}

int printOps()
{
    std::vector<std::string_view> running;
    std::vector<std::string_view> shaped;
    for (const std::string_view name : signatureNames()) {
        const Op* op = opRegistry().find(name);
        if (roleOf(name) != Role::Plain || (op && op->kernel))
            running.push_back(name);
        else if (op)
            shaped.push_back(name);
    }
    fmt::print("# Ops\n\nThis page is the output of `graphstep ops`. An op that is in neither list still loads and is "
               "drawn. It blocks only\n"
               "what depends on it, and feeding its output bypasses it.\n");
    printGroup("Ops that run", "With their attributes and the dtypes that TensorFlow gives them on a CPU.", running);
    printGroup("Ops with static shapes alone", "These do not run.", shaped);
    return Success;
}

} // namespace

void addOpsCommand(Command& program)
{
    program.addSubcommand("ops", "List the ops that GraphStep can run, as Markdown", "graphstep ops").onRun(printOps);
}

} // namespace gs
