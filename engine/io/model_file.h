#pragma once

#include "engine/graph/graph.h"

#include <filesystem>
#include <map>

namespace gs {

/// Which part of a file to open. An empty field takes the usual choice.
struct OpenOptions {
    std::string tags; ///< Separated by commas.
    std::string logRun;
    std::string checkpoint; ///< A prefix.

    bool operator==(const OpenOptions&) const = default;
};

/// A SavedModel signature: keys to tensor names.
struct ModelSignature {
    std::map<std::string, std::string> inputs;
    std::map<std::string, std::string> outputs;
};

/// An op that brings a model to its opened state: the restore op, then the init op.
struct SetupStep {
    std::string target; ///< A node's or a tensor's name.
    std::map<std::string, Tensor> feeds; ///< File names, by tensor name.
};

/// What a model's files say. Nothing has been run.
struct ModelFile {
    std::filesystem::path path; ///< The file that holds the graph, absolute.
    std::string format; ///< For people: "GraphDef (binary)", "SavedModel".
    GraphPtr graph;
    std::map<std::string, ModelSignature> signatures;
    std::string defaultSignature; ///< The serving signature, else the first; empty if there is none.
    std::vector<SetupStep> setup;
    std::vector<std::string> trainableVariables; ///< Node names, where the file says which they are.
    std::vector<std::filesystem::path> readable; ///< The folders and files that its ops may read.
    std::vector<std::string> warnings; ///< Trouble that still lets the graph be seen, with remedies.

    OpenOptions chosen; ///< What was opened, among:
    std::vector<std::string> tagSets;
    std::vector<std::string> logRuns;
    std::vector<std::string> checkpoints;
};

/// Opens a model from its folder or any of its files, telling the kind by content.
/// Throws an Error that names the file, what it is and what to do.
ModelFile openModelFile(const std::filesystem::path& path, const OpenOptions& options = {});

/// A text GraphDef held in memory, such as a bundled example.
ModelFile modelFromText(std::string_view text, const std::string& name);

} // namespace gs
