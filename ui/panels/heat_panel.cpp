#include "ui/panels/heat_panel.h"

namespace gs {

void HeatPanel::setHeat(HeatPtr heat)
{
    m_heat = std::move(heat);
    if (isVisible())
        focus().view().setHeat(m_heat);
}

void HeatPanel::showEvent(QShowEvent*)
{
    // Later, because the panel whose place this one takes may be hidden after it is shown.
    QTimer::singleShot(0, this, [this] { setHeat(m_heat); });
}

void HeatPanel::hideEvent(QHideEvent*)
{
    if (m_heat)
        focus().view().setHeat({});
}

} // namespace gs
