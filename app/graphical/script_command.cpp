#include "app/graphical/offscreen_application.h"
#include "app/graphical/subcommands.h"
#include "engine/io/files.h"
#include "engine/script/interpreter.h"
#include "ui/script/figures.h"

#include <QApplication>

namespace gs {
namespace {

class TerminalHost : public script::Host {
public:
    /// As with matplotlib where there is no display.
    void showFigure(script::Figure) override { }

    void saveFigure(script::Figure figure, const std::string& path) override
    {
        // Most scripts save no plot, and need not wait for Qt to start.
        if (!application)
            application.emplace();
        gs::saveFigure(figure, path);
    }

    std::optional<OffscreenApplication<QApplication>> application;
};

int run(script::Script& script)
{
    if (script.generation > 2)
        throw UsageError(fmt::format("--tf takes 1 or 2, not {}", script.generation));
    script.source = readFile(script.file);
    const auto host = std::make_shared<TerminalHost>();
    const int status = script::runScript(script, host).status;
    host->application.reset();
    return status;
}

} // namespace

void addScriptCommand(Command& program)
{
    const auto script = std::make_shared<script::Script>();
    Command& command =
        program.addSubcommand("script", "Run a TensorFlow script, without TensorFlow", "graphstep script training.py");
    command.option("FILE", script->file, "PATH", "The Python file", Command::Required);
    command.countOption("--tf", script->generation, 1,
                        "The generation of TensorFlow, 1 or 2 (default: by the names used)");
    command.onRun([script] { return run(*script); });
}

} // namespace gs
