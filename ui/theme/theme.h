#pragma once

#include <QColor>
#include <QPalette>

#include <array>

namespace gs {

/// What kind of work an op does. Cards are coloured by it.
enum class Category : uint8_t {
    Input,
    Layer,
    Activation,
    Normalization,
    Pooling,
    Math,
    Shape,
    Control,
    State,
    Data,
    Other,
};
inline constexpr int categoryCount = static_cast<int>(Category::Other) + 1;

/// Every colour of the program. Hues that stand side by side also differ in lightness, for colour-blind readers.
struct Theme {
    bool isDark = false;

    QColor window; ///< Toolbars, docks and the status bar.
    QColor surface; ///< Cards, tables and text fields.
    QColor canvas; ///< Behind the graph.
    QColor border;
    QColor text;
    QColor mutedText;
    QColor edge;

    QColor accent; ///< Selection, links and default buttons.
    QColor current; ///< Where the run stands, and what the last step changed.
    QColor success;
    QColor warning;
    QColor error; ///< Failures, NaNs and breakpoints.
    QColor changed; ///< What the user has overridden.

    std::array<QColor, categoryCount> categories;
    std::array<QColor, 8> seriesColours;

    static const Theme& light();
    static const Theme& dark();
    /// The theme that suits a widget's palette.
    static const Theme& of(const QPalette& palette);

    QPalette palette() const;
    QColor category(Category category) const { return categories[static_cast<int>(category)]; }
    /// For curves and other things that are only told apart. Repeats after eight.
    QColor series(int index) const { return seriesColours[index % seriesColours.size()]; }
    /// A scale from 0, which is near the surface, to 1.
    QColor heat(double amount) const;
};

/// `from` at 0, and `to` at 1.
QColor mix(const QColor& from, const QColor& to, double amount);
/// Near-black or white, whichever reads better on the background.
QColor textOn(const QColor& background);

} // namespace gs
