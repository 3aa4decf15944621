#include "ui/plots/colour_scale.h"

namespace gs {

ColourScale::ColourScale(const Theme& theme, double min, double max)
    : m_low(std::isnan(min) ? 0 : min)
    , m_high(std::isnan(max) ? 0 : max)
    , m_special(special(theme))
{
    const bool hasBothSigns = m_low < 0 && m_high > 0;
    if (hasBothSigns) {
        m_high = std::max(-m_low, m_high);
        m_low = -m_high;
    }
    m_stepsPerHalf = m_high > m_low ? (steps - 1) / (m_high / 2 - m_low / 2) : 0;
    const QColor middle = mix(theme.surface, theme.text, 0.04);
    for (int step = 0; step < steps; ++step) {
        const double amount = step / (steps - 1.0);
        const QColor side = amount < 0.5 ? theme.accent : theme.series(5);
        m_colours[step] = (hasBothSigns ? mix(middle, side, std::abs(2 * amount - 1)) : theme.heat(amount)).rgb();
    }
}

} // namespace gs
