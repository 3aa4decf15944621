#pragma once

#include <QFont>
#include <QPointF>

namespace gs::picture {

enum class Style : uint8_t {
    Title, ///< In a header: an op type, or a scope's name.
    Subtitle, ///< Beside it.
    Badge,
    Key, ///< The muted text of a row.
    Value,
    Label, ///< On an edge.
};

/// Unhinted, so that text keeps its width at every zoom and in every file format.
const QFont& fontOf(Style style);
double widthOf(const QString& text, Style style);
/// The text with its middle left out, if it is wider than that.
QString elided(const QString& text, Style style, double width);

/// One line, placed within its box.
struct Text {
    QString text;
    Style style = Style::Key;
    QPointF position; ///< Where its baseline begins.
    double width = 0;
};

} // namespace gs::picture
