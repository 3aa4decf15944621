#pragma once

#include "engine/tensor/tensor.h"

// Connectionist temporal classification, of one sequence. The last class is the blank.

namespace gs {

using LabelSequence = std::vector<int64_t>;

/// The log-probability of each class at each step.
struct Emissions {
    double at(int64_t step, int64_t label) const { return values[step * classes + label]; }
    int64_t steps() const { return std::ssize(values) / classes; }
    int64_t blank() const { return classes - 1; }

    std::vector<double> values;
    int64_t classes;
};

struct ScoredLabels {
    LabelSequence labels;
    double score;
};

/// The likeliest label sequences that a beam of that width finds, best first, with their log-probabilities.
std::vector<ScoredLabels> beamSearch(const Emissions& emissions, int64_t width);

/// The negative log-probability of the labels. `gradient` is with respect to the logits, laid out as the emissions.
double ctcLoss(const Emissions& emissions, const LabelSequence& labels, bool mergesRepeats,
               std::vector<double>& gradient);

} // namespace gs
