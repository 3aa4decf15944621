#include "engine/io/tables/cells.h"

#include "engine/tensor/strings.h"

#include <google/protobuf/stubs/strutil.h>

namespace gs {
namespace {

/// Removes the first of the affixes that the text starts or ends with.
bool strip(std::string_view& text, std::initializer_list<std::string_view> affixes)
{
    for (const std::string_view affix : affixes) {
        if (text.starts_with(affix) || text.ends_with(affix)) {
            text = trimmed(text.substr(text.starts_with(affix) ? affix.size() : 0, text.size() - affix.size()));
            return true;
        }
    }
    return false;
}

/// Without its separators between thousands. Nothing unless they part it into groups of three, or of two before the
/// last as in India.
std::optional<std::string> ungrouped(std::string_view whole, char otherMark)
{
    const size_t first = whole.find_first_of(std::string{otherMark, ' ', '\''});
    if (first == std::string_view::npos)
        return std::string(whole);
    const std::vector<std::string_view> groups = split(whole, whole.substr(first, 1));
    const auto isInner = [&](std::string_view group) {
        return group.size() == groups[1].size() && group.size() >= 2 && group.size() <= 3;
    };
    if (first == 0 || first > 3 || whole.starts_with('0') || groups.back().size() != 3
        || !std::all_of(groups.begin() + 1, groups.end() - 1, isInner))
        return std::nullopt;
    std::string digits(whole);
    std::erase(digits, whole[first]);
    return digits;
}

std::optional<std::string> withMark(std::string_view cell, char mark)
{
    std::string spaced(cell);
    for (const char* space : {"\u00a0", "\u202f", "\u2009"})
        spaced = google::protobuf::StringReplace(spaced, space, " ", true);
    spaced = google::protobuf::StringReplace(spaced, "\u2019", "'", true);

    std::string_view text = trimmed(spaced);
    const auto stripCurrency = [&] { return strip(text, {"$", "\u20ac", "\u00a3", "\u00a5"}); };
    const bool hadCurrency = stripCurrency();
    const bool isBracketed = text.starts_with('(') && text.ends_with(')');
    text = isBracketed ? text.substr(1, text.size() - 2) : text;
    const bool isNegative = isBracketed || strip(text, {"-", "\u2212", "\u2013"});
    text.remove_prefix(!isNegative && text.starts_with('+') ? 1 : 0);
    if (!hadCurrency)
        stripCurrency();
    const bool isPercent = text.ends_with('%') && strip(text, {"%"});

    const size_t markAt = std::min(text.find(mark), text.size());
    std::optional<std::string> number = ungrouped(text.substr(0, markAt), mark == '.' ? ',' : '.');
    if (!number || text.find_first_of("+-") == 0 || text.ends_with(','))
        return std::nullopt;
    if (markAt < text.size())
        number->append(1, '.').append(text.substr(markAt + 1));
    number->insert(0, isNegative ? "-" : "").append(isPercent ? "e-2" : "");
    return parseNumber<double>(*number) ? number : std::nullopt;
}

} // namespace

std::optional<std::string> plainNumber(std::string_view cell, DecimalMark mark)
{
    if (const std::optional<bool> truth = parseBool(cell))
        return *truth ? "1" : "0";
    if (mark != DecimalMark::Unknown)
        return withMark(cell, static_cast<char>(mark));
    const std::optional<std::string> withPoint = withMark(cell, '.');
    return withPoint == withMark(cell, ',') ? withPoint : std::nullopt;
}

bool isDataCell(std::string_view cell)
{
    static const std::set<std::string, std::less<>> missing{"na", "n/a", "null", "none", "-", "?", "\u2013", "\u2014"};
    const bool isSpreadsheetError =
        cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?') || cell == "#N/A");
    return parseNumber<double>(cell) || plainNumber(cell, DecimalMark::Point) || plainNumber(cell, DecimalMark::Comma)
        || isSpreadsheetError || missing.contains(lowerCase(cell));
}

} // namespace gs
