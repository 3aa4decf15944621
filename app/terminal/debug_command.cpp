#include "app/model_arguments.h"
#include "app/terminal/subcommands.h"
#include "engine/debug/console.h"
#include "engine/debug/wording.h"

#include <editline/readline.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

namespace gs {
namespace {

struct DebugArguments : ModelArguments {
    std::vector<std::string> commands;
    bool json = false;
    int budgetMegabytes = Debugger::defaultBudget >> 20;
};

/// For the signal handler and the line editor, which take plain functions.
Debugger* activeDebugger = nullptr;

char* nextCompletion(const char* word, int index)
{
    static std::vector<std::string> lines;
    const std::string_view typed(rl_line_buffer, rl_point);
    if (index == 0)
        lines = completeCommand(activeDebugger->model()->graph(), typed);
    return index < std::ssize(lines) ? strdup(lines[index].c_str() + (typed.size() - std::strlen(word))) : nullptr;
}

std::optional<std::string> readCommand()
{
    if (!isatty(STDIN_FILENO)) {
        std::string line;
        return std::getline(std::cin, line) ? std::optional(line) : std::nullopt;
    }
    const std::unique_ptr<char, decltype(&std::free)> line(readline("(graphstep) "), std::free);
    if (line && *line)
        add_history(line.get());
    return line ? std::optional<std::string>(line.get()) : std::nullopt;
}

class Terminal {
public:
    Terminal(Debugger& debugger, Format format)
        : m_debugger(debugger)
        , m_format(format)
    {
        activeDebugger = &debugger;
        rl_completion_entry_function = nextCompletion;
        rl_basic_word_break_characters = " ";
        std::signal(SIGINT, [](int) { activeDebugger->interrupt(); });
    }
    ~Terminal() { std::signal(SIGINT, SIG_DFL); }

    /// False once the user has asked to leave.
    bool perform(std::string_view line)
    {
        m_debugger.clearInterrupt();
        const Answer answer = runCommand(m_debugger, line, m_format);
        m_hasFailed = m_hasFailed || answer.failed;
        if (!answer.text.empty())
            fmt::print(answer.failed && m_format == Format::Text ? stderr : stdout, "{}\n", answer.text);
        std::fflush(stdout);
        return !answer.quits;
    }

    int exitStatus() const
    {
        const StopReason reason = m_debugger.stop().reason;
        if (m_hasFailed || reason == StopReason::Error)
            return Failure;
        return reason == StopReason::NaN || reason == StopReason::Inf ? Finding : Success;
    }

private:
    Debugger& m_debugger;
    Format m_format;
    bool m_hasFailed = false;
};

int debugModel(const DebugArguments& arguments)
{
    const Project project = arguments.project();
    Debugger debugger(openModelOf(project), project.run, printToStandardError, size_t(arguments.budgetMegabytes) << 20);
    for (const std::string& misfit : applyProject(project, debugger))
        fmt::print(stderr, "graphstep: warning: {}\n", printableLines(misfit));
    Terminal terminal(debugger, arguments.json ? Format::Json : Format::Text);
    for (const std::string& command : arguments.commands) {
        if (!terminal.perform(command))
            break;
    }
    if (arguments.commands.empty() && isatty(STDIN_FILENO))
        fmt::print(stderr, "Type `step` or `run` to begin, or `help`.\n");
    while (const auto line = arguments.commands.empty() ? readCommand() : std::nullopt) {
        if (!trimmed(*line).empty() && !trimmed(*line).starts_with('#') && !terminal.perform(*line))
            break;
    }
    return terminal.exitStatus();
}

} // namespace

void addDebugCommand(Command& program)
{
    const auto arguments = std::make_shared<DebugArguments>();
    Command& command = program.addSubcommand(
        "debug", "Step through a model in the terminal",
        "graphstep debug loop.pbtxt -ex 'break while/add iteration 3' -ex run -ex 'print while/add'");
    arguments->addModelOptions(command);
    arguments->addRunOptions(command);
    command.option("--ex", arguments->commands, "CMD",
                   "A console command, also spelled -ex. Without any, they are read from standard input");
    command.countOption("--budget", arguments->budgetMegabytes, 0,
                        "Megabytes for the saved states that going back uses (default: 512)");
    command.flag("--json", arguments->json, "Answer each command with one line of JSON");
    command.onRun([arguments] { return debugModel(*arguments); });
}

} // namespace gs
