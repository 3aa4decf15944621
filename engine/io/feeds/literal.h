#pragma once

#include "engine/tensor/tensor.h"

namespace gs {

/// A number, a quoted string or a nested list, as Python, JSON or NumPy print them. The result has the widest dtype of
/// its kind: bool, int64 (uint64 where needed), float64, complex128 or string. Throws on anything else.
Tensor parseLiteral(std::string_view text);

/// A real number and nothing else, such as "+1.5e3", "nan" or "-inf".
std::optional<double> parseReal(std::string_view text);
/// "true" or "false" in any letter case.
std::optional<bool> parseBool(std::string_view text);

std::string_view trimmed(std::string_view text);
std::string lowerCase(std::string_view text);
/// The parts between separators. An empty text has none.
std::vector<std::string_view> split(std::string_view text, std::string_view separator);

} // namespace gs
