#pragma once

#include "engine/analysis/summary.h"

namespace gs {

/// The default signature's outputs, else the ends of the model's longest computations.
std::vector<Endpoint> findOutputs(const ModelFile& file, const std::vector<Purpose>& purposes);

/// `isUpstream` says which top-level nodes the main outputs need.
std::vector<Endpoint> findInputs(const ModelFile& file, const std::vector<Purpose>& purposes,
                                 const std::vector<bool>& isUpstream);

/// The model is a TensorFlow 2 export, whose default signature is one call among others.
bool isServedByCall(const Summary& summary);

/// The top-level nodes that the main outputs need, as far back as the inputs.
std::vector<bool> upstreamOf(const Body& body, const std::vector<Endpoint>& outputs);

} // namespace gs
