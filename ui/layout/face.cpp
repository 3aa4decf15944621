#include "ui/layout/face.h"

namespace gs::picture {
namespace {

constexpr double padding = 9;
constexpr double chevronRoom = 14;
constexpr double wordGap = 7;
constexpr double columnGap = 12;
constexpr double headerBaseline = 16;
constexpr double narrowestCard = 44;
constexpr double widestTitle = 250;
constexpr double widestKey = 210;
constexpr double widestValue = 130;
/// With a longer header, a card's name takes a line of its own.
constexpr double widestHeader = 175;
constexpr double widestShortName = 56;

Text setText(const QString& text, Style style, QPointF position, double widest)
{
    QString fitted = elided(text, style, widest);
    const double width = widthOf(fitted, style);
    return {std::move(fitted), style, position, width};
}

/// Returns its width.
double setHeader(Face& face, Caption& caption, bool isCard)
{
    double x = padding + (isCard ? 0 : chevronRoom);
    const auto put = [&](const QString& text, Style style) {
        face.texts.push_back(setText(text, style, {x, headerBaseline}, widestTitle));
        x += face.texts.back().width + wordGap;
    };
    put(caption.title, Style::Title);
    const double nameWidth = widthOf(caption.subtitle.left(80), Style::Subtitle);
    if (isCard && x + nameWidth > widestHeader && nameWidth > widestShortName)
        caption.lines.insert(caption.lines.begin(), {caption.subtitle});
    else if (!caption.subtitle.isEmpty())
        put(caption.subtitle, Style::Subtitle);
    if (!caption.badge.isEmpty()) {
        face.badge = {x, 5, widthOf(caption.badge, Style::Badge) + 10, headerHeight - 10};
        x += 5;
        put(caption.badge, Style::Badge);
        face.texts.back().position.ry() -= 0.5;
        x += 2;
    }
    return x - wordGap + padding;
}

std::vector<std::pair<Category, double>> mixOf(const Outline& outline, int box)
{
    std::array<int, categoryCount> counts{};
    for (int id = box + 1; id < outline[box].end; ++id)
        counts[static_cast<int>(outline[id].category)] += outline[id].isCard();
    std::vector<std::pair<Category, double>> mix;
    for (int category = 0; category < categoryCount; ++category) {
        if (counts[category] > 0)
            mix.emplace_back(static_cast<Category>(category), 1.0 * counts[category] / outline[box].cardCount);
    }
    return mix;
}

bool isOneLayer(const Item& item)
{
    const bool isTelling = item.category == Category::Layer ? item.cardCount <= 10 : item.cardCount <= 4;
    return item.kind == Kind::Series
        || (item.kind != Kind::Aside && (item.layerCount <= 1 || item.cardCount <= 3) && isTelling);
}

} // namespace

Face makeFace(const Outline& outline, int id, bool isOpen, bool showsNames, QSizeF least)
{
    const Item& item = outline[id];
    Caption caption = captionOf(outline, id, isOpen, showsNames);
    Face face;
    const double headerWidth = setHeader(face, caption, item.isCard());
    double width = std::max({headerWidth, narrowestCard, least.width()});
    double height = headerHeight + (caption.lines.empty() ? 0 : 3);
    for (Caption::Line& line : caption.lines) {
        const double baseline = height + Face::lineHeight - 3.5;
        face.texts.push_back(setText(line.key, Style::Key, {padding, baseline}, widestKey));
        double lineWidth = face.texts.back().width;
        if (!line.value.isEmpty()) {
            face.texts.push_back(setText(line.value, Style::Value, {0, baseline}, widestValue));
            lineWidth += columnGap + face.texts.back().width;
        }
        if (!line.nodes.empty())
            face.lines.push_back({height, std::move(line.nodes)});
        width = std::max(width, lineWidth + 2 * padding);
        height += Face::lineHeight;
    }
    height += caption.lines.empty() ? 0 : 3;
    if (!item.isCard() && !isOpen && !isOneLayer(item)) {
        face.mix = mixOf(outline, id);
        height += mixBarHeight + 5;
    }
    // Even sizes keep centres, and so edges, on whole pixels.
    face.size = {2 * std::ceil(width / 2), 2 * std::ceil(std::max(height, least.height()) / 2)};
    for (Text& text : face.texts) {
        if (text.style == Style::Value)
            text.position.setX(face.size.width() - padding - text.width);
        else if (item.isCard() && caption.lines.empty())
            text.position += QPointF(face.size.width() - headerWidth, face.size.height() - headerHeight) / 2;
    }
    return face;
}

} // namespace gs::picture
