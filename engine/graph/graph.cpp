#include "engine/graph/graph.h"

#include "engine/graph/importer.h"

namespace gs {
namespace {

std::vector<std::pair<std::string, FunctionName>> functionsOf(const Node& node)
{
    switch (node.role) {
    case Role::While:
        return {{"cond", node.attr<FunctionName>("cond")}, {"body", node.attr<FunctionName>("body")}};
    case Role::If:
        return {{"then", node.attr<FunctionName>("then_branch")}, {"else", node.attr<FunctionName>("else_branch")}};
    case Role::Case: {
        std::vector<std::pair<std::string, FunctionName>> branches;
        for (FunctionName& branch : node.attr<std::vector<FunctionName>>("branches"))
            branches.emplace_back(std::to_string(branches.size()), std::move(branch));
        require(!branches.empty(), "it has no branches");
        return branches;
    }
    default:
        const bool byAttr = node.op == "PartitionedCall" || node.op == "StatefulPartitionedCall";
        return {{"call", byAttr ? node.attr<FunctionName>("f") : FunctionName{std::string(node.op)}}};
    }
}

void visitSite(const Site& site, const std::function<void(NodeRef)>& visit)
{
    for (int index = 0; index < std::ssize(site.body.nodes); ++index) {
        visit(site.node(index));
        for (const Site* callee : site.node(index).callees())
            visitSite(*callee, visit);
    }
}

} // namespace

Graph::Graph(std::shared_ptr<const tensorflow::GraphDef> def)
    : m_def(std::move(def))
    , m_importer(std::make_unique<Importer>(m_def))
    , m_body(m_importer->importTopLevel())
    , m_root{*this, m_body}
    , m_nodeCount(m_body.nodes.size())
{
}

Graph::~Graph() = default;

void Graph::forEachNode(const std::function<void(NodeRef)>& visit) const
{
    visitSite(m_root, visit);
}

const Graph::Callees& Graph::calleesOf(NodeRef caller) const
{
    const std::scoped_lock lock(m_mutex);
    const auto [entry, isNew] = m_callees.try_emplace(caller);
    Callees& callees = entry->second;
    if (!isNew)
        return callees;
    try {
        require(caller.site->depth < maxCallDepth, "its calls nest deeper than the limit of {}", maxCallDepth);
        for (auto& [role, function] : functionsOf(*caller)) {
            const Body* body = m_importer->function(function, *caller);
            require(body != nullptr, "its function {} is not in the graph's library", function.name);
            for (const Site* site = caller.site; site; site = site->caller.site)
                require(&site->body != body, "its function {} calls itself", function.name);
            m_nodeCount += body->nodes.size() + 1;
            require(m_nodeCount <= maxNodes, "its calls take the graph past the limit of {} nodes", maxNodes);
            callees.owned.push_back(std::make_unique<Site>(*this, *body, caller, role, caller.site->depth + 1));
            callees.sites.push_back(callees.owned.back().get());
        }
    } catch (const Error& error) {
        callees = {.problem = error.cause};
    }
    return callees;
}

std::span<const Site* const> NodeRef::callees() const
{
    return (*this)->hasCallees() ? site->graph.calleesOf(*this).sites : std::span<const Site* const>{};
}

std::string NodeRef::calleeProblem() const
{
    return (*this)->hasCallees() ? site->graph.calleesOf(*this).problem : "";
}

bool NodeRef::isInLoop() const
{
    for (NodeRef node = *this; node; node = node.site->caller) {
        if (node->frame >= 0 || (node.site->caller && node.site->caller->role == Role::While))
            return true;
    }
    return false;
}

TensorRef Site::argumentSource(int argument) const
{
    const int input = argument + (caller->role == Role::If || caller->role == Role::Case ? 1 : 0);
    return input < caller->inputCount() ? caller.site->tensor(caller->inputs[input]) : TensorRef{};
}

} // namespace gs
