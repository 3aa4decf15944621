#pragma once

#include "ui/panels/panel.h"

namespace gs {

/// The breakpoints with their hit counts, and after them the nodes where a NaN is meant.
class BreakpointsPanel : public Panel {
public:
    BreakpointsPanel(DebugSession& session, Focus& focus);

private:
    void refresh() override;
    const Breakpoint* breakpointAt(int row) const;
    void remove(int row);

    Table* m_table;
};

} // namespace gs
