#pragma once

#include "engine/analysis/model.h"
#include "engine/io/feed.h"

namespace gs {

/// A run as the user asks for it: on the command line, in the window or in a project.
struct RunOptions {
    std::vector<std::string> fetches; ///< Tensors, or ops without outputs. Empty means the model's outputs.
    std::vector<std::pair<std::string, std::string>> feeds; ///< A name, and a text for readFeed().
    std::vector<std::filesystem::path> feedFiles; ///< .npz files, keyed by name.
    std::filesystem::path folder; ///< Where the relative file names in feeds start.
    std::vector<std::string> inits; ///< Ops to run once, first, in order.
    std::string signature;
    uint64_t seed = 0;
    bool fetchAll = false; ///< Every tensor outside loops.
    bool allowWrite = false;

    bool operator==(const RunOptions&) const = default;
};

struct Fetch {
    std::string name; ///< As the user gave it.
    TensorRef tensor;
    bool isOptional = false; ///< Left out of the results if it is dead.
};

/// A run with its names resolved and its feeds read.
struct Request {
    std::map<TensorRef, Tensor> feeds;
    std::vector<Fetch> fetches;
    std::vector<NodeRef> targets; ///< Run for their effects.
};

Request resolveRequest(const Model& model, const RunOptions& options);

/// The tensor that a feed's name stands for: a signature's key, or a tensor's name.
TensorRef findFed(const Model& model, const RunOptions& options, const std::string& name);

/// What a value fed to this tensor must fit.
FeedTarget feedTargetOf(const Model& model, TensorRef tensor);

/// The tensor lies inside a loop, so it has a history and cannot be fed or fetched.
bool hasValuePerIteration(TensorRef tensor);

/// An op to run for its effects, by a node's or a tensor's name.
NodeRef findTarget(const Graph& graph, std::string_view name);

} // namespace gs
