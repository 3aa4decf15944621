#pragma once

#include "engine/analysis/model.h"
#include "engine/ops/resources.h"
#include "tests/engine/choices.h"

namespace gs {

/// A node of the corpus, with what it was given when it ran.
struct OpSample {
    ModelPtr model;
    const Node* node = nullptr;
    std::vector<Tensor> inputs;
    Resources resources;
};

/// One for each node that computes in a recorded case.
std::vector<OpSample> samplesOf(const std::string& folder);

/// Gives the op wrong ranks, sizes, indices, dtypes or attributes. It must refuse them with an Error, or give what its
/// shape rule promises. The answer is empty if it does, and else describes the fault and the inputs.
/// With GRAPHSTEP_VERBOSE set, the inputs are printed first, for when it crashes.
std::string faultWithWrongInputs(const OpSample& sample, Choices& choices);

} // namespace gs
