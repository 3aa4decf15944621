#pragma once

#include "engine/tensor/tensor.h"

#include <nlohmann/json.hpp>

namespace gs {

using Json = nlohmann::ordered_json;

/// Nested lists. NaN and the infinities are the strings "nan", "inf" and "-inf"; a complex number is [real, imaginary].
/// A tree of numbers would be slow and large, so this holds their text, which only jsonLine() can write.
Json tensorJson(const Tensor& tensor);
Json numberJson(double number);
/// null for an unknown rank or size.
Json shapeJson(const Shape& shape);
/// One line of ASCII. Bytes that are not UTF-8 are replaced.
std::string jsonLine(const Json& json);

} // namespace gs
