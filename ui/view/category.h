#pragma once

#include "ui/theme/theme.h"

#include <string_view>

namespace gs::picture {

/// Every op type has one; those that TensorFlow does not define are Other.
Category categoryOf(std::string_view op);
QString categoryName(Category category);

} // namespace gs::picture
