#pragma once

#include <functional>
#include <span>
#include <string>

namespace gs {

using Cells = std::span<const std::string>;

/// Visits the rows of delimited text, while the visitor returns true. Rows are numbered from 1 as a spreadsheet shows
/// them, and an empty line or a comment has no cells.
/// A space as the delimiter stands for any run of blanks.
/// Gives false if the text ends inside a quoted cell.
bool forEachRow(std::string_view text, char delimiter, const std::function<bool(int64_t row, Cells)>& visit);

} // namespace gs
