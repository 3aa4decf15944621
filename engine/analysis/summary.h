#pragma once

#include "engine/graph/graph.h"

#include <map>

namespace gs {

class StaticShapes;
struct ModelFile;

/// What a top-level node is for. A function's nodes share their caller's purpose.
enum class Purpose : uint8_t { Model, Gradient, Optimizer, Initializer, Summary, Saver };

/// A tensor that a user would feed or fetch.
struct Endpoint {
    TensorRef tensor;
    std::string key; ///< Its name in the default signature, if any.
    bool isMain = false; ///< Part of the best guess. The others serve savers, optimizers or summaries.
    bool hasDefault = false; ///< An input that runs without being fed.
};

struct Summary {
    std::vector<Endpoint> inputs; ///< Best guess first. Includes the outputs of queues and iterators.
    std::vector<Endpoint> outputs; ///< Best guess first.
    std::vector<NodeRef> initializers; ///< Ops such as "init" that a graph without a checkpoint must run first.
    std::vector<NodeRef> trainingOps; ///< Ops that take one training step.
    std::vector<Purpose> purposes; ///< For each top-level node.
    std::vector<NodeRef> weights; ///< The variables and constants that count as parameters.
    int64_t parameters = 0;
    std::map<std::string, int> opCounts; ///< A function's nodes count once for each call.
    std::map<std::string, std::vector<NodeRef>> unsupported; ///< By op type.
    std::vector<NodeRef> flawed; ///< Nodes with a missing input or function, or in an illegal cycle.
    std::vector<NodeRef> randomOps; ///< Those that feed a main output.
};

Summary summarise(const ModelFile& file, const StaticShapes& shapes);

} // namespace gs
