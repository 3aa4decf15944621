#pragma once

#include "engine/graph/node.h"
#include "engine/ops/environment.h"
#include "engine/ops/random/philox.h"

namespace gs {

/// The classes of a FixedUnigramCandidateSampler, picked by Walker's alias method.
class Unigrams {
public:
    /// Throws unless the node's attributes, or its vocabulary file, give a weight for each class.
    Unigrams(const Node& node, const Environment& environment);

    int64_t pick(RandomWords& words) const;
    double chanceOf(int64_t id) const { return m_weights[id] / m_total; }

private:
    void pairClasses();

    std::vector<float> m_weights;
    double m_total = 0;
    std::vector<double> m_kept; ///< The chance that a class is not swapped for its alias.
    std::vector<int64_t> m_aliases;
};

} // namespace gs
