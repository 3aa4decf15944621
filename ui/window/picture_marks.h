#pragma once

#include "engine/debug/breakpoint.h"

#include <QString>

namespace gs {

class DebugSession;
class Focus;

/// Keeps the picture's run overlay, breakpoints and selection in step with the debugger.
void showRunOnPicture(DebugSession& session, Focus& focus);

/// The scope that a breakpoint was set on, with its slash. Empty for any other.
QString scopeOf(const Breakpoint& breakpoint);

} // namespace gs
