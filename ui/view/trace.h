#pragma once

#include "ui/view/outline.h"

namespace gs::picture {

/// For each item, whether it is drawn once the boxes around it are open: what the trace reaches, and the asides
/// unless they are hidden.
std::vector<bool> shownItems(const Outline& outline, const ViewState& state);

} // namespace gs::picture
