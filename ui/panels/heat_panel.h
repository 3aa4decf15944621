#pragma once

#include "ui/panels/panel.h"

namespace gs {

/// A panel whose findings colour the graph for as long as it is in sight.
class HeatPanel : public Panel {
public:
    using Panel::Panel;

protected:
    void setHeat(HeatPtr heat);

private:
    void refresh() override { }
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

    HeatPtr m_heat;
};

} // namespace gs
