#pragma once

#include "ui/panels/panel.h"

namespace gs {

/// The node where the run stands, and the loops, branches and calls around it, innermost first.
class StackPanel : public Panel {
public:
    StackPanel(DebugSession& session, Focus& focus);

private:
    void refresh() override;

    Table* m_table;
    std::vector<NodeRef> m_nodes;
};

} // namespace gs
