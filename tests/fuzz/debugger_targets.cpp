// Console commands and projects.

#include "engine/debug/console.h"
#include "engine/debug/project.h"
#include "engine/io/files.h"
#include "engine/tensor/strings.h"
#include "tests/fuzz/targets.h"

namespace gs::fuzz {
namespace {

const std::vector<ModelPtr>& models()
{
    static const std::vector<ModelPtr> all{openModel("corpus/examples/nan_in_loop/graph.pb"),
                                           openModel("corpus/examples/while_print_v2/graph.pb"),
                                           openModel("corpus/formats/checkpoint_v2")};
    return all;
}

/// The first byte picks the model.
const Seeds sessions{
    "0break nan\nrun\norigin while/Log\nwhere\nback 3\nhistory while/Log[0]\nrc\nignore while\nuntil inf\nunignore",
    "0b while/Log iteration 2,3 if absmax >= 1e-3\nstart 2\nc\niterate\nfinish\nbreakpoints\ndisable 1\nenable\nd 1",
    "1step 9\nnext\nbreak op AddV2\nc\nwatch x[::-1]\nset x[0] = 7\ngoto 4\nprint \"x:0\"[..., None]\nunwatch\nstop",
    "1until while/add\nbt\nset while/add = [20]\nhistory while/add\np while[body]/add\ncontinue\nhelp break\nquit",
    "2variables\nset features = ones\nstart\nreset\nprint w[1:, -1]\nset w[0] = 2\nrun 3\nhistory w\nrc",
};

void typeCommands(std::string_view input)
{
    require(!input.empty() && input.find('@') == input.npos && lowerCase(input).find("save") == input.npos,
            "it may name a file");
    const ModelPtr& model = models()[static_cast<uint8_t>(input[0]) % models().size()];
    RunOptions options;
    if (model == models().back())
        options.feeds = {{model->summary().inputs.front().tensor.path(), "ones"}};
    Debugger debugger(model, options, {});
    const std::jthread user = impatientUser([&] { debugger.interrupt(); });
    for (const std::string_view line : split(input.substr(1), "\n")) {
        debugger.clearInterrupt();
        completeCommand(model->graph(), line);
        const Answer answer = runCommand(debugger, line, line.size() % 2 == 0 ? Format::Text : Format::Json);
        if (answer.text.find('\x1b') != std::string::npos)
            throw std::logic_error("an escape reaches the terminal");
    }
}

Seeds projects()
{
    const Project project{.model = "graph.pb",
                          .open = {.tags = "serve", .checkpoint = "model.ckpt"},
                          .run = {.fetches = {"result"}, .feeds = {{"x", "[1]"}, {"y", "@a.csv?rows=1"}}, .seed = 3},
                          .breakpoints = {{"while/Log iteration 3 if min < 0"}, {"nan", false}},
                          .ignored = {"while"},
                          .watches = {"while/Log[0]"},
                          .view = R"({"open": ["while"]})"};
    const std::filesystem::path file = scratchFile("project/seed.graphstep", "");
    writeProject(file, project);
    return {readFile(file), R"({"graphstep_project": 1, "model": "m", "feeds": {"x": [1]}, "feed_files": ["f.npz"]})"};
}

void openProject(std::string_view input)
{
    const std::filesystem::path file = scratchFile("project/p.graphstep", input);
    isProjectFile(file);
    const Project project = readProject(file);
    Debugger debugger(models().front(), {}, {});
    applyProject(project, debugger);
    writeProject(file.parent_path() / "again.graphstep", project);
    std::filesystem::remove(file.parent_path() / "again.graphstep");
}

} // namespace

std::vector<Target> debuggerTargets()
{
    return {{"console", [] { return sessions; }, typeCommands}, {"project", projects, openProject}};
}

} // namespace gs::fuzz
