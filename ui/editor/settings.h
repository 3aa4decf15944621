#pragma once

#include "engine/build/editing/draft.h"
#include "engine/debug/project.h"

namespace gs {

/// Carries feeds, fetches, breakpoints and watches over an edit. `feeds` remembers those of tensors that have gone.
void carrySettings(Project& project, const Model& before, const Model& after, const build::Renames& renames,
                   std::map<std::string, std::string>& feeds);

} // namespace gs
