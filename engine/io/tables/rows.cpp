#include "engine/io/tables/rows.h"

#include "engine/io/tables/cells.h"

#include <csv.h>

#include <algorithm>
#include <utility>
#include <vector>

namespace gs {
namespace {

class Splitter {
public:
    Splitter(char delimiter, const std::function<bool(int64_t, Cells)>& visit)
        : m_visit(visit)
        , m_joinsDelimiters(delimiter == ' ')
    {
        csv_init(&m_parser, CSV_REPALL_NL);
        csv_set_delim(&m_parser, delimiter);
        // The default grows the buffer of a long cell 128 bytes at a time.
        csv_set_blk_size(&m_parser, size_t{1} << 20);
    }
    ~Splitter() { csv_free(&m_parser); }
    Splitter(const Splitter&) = delete;
    Splitter& operator=(const Splitter&) = delete;

    bool run(std::string_view text)
    {
        constexpr size_t chunkSize = 1 << 14;
        for (size_t at = 0; at < text.size() && m_isWanted; at += chunkSize) {
            const std::string_view chunk = text.substr(at, chunkSize);
            if (csv_parse(&m_parser, chunk.data(), chunk.size(), onCell, onRowEnd, this) != chunk.size())
                throw std::bad_alloc();
        }
        csv_set_opts(&m_parser, CSV_STRICT | CSV_STRICT_FINI);
        return !m_isWanted || csv_fini(&m_parser, onCell, onRowEnd, this) == 0;
    }

private:
    /// A line such as "# x y", which NumPy and many instruments write above their numbers.
    bool isComment(Cells cells) const
    {
        if (cells.empty() || !cells[0].starts_with('#'))
            return false;
        return m_joinsDelimiters ? cells[0] == "#"
                                 : cells[0].starts_with("# ") && std::ranges::none_of(cells, isDataCell);
    }

    static void onCell(void* bytes, size_t size, void* context)
    {
        auto& self = *static_cast<Splitter*>(context);
        if (size == 0 && self.m_joinsDelimiters)
            return;
        if (self.m_count == self.m_cells.size())
            self.m_cells.emplace_back();
        self.m_cells[self.m_count++].assign(static_cast<const char*>(bytes), size);
    }

    static void onRowEnd(int ending, void* context)
    {
        auto& self = *static_cast<Splitter*>(context);
        const bool endsWindowsLine =
            std::exchange(self.m_lastEnding, ending) == '\r' && ending == '\n' && self.m_count == 0;
        const Cells cells = Cells(self.m_cells).first(std::exchange(self.m_count, 0));
        if (self.m_isWanted && !endsWindowsLine)
            self.m_isWanted = self.m_visit(++self.m_row, self.isComment(cells) ? Cells() : cells);
    }

    const std::function<bool(int64_t, Cells)>& m_visit;
    bool m_joinsDelimiters;
    csv_parser m_parser{};
    std::vector<std::string> m_cells; ///< Reused from row to row.
    size_t m_count = 0;
    int64_t m_row = 0;
    int m_lastEnding = 0;
    bool m_isWanted = true;
};

} // namespace

bool forEachRow(std::string_view text, char delimiter, const std::function<bool(int64_t, Cells)>& visit)
{
    return Splitter(delimiter, visit).run(text);
}

} // namespace gs
