#pragma once

#include "ui/theme/theme.h"

namespace gs {

/// Colours for numbers: two hues that part at zero where there are both signs, else one ramp.
class ColourScale {
public:
    ColourScale(const Theme& theme, double min, double max);

    double low() const { return m_low; }
    double high() const { return m_high; }
    /// From 0 at low() to 1 at high().
    QColor along(double amount) const { return m_colours[qRound(amount * (steps - 1))]; }
    /// The colour of NaNs and infinities, which is on no scale.
    static QRgb special(const Theme& theme) { return theme.success.rgb(); }
    QRgb operator()(double value) const
    {
        const double step = (value / 2 - m_low / 2) * m_stepsPerHalf + 0.5;
        return std::isfinite(value) ? m_colours[step > 0 ? static_cast<int>(std::min(step, steps - 1.0)) : 0]
                                    : m_special;
    }

private:
    static constexpr int steps = 255;

    double m_low;
    double m_high;
    double m_stepsPerHalf; ///< Halves keep the widest ranges finite.
    QRgb m_special;
    std::array<QRgb, steps> m_colours;
};

} // namespace gs
