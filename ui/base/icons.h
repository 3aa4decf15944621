#pragma once

#include "ui/theme/theme.h"

#include <QIcon>

namespace gs {

/// One of a theme's colours, whichever theme is in use.
using Tint = QColor Theme::*;

/// The theme in use.
const Theme& currentTheme();

/// From resources/icons. It is tinted as it is drawn, so it follows the theme.
QIcon themedIcon(const QString& name, Tint tint = &Theme::text);

} // namespace gs
