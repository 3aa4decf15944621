#include "ui/layout/type.h"

#include <QFontMetricsF>

namespace gs::picture {
namespace {

/// Longer texts are cut before they are measured.
constexpr qsizetype longestText = 160;
constexpr qsizetype mostRememberedWidths = 20'000;

QFont makeFont(int pixels, QFont::Weight weight)
{
    QFont font("Inter");
    font.setStyleHint(QFont::SansSerif, QFont::NoSubpixelAntialias);
    font.setPixelSize(pixels);
    font.setWeight(weight);
    font.setHintingPreference(QFont::PreferNoHinting);
    return font;
}

} // namespace

const QFont& fontOf(Style style)
{
    // A font that threads shared would be reloaded each time it changed hands.
    thread_local const QFont title = makeFont(12, QFont::DemiBold);
    thread_local const QFont subtitle = makeFont(11, QFont::Normal);
    thread_local const QFont badge = makeFont(10, QFont::DemiBold);
    thread_local const QFont small = makeFont(10, QFont::Normal);
    return style == Style::Title ? title : style == Style::Subtitle ? subtitle : style == Style::Badge ? badge : small;
}

double widthOf(const QString& text, Style style)
{
    thread_local QHash<std::pair<QString, int>, double> widths;
    if (widths.size() > mostRememberedWidths)
        widths.clear();
    double& width = widths[{text, static_cast<int>(style)}];
    if (width == 0)
        width = QFontMetricsF(fontOf(style)).horizontalAdvance(text);
    return width;
}

QString elided(const QString& text, Style style, double width)
{
    const QString shortened =
        text.size() > longestText ? text.left(longestText / 2) + text.right(longestText / 2) : text;
    if (widthOf(shortened, style) <= width)
        return shortened;
    return QFontMetricsF(fontOf(style)).elidedText(shortened, Qt::ElideMiddle, width);
}

} // namespace gs::picture
