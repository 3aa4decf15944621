#pragma once

#include "engine/debug/moment.h"
#include "ui/base/words.h"

namespace gs {

/// A model's or project's file name, or its folder's where every model's file is called the same.
QString modelTitle(const std::filesystem::path& file);

/// "3" or "3, 0".
QString iterationsText(std::span<const int64_t> iterations);
/// "float32 [?,28,28]".
QString typeText(DType dtype, const Shape& shape);
/// A tensor's name without the ":0" of a node's only output.
QString shortName(TensorRef tensor);
/// The same by its last two parts, where room is short.
QString tailName(TensorRef tensor);
/// A few elements on one line; one element without its brackets.
QString briefText(const Tensor& tensor, int64_t limit = 8);
/// The value, or why there is none.
QString briefText(const Observation& observation, int64_t limit = 8);

/// A console command on a name: `watch "my node:0"`.
QString commandOn(const QString& verb, std::string_view name);

} // namespace gs
