#pragma once

#include "app/command.h"

namespace gs {

/// What the program does without a subcommand.
void addWindowCommand(Command& program);
void addPlotCommand(Command& program);
void addExportCommand(Command& program);
void addScriptCommand(Command& program);

} // namespace gs
