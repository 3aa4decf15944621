#pragma once

#include "engine/graph/graph.h"

#include <QString>

namespace gs {

class DebugSession;
class Documents;
class Focus;

/// An .npz feeds by name. Any other file is offered to `node`, or where that is null to the model's first input.
void feedFile(const QString& file, NodeRef node, DebugSession& session, Focus& focus);
void nameClassesFrom(const QString& file, Focus& focus);

/// Does what a dropped file is for. Data feeds `node`, or where that is null the model's first input; an .npz feeds
/// by name; a text file names the classes; anything else is opened.
void takeDroppedFile(const QString& file, NodeRef node, DebugSession& session, Documents& documents, Focus& focus);

} // namespace gs
