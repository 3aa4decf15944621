#pragma once

#include "engine/tensor/tensor.h"

namespace gs {

/// One element, by flat index. Numbers get the shortest digits that round-trip; strings are quoted and escaped.
std::string elementText(const Tensor& tensor, int64_t index);

/// A nested list on one line. With more than `limit` elements, each long axis shows only its ends.
std::string tensorText(const Tensor& tensor, int64_t limit = 100);
/// The same for reading only: a long string, such as a picture's bytes, shows its start and its length.
std::string tensorPreview(const Tensor& tensor, int64_t limit = 100);

/// "[1,2]": the position of a flat index.
std::string indexText(const Shape& shape, int64_t index);

/// The text with control characters and bytes that are not UTF-8 escaped, so that it is safe on a terminal.
std::string printable(std::string_view text);

} // namespace gs
