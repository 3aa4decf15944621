#include "app/subcommands.h"

#include <QString>

#include <malloc.h>

namespace {

/// Without a desktop Qt remarks on things that mean nothing to the user, and standard error belongs to the graph.
void printQtMessage(QtMsgType, const QMessageLogContext&, const QString& message)
{
    if (!message.contains("XDG_RUNTIME_DIR") && !message.startsWith("This plugin does not support"))
        std::fprintf(stderr, "%s\n", qPrintable(message));
}

} // namespace

int main(int argc, char** argv)
{
    // Tensors come and go all the time. Keeping their memory spares a page fault for every 4 kB of each.
    constexpr int keptBytes = 1 << 30;
    constexpr int largestPooledBlock = 32 << 20;
    mallopt(M_TRIM_THRESHOLD, keptBytes);
    mallopt(M_MMAP_THRESHOLD, largestPooledBlock);

    qInstallMessageHandler(printQtMessage);

    gs::Command program("GraphStep: a debugger and visualizer for TensorFlow graphs.");
    gs::addWindowCommand(program);
    gs::addInfoCommand(program);
    gs::addShapesCommand(program);
    gs::addRunCommand(program);
    gs::addDebugCommand(program);
    gs::addPlotCommand(program);
    gs::addConvertCommand(program);
    gs::addDiffCommand(program);
    gs::addExportCommand(program);
    gs::addOpsCommand(program);
    gs::addScriptCommand(program);
    return program.parseAndRun(argc, argv);
}
