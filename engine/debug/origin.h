#pragma once

#include "engine/debug/history.h"
#include "engine/debug/timeline.h"

namespace gs {

/// Replays the timeline up to now, following every NaN and infinity from where it is made, and gives the chain
/// behind a slot's value, earliest first. `position` is the step that made the value, or -1 for a feed.
std::vector<OriginLink> traceOrigin(Timeline& timeline, int slot, int position);

} // namespace gs
