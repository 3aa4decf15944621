// CSV, TSV and pasted cells as a tensor.

#include "engine/io/feeds/sources.h"
#include "engine/io/tables/rows.h"
#include "engine/io/tables/table_layout.h"
#include "engine/tensor/strings.h"

namespace gs {
namespace {

bool isFilled(const std::string& cell)
{
    return !cell.empty();
}

bool isTotalsLabel(const std::string& cell)
{
    static const std::set<std::string> labels{"total", "totals", "total:", "grand total"};
    return std::isalpha(static_cast<unsigned char>(cell[0])) && labels.contains(lowerCase(cell));
}

/// -1 unless the cell is a few digits. An optional here costs a third of the time on tables of pixels and counts.
int shortWhole(std::string_view cell)
{
    constexpr size_t mostDigits = 4;
    if (cell.empty() || cell.size() > mostDigits)
        return -1;
    int number = 0;
    for (const char digit : cell) {
        if (digit < '0' || digit > '9')
            return -1;
        number = number * 10 + digit - '0';
    }
    return number;
}

class TableReader {
public:
    TableReader(std::string_view text, const FeedText& feed)
        : m_text(text)
        , m_layout(tableLayoutOf(text, feed))
        , m_picked(m_layout.pick(feed.list("columns")))
    {
    }

    template <class T>
    Tensor read() const
    {
        const auto values = std::make_shared<std::vector<T>>();
        values->reserve(std::min((std::ranges::count(m_text, '\n') + 1) * m_picked.size(), m_text.size() / 2 + 1));
        const auto append = [&](int64_t row, Cells cells) {
            for (const int column : m_picked)
                values->push_back(
                    valueOf<T>(row, column, column < std::ssize(cells) ? cells[column] : std::string_view()));
        };
        int64_t lastRow = 0;
        // A row labelled "Total" is held back, and left out if it proves to be the last.
        std::optional<std::pair<int64_t, std::vector<std::string>>> totals;
        const bool isComplete = forEachRow(m_text, m_layout.delimiter, [&](int64_t row, Cells cells) {
            lastRow = row;
            if (row < m_layout.firstRow || !holdsData(row, cells))
                return true;
            if (const auto held = std::exchange(totals, std::nullopt))
                append(held->first, held->second);
            if (m_hasNumbers && isTotalsLabel(cells[0]))
                totals.emplace(row, std::vector(cells.begin(), cells.end()));
            else
                append(row, cells);
            return true;
        });
        if (!isComplete)
            throw Error(fmt::format("the quote in row {} is not closed", lastRow + 1),
                        "Close it, or save the table again.");
        const Shape shape{std::ssize(*values) / std::ssize(m_picked), std::ssize(m_picked)};
        if constexpr (std::is_same_v<T, std::string>)
            return Tensor::from(*values, shape);
        else
            return values->empty() ? Tensor(dtypeOf<T>, shape)
                                   : Tensor::borrow(dtypeOf<T>, shape, values->data(), values);
    }

private:
    /// False for an empty row and a repeated header. Throws on a row that is too long.
    bool holdsData(int64_t row, Cells cells) const
    {
        // In a single column, a quoted empty cell is how a missing value is written.
        if (std::ranges::none_of(cells, isFilled))
            return cells.size() == 1 && m_layout.columns.size() == 1;
        const Cells beyond = cells.subspan(std::min(cells.size(), m_layout.columns.size()));
        if (m_hasNumbers && std::ranges::equal(cells, m_layout.columns, {}, {}, &TableLayout::Column::name))
            return false;
        if (std::ranges::any_of(beyond, isFilled))
            throw Error(fmt::format("row {} has {} cells, but the table has {} columns", row, cells.size(),
                                    m_layout.columns.size()),
                        "Mend that row.");
        return true;
    }

    template <class T>
    T valueOf(int64_t row, int column, std::string_view cell) const
    {
        if constexpr (std::is_same_v<T, std::string>) {
            return std::string(cell);
        } else {
            if (const int whole = shortWhole(cell); whole >= 0)
                return static_cast<T>(whole);
            if (const std::optional<T> value = plainValue<T>(cell))
                return *value;
            const std::optional<std::string> number = plainNumber(cell, m_layout.mark);
            if (!number)
                refuseCell(row, column, cell);
            if (const std::optional<T> value = parseNumber<T>(*number))
                return *value;
            // What is left is an integer written as 3.0 or 1e3, a number too small for a float, or one that does not
            // fit.
            const FeedTarget target{placeOf(row, column), dtypeOf<T>};
            return fitFeed(Tensor::scalar(*parseNumber<double>(*number)), target).template item<T>();
        }
    }

    /// The quick way, for the usual cell.
    template <class T>
    std::optional<T> plainValue(std::string_view cell) const
    {
        if (m_layout.mark == DecimalMark::Point)
            return parseNumber<T>(cell);
        std::array<char, 40> swapped;
        if (cell.size() > swapped.size() || cell.find('.') != std::string_view::npos)
            return std::nullopt;
        std::ranges::replace_copy(cell, swapped.begin(), ',', m_layout.mark == DecimalMark::Comma ? '.' : ',');
        return parseNumber<T>({swapped.data(), cell.size()});
    }

    std::string placeOf(int64_t row, int column) const
    {
        const std::string& name = m_layout.columns[column].name;
        return fmt::format("row {}, column {}{}", row, column + 1, name.empty() ? "" : " (" + name + ")");
    }

    [[noreturn]] void refuseCell(int64_t row, int column, std::string_view cell) const
    {
        const std::string place = placeOf(row, column);
        if (cell.empty())
            throw Error(place + " is empty", "Fill it in, or leave that column out with ?columns=.");
        if (plainNumber(cell, DecimalMark::Point) || plainNumber(cell, DecimalMark::Comma))
            throw Error(fmt::format("{} holds {}, whose decimal mark is in doubt", place, cell),
                        "Write all numbers alike, and add ?decimal=point or ?decimal=comma after the file's name.");
        std::vector<int> numeric = m_picked;
        std::erase_if(numeric, [&](int index) { return !m_layout.columns[index].isNumeric; });
        const bool isText = !m_layout.columns[column].isNumeric && !numeric.empty();
        throw Error(fmt::format("{} holds {:?}, which is not a number", place, cell.substr(0, 60)),
                    isText ? "Take only the numbers by adding ?columns=" + m_layout.keyList(numeric)
                            + " after the file's name."
                        : row == m_layout.firstRow && m_layout.columns[column].name.empty()
                        ? "Mend that cell, or add ?header=yes if this row names the columns."
                        : "Mend that cell.");
    }

    std::string_view m_text;
    TableLayout m_layout;
    std::vector<int> m_picked;
    bool m_hasNumbers = std::ranges::any_of(m_layout.columns, &TableLayout::Column::isNumeric);
};

Tensor readAs(const TableReader& reader, DType dtype)
{
    if (dtype == DType::String)
        return reader.read<std::string>();
    if (dtype == DType::Float32 || dtype == DType::Invalid)
        return reader.read<float>();
    if (dtype == DType::UInt64)
        return reader.read<uint64_t>();
    return isFloat(dtype) || isComplex(dtype) ? reader.read<double>() : reader.read<int64_t>();
}

} // namespace

Tensor tableFeed(std::string_view text, const FeedText& feed, const FeedTarget& target)
{
    const Tensor table = arranged(chosenRows(readAs(TableReader(text, feed), target.dtype), feed), target.shape);
    if (table.rank() == 2 && !table.shape().isCompatibleWith(target.shape))
        throw Error(fmt::format("the table has {} rows and {} columns, but {} takes the shape {}", table.dim(0),
                                table.dim(1), target.name, target.shape),
                    "Choose some with ?columns=a,b or ?rows=0:10, or add ?decimal=comma if 1,5 is one number.");
    return table;
}

} // namespace gs
