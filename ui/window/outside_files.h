#pragma once

#include "ui/session/document.h"

class QWidget;

namespace gs {

/// Shows the files that a project names outside its folder, and returns at once. The answer is Read or Skip, or else
/// Ask if the user cancels.
void askAboutOutsideFiles(QWidget& window, const Document& document, std::function<void(OutsideFiles)> onAnswer);

} // namespace gs
