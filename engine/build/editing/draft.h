#pragma once

#include "engine/analysis/model.h"

#include <set>
#include <unordered_set>

namespace tensorflow {
class FunctionDef;
}

namespace gs::build {

using Renames = std::map<std::string, std::string>;

/// A graph that is being edited. It is a value whose copies share their nodes, so a step of undo costs little.
/// Nothing is interpreted on the way, so unknown ops, attributes and fields survive.
///
/// Nodes have the indices of model()'s top-level nodes. A change makes the next model() a new one.
class Draft {
public:
    Draft();
    explicit Draft(const ModelFile& file);

    /// Its signatures and setup leave out what refers to nodes that are gone.
    ModelPtr model() const;
    /// Frees the model, which can be made again.
    void forgetModel() { m_model.reset(); }
    /// Everything but the graph.
    ModelFile& file();

    int size() const { return static_cast<int>(m_nodes.size()); }
    const tensorflow::NodeDef& node(int index) const { return *m_nodes[index]; }
    /// A copy that takes the node's place. Change it before asking for model() or copying the draft.
    tensorflow::NodeDef& edit(int index);
    /// With "_1" and so on if the name is taken.
    tensorflow::NodeDef& add(const std::string& name, const std::string& op);
    std::string freeName(const std::string& name) const;
    /// Inputs from removed nodes become unconnected, and control edges and colocations with them go.
    void keepOnly(const std::vector<bool>& kept);
    /// Throws if a new name is invalid or taken.
    void rename(const Renames& renames);

    const tensorflow::FunctionDef* findFunction(const std::string& name) const;
    std::vector<std::string> functionNames() const;
    /// Replaces any of the same name.
    void setFunction(tensorflow::FunctionDef function);
    void dropUnusedFunctions();

private:
    std::shared_ptr<const tensorflow::GraphDef> assemble() const;

    std::vector<std::shared_ptr<const tensorflow::NodeDef>> m_nodes;
    std::map<std::string, std::shared_ptr<const tensorflow::FunctionDef>> m_functions;
    std::shared_ptr<const tensorflow::GraphDef> m_rest; ///< All that is neither a node nor a function.
    ModelFile m_file;
    mutable ModelPtr m_model;
    /// Made when first needed. Copies share it until one of them adds a node.
    mutable std::shared_ptr<std::unordered_set<std::string>> m_names;
};

/// The node in "node", "node:1" or "^node".
std::string_view nodeNamedIn(std::string_view input);
/// The same text, with its node renamed if `renames` has it.
std::string renamedIn(std::string_view input, const Renames& renames);

/// Sets a node's data inputs, and keeps its control inputs.
void setDataInputs(tensorflow::NodeDef& def, const std::vector<std::string>& inputs);
std::vector<std::string> dataInputsOf(const tensorflow::NodeDef& def);

/// Marks the top-level nodes that depend on `starts`, those included.
std::vector<bool> downstreamOf(const Body& body, std::vector<int> starts);

/// Throws unless the node is at the top level, where it can be edited.
int topLevelIndex(NodeRef node);

} // namespace gs::build
