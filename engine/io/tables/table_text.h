#pragma once

#include "engine/tensor/tensor.h"

namespace gs {

/// CSV or TSV with a line for each row of the last axis; a vector is one column. Numbers round-trip, and a string that
/// a spreadsheet would run as a formula gets an apostrophe in front.
std::string tableText(const Tensor& tensor, char delimiter);

} // namespace gs
