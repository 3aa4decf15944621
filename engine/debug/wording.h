#pragma once

#include "engine/tensor/strings.h"
#include "engine/tensor/tensor.h"

namespace gs {

/// printable(), but line ends and tabs stay.
std::string printableLines(std::string_view text);

/// Takes the first word off `text`. A word in double quotes may hold spaces, and \" or \\ for those characters.
std::string takeWord(std::string_view& text);

/// "Did you mean NAME? " for the one of `names` that a slip of the fingers may have made `word` of, else nothing.
std::string suggestion(std::string_view word, const std::vector<std::string>& names);

/// A whole number from 0 up. `what` names it in the error.
int64_t parseCount(std::string_view text, std::string_view what);

} // namespace gs
