#pragma once

#include "engine/run/session.h"

namespace gs {

struct ComparisonOptions {
    double rtol = 1e-5;
    double atol = 1e-6;
    std::map<std::string, std::string> pairs; ///< Our node's path to theirs, where names alone would not pair them.
};

/// A tensor of ours that is not close to its partner.
struct Difference {
    TensorRef tensor;
    std::string name;
    std::string otherName;
    std::string detail; ///< "3 of 10 differ; at [2], 0.5 against 0.75", or the two shapes.
    double largestGap = 0;
    Tensor ours;
    Tensor theirs;
};

/// Something about a node other than a computed value.
struct Remark {
    NodeRef node; ///< Null for a node that only the other model has.
    std::string name;
    std::string detail;
};

struct Comparison {
    int compared = 0;
    std::vector<Difference> differences; ///< Computed tensors, in execution order.
    std::vector<Difference> weights; ///< Constants and variables.
    std::vector<Remark> changes; ///< Op types, attributes and wiring.
    std::vector<Remark> randomOps;
    std::vector<Remark> unpaired;

    bool differs() const { return !differences.empty() || !weights.empty(); }
};

/// Runs `model` and compares every tensor outside loops with another model's on the same feeds, or with an .npz file.
/// Tensors pair by name, ignoring import and call prefixes.
Comparison compareWith(const Model& model, const RunOptions& run, const std::filesystem::path& other,
                       const ComparisonOptions& options, const std::atomic<bool>* interrupt = nullptr);

} // namespace gs
