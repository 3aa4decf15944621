#include "engine/analysis/endpoints.h"
#include "ui/view/disjoint_sets.h"
#include "ui/view/scopes.h"

namespace gs::picture {
namespace {

/// A smaller model has room for everything.
constexpr int fewestCards = 24;

} // namespace

std::vector<bool> findUnconnected(const Flow& flow)
{
    const NodeIndex& index = flow.index();
    const Summary& summary = index.model().summary();
    const int count = static_cast<int>(index.model().graph().body().nodes.size());
    std::vector<bool> isUnconnected(count);
    if (isServedByCall(summary)) {
        const std::vector<bool> isUpstream = upstreamOf(index.model().graph().body(), summary.outputs);
        for (int id = 0; id < count; ++id)
            isUnconnected[id] = index.purpose(id) == Purpose::Model && !isUpstream[id];
        return isUnconnected;
    }

    // A call stands for its function's cards, and a card for the nodes that it hides.
    std::vector<int> tops(index.size());
    for (int id = 0; id < index.size(); ++id) {
        const NodeRef caller = index[id].site->caller;
        tops[id] = caller ? tops[index.idOf(caller)] : id;
    }
    const auto ownerOf = [&](int id) { return tops[id < count && flow.host(id) >= 0 ? flow.host(id) : id]; };

    DisjointSets parts(count);
    for (const Link& link : flow.links()) {
        if (index.purpose(link.from) == Purpose::Model && index.purpose(link.to) == Purpose::Model)
            parts.join(tops[link.from], tops[link.to]);
    }
    std::vector<bool> isMainPart(count);
    for (const std::vector<Endpoint>* endpoints : {&summary.inputs, &summary.outputs}) {
        for (const Endpoint& endpoint : *endpoints) {
            if (endpoint.isMain)
                isMainPart[parts.leaderOf(ownerOf(index.idOf(endpoint.tensor.node)))] = true;
        }
    }
    const auto isMain = [&](int id) { return isMainPart[parts.leaderOf(ownerOf(id))]; };
    if (std::ranges::count_if(flow.order(), isMain) >= fewestCards) {
        for (int id = 0; id < count; ++id)
            isUnconnected[id] = index.purpose(id) == Purpose::Model && !isMain(id);
    }
    return isUnconnected;
}

} // namespace gs::picture
