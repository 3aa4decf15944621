#include "app/terminal/subcommands.h"
#include "engine/graph/importer.h"
#include "engine/ops/registry.h"

namespace gs {
namespace {

constexpr std::string_view differences = R"(
## Where answers can differ from TensorFlow's

The reference is TensorFlow 2.19 on an x86-64 CPU, without oneDNN. Floats otherwise agree up to rounding.

| Ops | Difference |
|---|---|
| Arithmetic on `float16` and `bfloat16` | Most ops compute in `float32` and round once, at their end. |
| `SegmentMax`, `SegmentMin`, `MaxPool3D` | Whether TensorFlow passes on a NaN depends on its place in a vector register. Here a segment forgets the rows before a NaN, and is NaN if its last row is. The pool passes over NaNs, as `MaxPool` does. |
| Complex division by 0 or infinity | TensorFlow's answer depends on that place too. Here it is C's. |
| `LRN` | In TensorFlow, one infinity or NaN spoils all of a pixel's channels. Here it spoils its neighbours. |
| `Eig` | Eigenvalues can come in another order, and eigenvectors with another phase. |
| `TridiagonalSolve` with `perturb_singular` | A singular matrix gives other large numbers. |
| `Multinomial`, `ParameterizedTruncatedNormal` and their stateless forms | TensorFlow's numbers depend on its thread count. These are the ones that it gives on one thread. |
| Random ops with their own seeds | With `--seed 0` they give TensorFlow's numbers the first time that they run. Uniform and normal ones go on to, for as long as their size stays the same. |
| `ExtractGlimpse` | The noise around an image is the same in every run. |
| `LookupTableExport` | Entries come oldest first, without empty buckets. |
| `QuantizedAdd`, `QuantizedConv2D` | They are right where TensorFlow is not: in broadcasting a column, and in padding an input whose range is below 0. |
)";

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
    fmt::print("{}", differences);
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
