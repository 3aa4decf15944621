// graphstep-terminal: the subcommands that need neither Qt nor Python.

#include "app/heap.h"
#include "app/terminal/subcommands.h"

int main(int argc, char** argv)
{
    gs::tuneHeap();
    gs::capHeap();
    gs::Command program("GraphStep's subcommands for the terminal.", "graphstep info loop.pbtxt");
    gs::addTerminalCommands(program);
    program.onRun([]() -> int { throw gs::UsageError("name a subcommand"); });
    return program.parseAndRun(argc, argv);
}
