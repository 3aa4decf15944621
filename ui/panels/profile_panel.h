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
    using RowsPtr = std::shared_ptr<const std::vector<ProfileRow>>;

    void forget() override;
    void sort();
    void present(const RowsPtr& rows, double total);

    QComboBox* m_grouping;
    Label* m_total;
    Table* m_table;
    std::shared_ptr<const Profile> m_profile = std::make_shared<Profile>();
    RowsPtr m_rows;
    LatestJob m_sorting{this, session().reporter()};
};

} // namespace gs
