#include "engine/build/library.h"
#include "engine/io/models/messages.h"
#include "proto/graph.pb.h"

namespace gs::build {

int Snapshot::lineOf(NodeRef node) const
{
    const auto function = library.find(node.site->body.name);
    const std::vector<int>& known = function == library.end() ? lines : function->second->lines;
    return node.index < std::ssize(known) ? known[node.index] : 0;
}

SnapshotPtr Builder::snapshot(const Block& graph)
{
    if (const auto known = m_snapshots.find(&graph); known != m_snapshots.end())
        return known->second;
    ++m_generation;
    Snapshot snapshot;
    std::set<std::string> callees;
    const auto def = newMessage<tensorflow::GraphDef>();
    def->mutable_versions()->set_producer(producerVersion);
    for (const Operation* operation : graph.operations) {
        lend(*def, *operation->node.def);
        snapshot.lines.push_back(operation->line);
        if (!m_library.empty())
            collectCallees(*operation->node.def, callees);
    }
    snapshot.library = neededBy(std::move(callees), m_library);
    for (const auto& entry : snapshot.library)
        lend(*def, *entry.second->def);
    const std::shared_ptr<const tensorflow::GraphDef> shared(
        def.get(), [owners = std::tuple(m_arena, snapshot.library, def)](const void*) {});
    ModelFile file{.format = "Built graph", .graph = std::make_shared<const Graph>(shared)};
    if (&graph == &top())
        file.trainableVariables = m_trainableVariables;
    snapshot.model = std::make_shared<const Model>(std::move(file));
    return m_snapshots[&graph] = std::make_shared<const Snapshot>(std::move(snapshot));
}

} // namespace gs::build
