#pragma once

#include "engine/analysis/summary.h"

#include <set>

namespace gs {

/// In a training graph the prediction is seldom an end, since the loss follows it. It is found where the last
/// layer's result meets an input that no weight has touched: the labels.
std::set<int> findPredictions(const Body& body, const std::vector<Purpose>& purposes);

} // namespace gs
