#pragma once

#include "engine/analysis/model.h"

namespace gs::picture {

/// Numbers every node of a model, those of called functions too, so that the view can keep plain arrays.
class NodeIndex {
public:
    explicit NodeIndex(ModelPtr model);

    const Model& model() const { return *m_model; }
    int size() const { return static_cast<int>(m_nodes.size()); }
    NodeRef operator[](int id) const { return m_nodes[id]; }
    /// -1 for a null node, or one of another model.
    int idOf(NodeRef node) const;
    /// The node with exactly this path, or -1.
    int find(std::string_view path) const;
    Purpose purpose(int id) const { return m_purposes[id]; }
    size_t opHash(int id) const { return m_opHashes[id]; }
    /// Callers come before their functions.
    const std::vector<const Site*>& sites() const { return m_sites; }

private:
    ModelPtr m_model;
    std::vector<NodeRef> m_nodes;
    std::vector<Purpose> m_purposes;
    std::vector<size_t> m_opHashes;
    std::vector<const Site*> m_sites;
    std::unordered_map<const Site*, int> m_firstIds;
};

using NodeIndexPtr = std::shared_ptr<const NodeIndex>;

} // namespace gs::picture
