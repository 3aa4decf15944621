#pragma once

#include "engine/tensor/shape.h"
#include "ui/base/words.h"

#include <QString>

namespace gs::picture {

/// A name from a graph, with control characters and bytes that are not UTF-8 escaped.
QString displayText(std::string_view text);

/// "?×28×28", "scalar", or nothing for an unknown rank.
QString shapeLabel(const Shape& shape);
/// The same, but "[5]" for a vector, whose bare size would pass for a value.
QString edgeLabel(const Shape& shape);

/// "950", "25.6 M".
QString amountLabel(double amount);

/// What follows the last slash that has text after it.
std::string_view lastSegment(std::string_view name);

} // namespace gs::picture
