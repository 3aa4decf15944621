#include "ui/view/node_index.h"

namespace gs::picture {

NodeIndex::NodeIndex(ModelPtr model)
    : m_model(std::move(model))
    , m_purposes(m_model->summary().purposes)
    , m_sites{&m_model->graph().root()}
{
    for (size_t next = 0; next < m_sites.size(); ++next) {
        const Site* site = m_sites[next];
        m_firstIds[site] = size();
        for (int index = 0; index < std::ssize(site->body.nodes); ++index) {
            m_nodes.push_back(site->node(index));
            m_opHashes.push_back(std::hash<std::string_view>{}(m_nodes.back()->op));
            std::ranges::copy(m_nodes.back().callees(), std::back_inserter(m_sites));
        }
        if (site->caller)
            m_purposes.resize(m_nodes.size(), Purpose(purpose(idOf(site->caller))));
    }
}

int NodeIndex::idOf(NodeRef node) const
{
    if (node.site == m_sites.front())
        return node.index;
    const auto first = m_firstIds.find(node.site);
    return first == m_firstIds.end() ? -1 : first->second + node.index;
}

int NodeIndex::find(std::string_view path) const
{
    // A path ends in the node's own name, which may hold slashes too.
    for (size_t start = 0; start < path.size(); start = std::min(path.find('/', start), path.size()) + 1) {
        for (const Site* site : m_sites) {
            if (const int index = site->body.find(path.substr(start)); index >= 0 && site->node(index).path() == path)
                return idOf(site->node(index));
        }
    }
    return -1;
}

} // namespace gs::picture
