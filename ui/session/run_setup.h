#pragma once

#include "engine/run/request.h"

namespace gs {

/// What a run will feed and fetch, for showing and editing.
struct RunSetup {
    struct Input {
        TensorRef tensor;
        std::string key; ///< In the signature, if it has one.
        FeedTarget target;
        std::string text; ///< Empty where the graph's default or an .npz file gives the value.
        bool isFromArchive = false; ///< Or from a script.
        std::string problem; ///< Why the text gives no value.
    };
    struct Output {
        std::string name; ///< As RunOptions::fetches has it.
        NodeRef node;
        TensorRef tensor; ///< Null for an op that is run for its effects.
    };

    std::vector<Input> inputs;
    std::vector<Output> outputs;
    std::vector<std::string> dropped; ///< A message for each name that the model does not have.
};

/// Makes the options ready to run: spells out the default fetches, names feeds by their tensors, and makes up a value
/// for every input that is needed and has none. Reads the feeds, to check them. For a script's request, which has its
/// own feeds, nothing is made up.
RunSetup prepareRun(const Model& model, RunOptions& options, const Request* given = nullptr);

/// Sets a tensor's feed, or with an empty text removes it.
void setFeed(RunOptions& options, TensorRef tensor, const std::string& text);

} // namespace gs
