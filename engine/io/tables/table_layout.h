#pragma once

#include "engine/io/feeds/feed_text.h"
#include "engine/io/tables/cells.h"

namespace gs {

/// How a table is written, as its first rows show.
struct TableLayout {
    struct Column {
        std::string name; ///< Empty without a header.
        bool isNumeric = false;
    };

    char delimiter = ',';
    DecimalMark mark = DecimalMark::Point;
    int64_t firstRow = 1; ///< Of the data, counted from 1.
    std::vector<Column> columns;
    /// Before this lie empty columns, or the unnamed row numbers that pandas and R write.
    int firstColumn = 0;

    /// Its name, else its number from 1: what the `columns` option takes.
    std::string keyOf(int column) const;
    /// The columns that names, numbers or ranges such as "2-5" pick. With no keys, those from firstColumn on.
    std::vector<int> pick(const std::vector<std::string>& keys) const;
    /// For messages.
    std::string keyList(const std::vector<int>& picked) const;
};

/// Heeds the options `delimiter`, `decimal` and `header`. Throws, naming the option, where a table could be read in
/// two ways.
TableLayout tableLayoutOf(std::string_view text, const FeedText& feed);

} // namespace gs
