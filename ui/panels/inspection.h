#pragma once

#include "engine/debug/moment.h"
#include "ui/canvas/graph_view.h"
#include "ui/panels/parts/table.h"

namespace gs {

/// What the inspector says of a node or a scope. Making one reads values, so it is done off the window's thread.
struct Inspection {
    struct Entry {
        TensorRef tensor; ///< Null for a missing input.
        Tensor value;
        QString hint; ///< Why there is no value.
    };

    QString title;
    QString subtitle;
    QString problem;
    std::vector<Entry> entries; ///< Outputs, then inputs.
    std::vector<Row> tensorRows; ///< For each entry.
    std::vector<Row> attributeRows;
};

Inspection inspectNode(const Moment& moment, NodeRef node);
/// Lists what leaves the scope, and its weights.
Inspection inspectScope(const Moment& moment, const Selection& scope, const std::vector<NodeRef>& nodes);

} // namespace gs
