#pragma once

#include "ui/view/siblings.h"

namespace gs::picture {

/// Graphviz takes too long over more boxes than this.
inline constexpr int maxSiblings = 200;

// Each of these puts some of a box's children together, and none makes a cycle.

/// Those whose names share a numbered beginning, as Keras layers do.
void foldBlocks(Siblings& siblings, const Unit& parent, const Flow& flow);
/// Five or more that differ only in a final number, do the same and lie side by side.
void foldSeries(Siblings& siblings, const Unit& parent, const Flow& flow);
/// Stretches of them, cut where few edges cross, if there are more than maxSiblings.
void foldSections(Siblings& siblings, const Unit& parent, const Flow& flow);

/// The links to and from children with far more neighbours than the rest, which would tangle the picture.
/// It leaves a link that is a box's only way in or out, so that the path from input to output stays whole.
std::vector<int> findHubLinks(const Siblings& siblings, const Flow& flow, bool isAside);

/// The links to leave out where there are too many to read, or to lay out in time.
std::vector<int> findCrowdedLinks(const Siblings& siblings, const Flow& flow);

} // namespace gs::picture
