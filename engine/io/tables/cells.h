#pragma once

#include <optional>
#include <string>

namespace gs {

/// Unknown where nothing in a table says whether 1,234 is a fraction or a thousand.
enum class DecimalMark : char { Point = '.', Comma = ',', Unknown = '?' };

/// A number as a spreadsheet may show it: "1.234,5", "1 234", "(2.5)", "$3", "50%", "TRUE". The result is as
/// parseNumber() reads it. Nothing if it is no number, or with an Unknown mark, if it could be either of two.
std::optional<std::string> plainNumber(std::string_view cell, DecimalMark mark);

/// A number with either mark, or a word such as "N/A" that stands where one is missing.
bool isDataCell(std::string_view cell);

} // namespace gs
