#pragma once

#include "app/command.h"

namespace gs {

void addInfoCommand(Command& program);
void addShapesCommand(Command& program);
void addRunCommand(Command& program);
void addDebugCommand(Command& program);
void addConvertCommand(Command& program);
void addDiffCommand(Command& program);
void addOpsCommand(Command& program);

/// The subcommands that need neither Qt nor Python. app/launcher.cpp names them too.
inline void addTerminalCommands(Command& program)
{
    addInfoCommand(program);
    addShapesCommand(program);
    addRunCommand(program);
    addDebugCommand(program);
    addConvertCommand(program);
    addDiffCommand(program);
    addOpsCommand(program);
}

} // namespace gs
