#pragma once

#include "engine/run/profile.h"
#include "ui/panels/heat_panel.h"

class QComboBox;

namespace gs {

/// Time, executions and output bytes by node, op type or scope.
class ProfilePanel : public HeatPanel {
public:
    ProfilePanel(DebugSession& session, Focus& focus);

    /// Times a run of its own with the present feeds and fetches, which leaves the debugger's as it is.
    void profile();

private:
    void forget() override;
    std::vector<ProfileRow>& rows();
    void present();

    QComboBox* m_grouping;
    Label* m_total;
    Table* m_table;
    Profile m_profile;
};

} // namespace gs
