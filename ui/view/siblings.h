#pragma once

#include "ui/view/scopes.h"

namespace gs::picture {

/// Cards that will be drawn as one box.
struct Unit {
    Kind kind = Kind::Card;
    int scope = 0; ///< The one that its cards are sorted into children by.
    std::vector<int> cards; ///< In the flow's order.
    std::string title;
    int members = 0; ///< The boxes that a Block, Series or Section folds.
    int part = 0; ///< From 1, for a scope that had to be split.
    int partCount = 0;
};

/// A drawn link between two units, from the earlier to the later one.
struct Tie {
    int from; ///< -1 for a link from outside.
    int to;
    int link;
};

/// The children of one box, in an order in which every tie runs forward.
struct Siblings {
    std::vector<Unit> units;
    std::vector<Tie> ties;

    /// For each unit, the ties on the longest path to it.
    std::vector<int> levels() const;
    /// Joins each unit to `target[unit]` among `merged`, whose cards it fills in, and sorts those.
    /// Changes nothing and returns false if that would make a cycle.
    bool merge(std::vector<Unit> merged, const std::vector<int>& target, const Flow& flow);
};

/// Sorts a box's cards into its children. A scope that is left and entered again is split into parts,
/// so that a picture never has a cycle that the graph lacks.
class SiblingFinder {
public:
    /// Links that are `isUnrelated` put no order on their ends.
    SiblingFinder(const Flow& flow, const Scopes& scopes, const std::vector<bool>& isUnrelated);

    Siblings find(const Unit& parent);

private:
    const Flow& m_flow;
    const Scopes& m_scopes;
    const std::vector<bool>& m_isUnrelated;
    std::vector<int> m_localOf; ///< For each node, its position among the cards in hand, or -1.
};

} // namespace gs::picture
