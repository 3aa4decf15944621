#include "ui/script/script_lines.h"

namespace gs {

std::vector<NodeRef> nodesOfLine(const build::Snapshot& graph, int line)
{
    std::vector<NodeRef> nodes;
    graph.model->graph().forEachNode([&](NodeRef node) {
        if (line > 0 && node->role != Role::Argument && graph.lineOf(node) == line)
            nodes.push_back(node);
    });
    return nodes;
}

std::vector<NodeRef> resultsOfLine(const build::Snapshot& graph, int line)
{
    std::vector<NodeRef> nodes = nodesOfLine(graph, line);
    const std::unordered_set<NodeRef> made(nodes.begin(), nodes.end());
    const auto isInner = [&](NodeRef node) {
        const std::vector<Use>& uses = node.site->body.uses[node.index];
        const auto staysOnLine = [&](const Use& use) { return made.contains(node.site->node(use.node)); };
        const bool passesValuesIn = node->role == Role::Enter || node->role == Role::Switch;
        return passesValuesIn || made.contains(node.site->caller) || std::ranges::any_of(uses, staysOnLine);
    };
    std::erase_if(nodes, isInner);
    return nodes;
}

} // namespace gs
