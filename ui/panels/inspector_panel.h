#pragma once

#include "ui/panels/inspection.h"
#include "ui/panels/panel.h"

namespace gs {

class TensorView;

/// The selected node: its op, attributes and tensors, with the values of one of them.
class InspectorPanel : public Panel {
public:
    /// `tensorActions` act on Focus::inspected().
    InspectorPanel(DebugSession& session, Focus& focus, const QList<QAction*>& tensorActions);

    /// Asks where to save the values that are shown. False if there are none.
    bool saveTensor();

private:
    void refresh() override;
    void forget() override;
    void present(Inspection inspection);
    void showEntry(int row);

    Label* m_title;
    Label* m_subtitle;
    Label* m_problem;
    Table* m_tensors;
    QWidget* m_buttons;
    TensorView* m_values;
    Table* m_attributes;
    Inspection m_inspection;
};

} // namespace gs
