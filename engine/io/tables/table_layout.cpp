#include "engine/io/tables/table_layout.h"

#include "engine/io/tables/rows.h"
#include "engine/tensor/error.h"
#include "engine/tensor/strings.h"

#include <fmt/ranges.h>

namespace gs {
namespace {

struct Row {
    int64_t number;
    std::vector<std::string> cells;

    const std::string& operator[](size_t column) const
    {
        static const std::string none;
        return column < cells.size() ? cells[column] : none;
    }
    size_t filled() const { return cells.size() - std::ranges::count(cells, ""); }
};
using Rows = std::span<const Row>;

/// The first rows that hold anything.
std::vector<Row> sampleOf(std::string_view text, char delimiter)
{
    constexpr size_t leastRows = 30;
    constexpr size_t enoughCells = 5000;
    std::vector<Row> rows;
    size_t cellCount = 0;
    forEachRow(text, delimiter, [&](int64_t number, Cells cells) {
        if (Row row{number, {cells.begin(), cells.end()}}; row.filled() > 0 && !cells[0].starts_with("sep="))
            cellCount += rows.emplace_back(std::move(row)).cells.size();
        return rows.size() < leastRows || cellCount < enoughCells;
    });
    return rows;
}

/// The commonest number of cells. In a tie the later rows count, since titles come first.
size_t usualWidth(Rows rows)
{
    std::map<size_t, int> counts;
    size_t usual = 0;
    for (const Row& row : rows)
        usual = ++counts[row.cells.size()] >= counts[usual] ? row.cells.size() : usual;
    return usual;
}

bool isDigits(const std::string& cell)
{
    return parseNumber<int64_t>(cell).has_value();
}

/// "1,5" could be two columns, or one with a decimal comma. Only the first has a name above each half.
void refuseSplitDecimals(Rows rows)
{
    const auto isSplit = [](const Row& row) { return row.cells.size() == 2 && isDigits(row[0]) && isDigits(row[1]); };
    const auto isSplitOrSingle = [&](const Row& row) { return isSplit(row) || row.cells.size() == 1; };
    const auto example = std::ranges::find_if(rows, isSplit);
    if (example != rows.end() && !std::ranges::all_of(rows, isSplit) && std::ranges::all_of(rows, isSplitOrSingle))
        throw Error(fmt::format("row {} holds {},{}, which could be two numbers or one", example->number, (*example)[0],
                                (*example)[1]),
                    "Add ?delimiter=comma for two columns, or ?decimal=comma for one.");
}

char delimiterOf(std::string_view text, const FeedText& feed)
{
    const std::map<std::string, char> named{
        {"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"bar", '|'}, {"space", ' '}};
    if (feed.has("delimiter"))
        return named.at(feed.choice("delimiter", {"comma", "semicolon", "tab", "bar", "space"}));
    if (constexpr std::string_view hint = "sep="; text.starts_with(hint) && text.size() > hint.size())
        return text[hint.size()];
    const bool hasDecimalCommas = feed.option("decimal") == "comma";
    for (const char delimiter : {'\t', ';', '|', ' ', ','}) {
        const std::vector<Row> rows = sampleOf(text, delimiter);
        if (usualWidth(rows) < 2)
            continue;
        // Commas and spaces also occur within cells, so they must earn their place.
        const auto holdsData = [](const Row& row) { return std::ranges::all_of(row.cells, isDataCell); };
        if (delimiter == ' ' && 2 * std::ranges::count_if(rows, holdsData) < std::ssize(rows))
            continue;
        if (delimiter == ',' && hasDecimalCommas && text.find('"') == std::string_view::npos)
            continue;
        if (delimiter == ',')
            refuseSplitDecimals(rows);
        return delimiter;
    }
    if (!hasDecimalCommas)
        refuseSplitDecimals(sampleOf(text, ','));
    return '\t';
}

DecimalMark markOf(Rows data, char delimiter, const FeedText& feed)
{
    if (feed.has("decimal"))
        return feed.choice("decimal", {"point", "comma"}) == "point" ? DecimalMark::Point : DecimalMark::Comma;
    int64_t forPoint = 0;
    int64_t forComma = 0;
    bool hasCommas = false;
    for (const Row& row : data) {
        for (const std::string& cell : row.cells) {
            if (cell.find_first_of(".,") == std::string::npos)
                continue;
            const bool fitsPoint = plainNumber(cell, DecimalMark::Point).has_value();
            const bool fitsComma = plainNumber(cell, DecimalMark::Comma).has_value();
            forPoint += fitsPoint && !fitsComma;
            forComma += fitsComma && !fitsPoint;
            hasCommas |= fitsComma && cell.find(',') != std::string::npos;
        }
    }
    if (forPoint + forComma > 0)
        return forComma > forPoint ? DecimalMark::Comma : DecimalMark::Point;
    // Semicolons are the sign of a country where 1.234 is a thousand.
    return hasCommas || delimiter == ';' ? DecimalMark::Unknown : DecimalMark::Point;
}

/// A column is numeric if most of its later cells are. The first rows could be titles.
std::vector<TableLayout::Column> columnsOf(Rows rows)
{
    const size_t usual = usualWidth(rows);
    const Rows later = rows.subspan(rows.size() / 2);
    std::vector<TableLayout::Column> columns(usual);
    for (size_t column = 0; column < usual; ++column) {
        const auto filled = std::ranges::count_if(later, [&](const Row& row) { return !row[column].empty(); });
        const auto numbers = std::ranges::count_if(later, [&](const Row& row) { return isDataCell(row[column]); });
        columns[column].isNumeric = numbers > 0 && 2 * numbers >= filled;
    }
    return columns;
}

class Heading {
public:
    Heading(Rows rows, const std::vector<TableLayout::Column>& columns)
        : m_rows(rows)
        , m_columns(columns)
        , m_numericCount(std::ranges::count_if(columns, &TableLayout::Column::isNumeric))
    {
    }

    /// The position of the first row that is no title.
    size_t firstAfterTitles() const
    {
        size_t index = 0;
        while (index + 1 < m_rows.size() && isTitle(index))
            ++index;
        return index;
    }

    /// It has words above the numbers, and no number there.
    bool isHeader(size_t index) const
    {
        size_t words = 0;
        for (size_t column = 0; column < m_columns.size(); ++column) {
            if (m_columns[column].isNumeric && isDataCell(m_rows[index][column]))
                return false;
            words += m_columns[column].isNumeric && !m_rows[index][column].empty();
        }
        return words > 0;
    }

private:
    /// A title starts with a word, and is narrower than the table. Directly above the data it is a lone cell.
    bool isTitle(size_t index) const
    {
        const Row& row = m_rows[index];
        const auto first = std::ranges::find_if(row.cells, [](const std::string& cell) { return !cell.empty(); });
        if (isDataCell(*first))
            return false;
        if (m_columns.size() == 1)
            return isTitleOfOneColumn(index);
        constexpr size_t mostTitles = 10;
        for (size_t below = index + 1; below < std::min(m_rows.size(), mostTitles); ++below) {
            if (isHeader(below)
                && (m_rows[below].filled() > row.filled() || row.filled() == 1 || row.cells.size() != m_columns.size()))
                return true;
            if (m_rows[below].filled() >= m_rows.back().filled() && m_rows[below].filled() > 2)
                break;
        }
        const bool spansLess = row.cells.size() < m_columns.size() || (m_numericCount > 1 && isHeader(index));
        return row.filled() == 1 && spansLess;
    }

    /// Here nothing is narrower, and a header above a faulty first cell must not pass for a title above a header.
    bool isTitleOfOneColumn(size_t index) const
    {
        const Row& below = m_rows[index + 1];
        const auto isLetter = [](unsigned char byte) { return std::isalpha(byte) || byte == '_' || byte == ' '; };
        const bool standsApart = below.number > m_rows[index].number + 1;
        return isHeader(index + 1)
            && (standsApart
                || (m_rows[index][0].find(' ') != std::string::npos
                    && (std::ranges::all_of(below[0], isLetter) || isHeader(std::min(index + 2, m_rows.size() - 1)))));
    }

    Rows m_rows;
    const std::vector<TableLayout::Column>& m_columns;
    int64_t m_numericCount;
};

/// pandas names columns 0, 1, 2 where they have no names, which could as well be a row of data.
void refuseCountingHeader(Rows rows)
{
    const std::vector<std::string>& first = rows.front().cells;
    for (size_t column = 0; column < first.size(); ++column) {
        const auto isFraction = [&](const Row& row) { return row[column].find_first_of(".,") != std::string::npos; };
        if (first[column] != std::to_string(column) || rows.size() < 2
            || !std::ranges::all_of(rows.subspan(1), isFraction))
            return;
    }
    if (first.size() > 1)
        throw Error(fmt::format("row {} counts 0, 1 and so on, so it could be a header or data", rows.front().number),
                    "Add ?header=yes or ?header=no after the file's name.");
}

/// An empty corner above row numbers, then 0, 1, 2: pandas again, and here there is no doubt.
bool isCountingHeaderWithCorner(const Row& row)
{
    bool counts = row.cells.size() > 2 && row[0].empty();
    for (size_t column = 1; counts && column < row.cells.size(); ++column)
        counts = row[column] == std::to_string(column - 1);
    return counts;
}

/// Drops the empty columns on both sides, and skips unnamed row numbers.
void trimColumns(TableLayout& layout, Rows data, bool hasHeader)
{
    const auto isUnnamed = [&](size_t column) { return layout.columns[column].name.empty(); };
    const auto isEmpty = [&](size_t column) {
        return isUnnamed(column) && std::ranges::all_of(data, [&](const Row& row) { return row[column].empty(); });
    };
    while (layout.columns.size() > 1 && isEmpty(layout.columns.size() - 1))
        layout.columns.pop_back();
    while (layout.firstColumn + 1 < std::ssize(layout.columns) && isEmpty(layout.firstColumn))
        ++layout.firstColumn;
    const auto isNumbered = [&](const Row& row) { return isDigits(row[layout.firstColumn]); };
    if (hasHeader && layout.firstColumn + 1 < std::ssize(layout.columns) && isUnnamed(layout.firstColumn)
        && std::ranges::all_of(data, isNumbered))
        ++layout.firstColumn;
}

} // namespace

TableLayout tableLayoutOf(std::string_view text, const FeedText& feed)
{
    TableLayout layout{.delimiter = delimiterOf(text, feed)};
    const std::vector<Row> sample = sampleOf(text, layout.delimiter);
    if (sample.empty())
        throw Error("the table is empty", "Give it at least one row.");
    layout.columns = columnsOf(sample);
    const Heading heading(sample, layout.columns);
    const std::string header = feed.choice("header", {"auto", "yes", "no"});
    const size_t first = header == "no" ? 0 : heading.firstAfterTitles();
    const bool hasHeader =
        header == "auto" ? heading.isHeader(first) || isCountingHeaderWithCorner(sample[first]) : header == "yes";
    if (header == "auto" && !hasHeader)
        refuseCountingHeader(Rows(sample).subspan(first));
    const Rows data = Rows(sample).subspan(first + (hasHeader ? 1 : 0));
    if (data.empty())
        throw Error("the table has a header but no rows", "Give it at least one row.");

    if (hasHeader)
        layout.columns.resize(std::max(layout.columns.size(), sample[first].cells.size()));
    for (size_t column = 0; hasHeader && column < layout.columns.size(); ++column)
        layout.columns[column].name = sample[first][column];
    layout.firstRow = data.front().number;
    layout.mark = markOf(data, layout.delimiter, feed);
    trimColumns(layout, data, hasHeader);
    return layout;
}

std::string TableLayout::keyOf(int column) const
{
    const std::string& name = columns[column].name;
    return !name.empty() && std::ranges::count(columns, name, &Column::name) == 1 ? name : std::to_string(column + 1);
}

std::vector<int> TableLayout::pick(const std::vector<std::string>& keys) const
{
    std::vector<int> picked;
    const auto addRange = [&](int first, int last) {
        for (int column = first; column <= last; ++column)
            picked.push_back(column - 1);
    };
    const int count = static_cast<int>(columns.size());
    if (keys.empty())
        addRange(firstColumn + 1, count);
    for (const std::string& key : keys) {
        const auto isNamed = [&](const Column& column) { return column.name == key; };
        const auto isAlike = [&](const Column& column) { return lowerCase(column.name) == lowerCase(trimmed(key)); };
        const std::function<bool(const Column&)> matches =
            std::ranges::any_of(columns, isNamed) ? std::function(isNamed) : std::function(isAlike);
        require(std::ranges::count_if(columns, matches) <= 1,
                "several columns are named {:?}, so give the number of one", key);
        const auto named = static_cast<int>(std::ranges::find_if(columns, matches) - columns.begin()) + 1;
        const size_t dash = key.find('-');
        const int first = named <= count ? named : parseNumber<int>(key.substr(0, dash)).value_or(0);
        const int last = named <= count ? named : parseNumber<int>(key.substr(dash + 1)).value_or(0);
        if (first < 1 || last < first || last > count)
            throw Error(fmt::format("the table has no column {:?}", key), "Choose among: " + keyList(pick({})) + ".");
        addRange(first, last);
    }
    return picked;
}

std::string TableLayout::keyList(const std::vector<int>& picked) const
{
    constexpr size_t mostNamed = 12;
    const bool isRun = !picked.empty() && picked.back() - picked.front() + 1 == std::ssize(picked);
    if (picked.size() > mostNamed && isRun)
        return fmt::format("{}-{}", picked.front() + 1, picked.back() + 1);
    std::vector<std::string> keys;
    for (const int column : picked)
        keys.push_back(escapedOption(keyOf(column)));
    return fmt::to_string(fmt::join(keys, ","));
}

} // namespace gs
