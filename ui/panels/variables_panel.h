#pragma once

#include "ui/panels/panel.h"

namespace gs {

/// The model's variables as they are now.
class VariablesPanel : public Panel {
public:
    VariablesPanel(DebugSession& session, Focus& focus);

private:
    void refresh() override;
    void forget() override;
    void change(int row);

    Table* m_table;
    QToolButton* m_change;
    std::vector<VariableState> m_variables;
};

} // namespace gs
