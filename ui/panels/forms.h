#pragma once

#include "engine/graph/graph.h"

#include <QString>

class QWidget;

namespace gs {

class DebugSession;

// Each opens a dialog and returns at once. Accepting it gives the session a command.

/// `name` is a node's, or a scope's with its slash. `replaced` are the ids of the breakpoints that are there now.
void askForBreakpoint(QWidget* parent, DebugSession& session, const QString& name, const std::vector<int>& replaced);
void askForNewValue(QWidget* parent, DebugSession& session, const std::string& name, const Tensor& value);
void askForRunCount(QWidget* parent, DebugSession& session);
void askForStep(QWidget* parent, DebugSession& session);
/// Starts on `file` if one is given.
void askForFeed(QWidget* parent, DebugSession& session, TensorRef tensor, const QString& file = {});

} // namespace gs
