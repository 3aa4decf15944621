// graphstep-window: the window, and every subcommand.

#include "app/graphical/subcommands.h"
#include "app/heap.h"
#include "app/terminal/subcommands.h"
#include "engine/tensor/text.h"

#include <QString>

namespace {

/// Without a desktop Qt remarks on things that mean nothing to the user, and standard error belongs to the graph.
void printQtMessage(QtMsgType, const QMessageLogContext&, const QString& message)
{
    if (!message.contains("XDG_RUNTIME_DIR") && !message.startsWith("This plugin does not support"))
        std::fprintf(stderr, "%s\n", gs::printable(message.toStdString()).c_str());
}

} // namespace

int main(int argc, char** argv)
{
    gs::tuneHeap();
    gs::capHeap();
    qInstallMessageHandler(printQtMessage);

    gs::Command program("GraphStep: a debugger and visualizer for TensorFlow graphs.",
                        "graphstep loop.pbtxt\n"
                        "graphstep --example loop -ex 'break while/add' -ex run --screenshot window.png");
    gs::addWindowCommand(program);
    gs::addTerminalCommands(program);
    gs::addPlotCommand(program);
    gs::addExportCommand(program);
    gs::addScriptCommand(program);
    return program.parseAndRun(argc, argv);
}
