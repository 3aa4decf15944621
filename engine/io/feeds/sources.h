#pragma once

#include "engine/io/feed.h"
#include "engine/io/feeds/feed_text.h"

namespace gs {

enum class FeedKind : uint8_t {
    // Typed.
    Literal,
    MadeUp,
    Uniform,
    Range,
    Example,
    Cells,
    // Files.
    Array,
    Archive,
    Records,
    Picture,
    Sound,
    ListFile,
    Table,
    Lines,
    Bytes,
};

/// A file is told by its content, the target's dtype and the `as` option. Throws if it cannot be read or fed.
FeedKind feedKindOf(const FeedText& feed, const FeedTarget& target, const std::filesystem::path& folder);
std::vector<std::string_view> optionsOf(FeedKind kind, const FeedTarget& target);

/// The text is cells as a spreadsheet copies them, not a literal.
bool looksLikeCells(std::string_view text);
std::string_view cellsOf(const FeedText& feed);

// Each of these gives a value that fitFeed() has yet to fit.

Tensor madeUpFeed(const FeedText& feed, const FeedTarget& target);
Tensor rangeFeed(const FeedText& feed, const FeedTarget& target);
/// `features` is "name=value, ...", with a semicolon between examples.
Tensor exampleFeed(std::string_view features, const FeedTarget& target);
Tensor tableFeed(std::string_view text, const FeedText& feed, const FeedTarget& target);
Tensor pictureFeed(std::string_view bytes, const FeedText& feed, const FeedTarget& target);
Tensor soundFeed(std::string_view bytes, const FeedText& feed, const FeedTarget& target);

/// A row, a column or a table in the shape that the target takes, where there is one plain way to do that: axes of size
/// 1 are added or dropped, and a row may be folded, as 784 numbers into [28,28]. Otherwise it is left as it is.
Tensor arranged(const Tensor& value, const Shape& target);

Shape withOnesForUnknown(Shape shape);

/// The rows that the `rows` option picks with a NumPy slice, or all of them.
Tensor chosenRows(const Tensor& value, const FeedText& feed);

} // namespace gs
