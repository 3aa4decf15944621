#include "app/graphical/subcommands.h"
#include "app/heap.h"
#include "app/model_arguments.h"
#include "engine/io/files.h"
#include "ui/script/script_pane.h"
#include "ui/session/examples.h"
#include "ui/session/text.h"
#include "ui/window/appearance.h"
#include "ui/window/main_window.h"

namespace gs {
namespace {

struct WindowArguments {
    ModelArguments model;
    std::string example;
    std::vector<std::string> commands;
    std::string screenshot;
};

std::optional<OpenRequest> requestOf(const WindowArguments& arguments)
{
    const bool hasFile = arguments.model.hasFile();
    if (hasFile && !arguments.example.empty())
        throw UsageError("name a model or an --example, not both");
    if (!hasFile && arguments.example.empty()) {
        if (!arguments.commands.empty())
            throw UsageError("-ex needs a model or an --example");
        return {};
    }
    OpenRequest request{.file = arguments.model.file(),
                        .example = hasFile ? nullptr : &findExample(qt(arguments.example)),
                        .isPartial = !isProjectFile(arguments.model.file()),
                        .usesMemory = arguments.screenshot.empty() && arguments.commands.empty(),
                        // With nobody to ask, it is as the other subcommands, which name the files and read them.
                        .outsideFiles = arguments.screenshot.empty() ? OutsideFiles::Ask : OutsideFiles::Read};
    if (const Project given = arguments.model.project(); given != Project{.model = request.file})
        request.settings = given;
    return request;
}

void choosePlatform(bool needsDisplay)
{
    if (qEnvironmentVariableIsSet("DISPLAY") || qEnvironmentVariableIsSet("WAYLAND_DISPLAY")
        || qEnvironmentVariableIsSet("QT_QPA_PLATFORM"))
        return;
    if (needsDisplay)
        throw Error("there is no display for the window", "Use a subcommand (see --help), or --screenshot F.png.");
    qputenv("QT_QPA_PLATFORM", "offscreen");
}

void saveScreenshot(MainWindow& window, const std::filesystem::path& file)
{
    // Showing one result can ask for the next, so the window must stay settled through a round of events.
    for (int quietRounds = 0; quietRounds < 3; quietRounds = window.isSettled() ? quietRounds + 1 : 0)
        QCoreApplication::processEvents(window.isSettled() ? QEventLoop::AllEvents : QEventLoop::WaitForMoreEvents);
    constexpr int quickCompression = 80;
    QBuffer png;
    window.grab().save(&png, "PNG", quickCompression);
    writeFileAtomically(file, std::string_view(png.data().constData(), png.size()));
}

int runWindow(const WindowArguments& arguments)
{
    giveThreadsTheirOwnHeaps();
    QCoreApplication::setOrganizationName("graphstep");
    QCoreApplication::setApplicationName("graphstep");
    QCoreApplication::setApplicationVersion(GRAPHSTEP_VERSION);
    const bool isInteractive = arguments.screenshot.empty();
    // A script moves the program to its own folder.
    const std::filesystem::path screenshot = std::filesystem::current_path() / arguments.screenshot;
    choosePlatform(isInteractive);
    const bool isScript = isScriptFile(arguments.model.file());
    const std::optional<OpenRequest> request = isScript ? std::nullopt : requestOf(arguments);
    if (isScript)
        readFile(arguments.model.file()); // A missing file is the command's failure.
    const QFuture<Document> opening = request ? startOpening(*request) : QFuture<Document>();

    int argumentCount = 1;
    char name[] = "graphstep";
    char* argumentValues[] = {name, nullptr};
    const QApplication application(argumentCount, argumentValues);
    Appearance appearance;
    DebugSession session;
    MainWindow window(session, appearance);
    if (!isInteractive || !arguments.commands.empty())
        window.documents().disableMemory();
    if (request)
        window.documents().open(opening);
    const auto runCommands = [&] {
        for (const std::string& command : arguments.commands)
            session.command(qt(command), DebugSession::Source::Console);
    };
    QObject::connect(&window.documents(), &Documents::opened, &session, runCommands, Qt::SingleShotConnection);
    window.show();
    if (isScript) {
        window.script().openFile(pathText(arguments.model.file()));
        for (const std::string& command : arguments.commands)
            window.script().command(qt(command));
    }
    if (isInteractive) {
        window.recoverScript();
        QTimer::singleShot(0, &appearance, &Appearance::followDesktop);
        return QApplication::exec();
    }

    int status = Success;
    QObject::connect(&session, &DebugSession::answered, &session, [&status](const Answer& answer) {
        if (answer.failed) {
            printToStandardError("graphstep: " + answer.text + '\n');
            status = Failure;
        }
    });
    saveScreenshot(window, screenshot);
    if (request && !opening.result().model)
        throw std::runtime_error(opening.result().failure.toStdString());
    return status;
}

} // namespace

void addWindowCommand(Command& program)
{
    const auto arguments = std::make_shared<WindowArguments>();
    arguments->model.addModelOptions(program, Command::Optional);
    arguments->model.addRunOptions(program);
    program.option("--example", arguments->example, "NAME", "Open a bundled example, such as loop");
    program.option("--ex", arguments->commands, "CMD", "A console command to do once the model is open (also -ex)");
    program.outputOption("--screenshot", arguments->screenshot, {"png"},
                         "Save a picture of the window once it is complete, and quit");
    program.onRun([arguments] { return runWindow(*arguments); });
}

} // namespace gs
