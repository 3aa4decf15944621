#pragma once

#include "app/command.h"

namespace gs {

/// What the program does without a subcommand.
void addWindowCommand(Command& program);
void addInfoCommand(Command& program);
void addShapesCommand(Command& program);
void addRunCommand(Command& program);
void addDebugCommand(Command& program);
void addPlotCommand(Command& program);
void addConvertCommand(Command& program);
void addDiffCommand(Command& program);
void addOpsCommand(Command& program);
void addExportCommand(Command& program);
void addScriptCommand(Command& program);

} // namespace gs
