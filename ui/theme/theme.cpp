#include "ui/theme/theme.h"

namespace gs {
namespace {

double luminance(const QColor& colour)
{
    const auto linear = [](double value) { return std::pow(value, 2.2); };
    return 0.2126 * linear(colour.redF()) + 0.7152 * linear(colour.greenF()) + 0.0722 * linear(colour.blueF());
}

} // namespace

const Theme& Theme::light()
{
    static const Theme theme{
        .isDark = false,
        .window = 0xf3f4f7,
        .surface = 0xffffff,
        .canvas = 0xfafbfc,
        .border = 0xd3d8e0,
        .text = 0x1d2430,
        .mutedText = 0x626c7c,
        .edge = 0x8791a1,
        .accent = 0x2468d8,
        .current = 0xf0a202,
        .success = 0x12866b,
        .warning = 0xa86400,
        .error = 0xcf3527,
        .changed = 0x9446c4,
        .categories = {0x2b3444, 0x2f62b3, 0xc9562c, 0x16806b, 0x8ccbea, 0xdce1ea, 0xe9d9a6, 0x713c8c, 0xdfa3c0,
                       0x74702a, 0xaab2bf},
        .seriesColours = {0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00, 0x5b4a9e, 0x8a8635},
    };
    return theme;
}

const Theme& Theme::dark()
{
    static const Theme theme{
        .isDark = true,
        .window = 0x22262e,
        .surface = 0x2a2f39,
        .canvas = 0x191c22,
        .border = 0x424a58,
        .text = 0xe4e8ee,
        .mutedText = 0x9aa4b4,
        .edge = 0x7a8596,
        .accent = 0x64a2ff,
        .current = 0xffbe3d,
        .success = 0x4cc9a6,
        .warning = 0xf0b454,
        .error = 0xff7566,
        .changed = 0xce94f2,
        .categories = {0xd9dee7, 0x3a6fc4, 0xc0542d, 0x187a67, 0x7dbbdb, 0x434b5a, 0xc4b27c, 0x74448f, 0xcf93b1,
                       0x6c692b, 0x8b94a3},
        .seriesColours = {0x56b4e9, 0xf0b02a, 0x2cc197, 0xe195bf, 0x4f86e8, 0xf07b36, 0xa999ec, 0xe3db5c},
    };
    return theme;
}

const Theme& Theme::of(const QPalette& palette)
{
    return palette.color(QPalette::Window).lightness() < 128 ? dark() : light();
}

QPalette Theme::palette() const
{
    const QColor base = isDark ? canvas : surface;
    const QColor button = isDark ? mix(window, text, 0.08) : surface;
    QPalette result(text, button, mix(button, Qt::white, 0.1), border, border, text, Qt::white, base, window);
    result.setColor(QPalette::ButtonText, text);
    result.setColor(QPalette::AlternateBase, mix(base, text, 0.03));
    result.setColor(QPalette::Highlight, accent);
    result.setColor(QPalette::HighlightedText, textOn(accent));
    result.setColor(QPalette::Link, accent);
    result.setColor(QPalette::LinkVisited, accent);
    result.setColor(QPalette::PlaceholderText, mutedText);
    result.setColor(QPalette::ToolTipBase, surface);
    result.setColor(QPalette::ToolTipText, text);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText})
        result.setColor(QPalette::Disabled, role, mix(window, text, 0.38));
    return result;
}

QColor Theme::heat(double amount) const
{
    static const std::array<QColor, 4> onLight = {0xfdf6e3, 0xf8c662, 0xe0692f, 0x7d1d3f};
    static const std::array<QColor, 4> onDark = {0x38394d, 0x8a3f6b, 0xe0692f, 0xfbd872};
    const auto& stops = isDark ? onDark : onLight;
    const double position = (amount > 0 ? std::min(amount, 1.0) : 0.0) * (stops.size() - 1);
    const size_t stop = std::min<size_t>(position, stops.size() - 2);
    return mix(stops[stop], stops[stop + 1], position - stop);
}

QColor mix(const QColor& from, const QColor& to, double amount)
{
    const auto channel = [amount](int a, int b) { return qRound(a + (b - a) * amount); };
    return {channel(from.red(), to.red()), channel(from.green(), to.green()), channel(from.blue(), to.blue()),
            channel(from.alpha(), to.alpha())};
}

QColor textOn(const QColor& background)
{
    return luminance(background) > 0.24 ? QColor(0x161b24) : QColor(Qt::white);
}

} // namespace gs
