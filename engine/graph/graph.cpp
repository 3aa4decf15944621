#include "engine/graph/graph.h"

#include "engine/graph/importer.h"

namespace gs {
namespace {

using NamedFunctions = std::vector<std::pair<std::string, FunctionName>>;

NamedFunctions functionsOf(const Node& node)
{
    switch (node.role) {
    case Role::While:
        return {{"cond", node.attr<FunctionName>("cond")}, {"body", node.attr<FunctionName>("body")}};
    case Role::If:
        return {{"then", node.attr<FunctionName>("then_branch")}, {"else", node.attr<FunctionName>("else_branch")}};
    case Role::Case: {
        NamedFunctions branches;
        for (FunctionName& branch : node.attr<std::vector<FunctionName>>("branches"))
            branches.emplace_back(std::to_string(branches.size()), std::move(branch));
        require(!branches.empty(), "it has no branches");
        return branches;
    }
    default:
        const bool byAttr = roleOf(node.op) == Role::Call;
        return {{"call", byAttr ? node.attr<FunctionName>("f") : FunctionName{std::string(node.op)}}};
    }
}

/// Measures what a call would unfold to, without unfolding it: ten functions that each call the next ten times
/// fit in a few kilobytes.
class Unfolding {
public:
    Unfolding(Importer& importer, size_t& nodeCount)
        : m_importer(importer)
        , m_nodeCount(nodeCount)
    {
    }

    void add(const Body& body, int depth)
    {
        Function& function = functionOf(body);
        m_nodeCount += function.isOpen ? 1 : function.size;
        require(m_nodeCount <= Graph::maxNodes, "its calls take the graph past the limit of {} nodes", Graph::maxNodes);
        if (function.isOpen || depth >= Graph::maxCallDepth)
            return;
        function.isOpen = true;
        for (const Body* callee : calleesOf(body, function))
            add(*callee, depth + 1);
        function.isOpen = false;
    }

private:
    struct Function {
        size_t size = 1;
        std::optional<std::vector<const Body*>> callees;
        bool isOpen = false;
    };

    Function& functionOf(const Body& body)
    {
        constexpr size_t wiresPerNode = 8;
        const auto [entry, isNew] = m_functions.try_emplace(&body);
        for (const Node& node : isNew ? std::span(body.nodes) : std::span<const Node>{})
            entry->second.size += 1 + (node.inputs.size() + node.controls.size() + node.outputCount()) / wiresPerNode;
        return entry->second;
    }

    const std::vector<const Body*>& calleesOf(const Body& body, Function& function)
    {
        if (function.callees)
            return *function.callees;
        std::vector<const Body*>& callees = function.callees.emplace();
        for (const Node& node : body.nodes) {
            try {
                for (const auto& named : node.hasCallees() ? functionsOf(node) : NamedFunctions{})
                    callees.push_back(m_importer.function(named.second, node));
            } catch (const Error&) {
                // This call will not unfold, and tells why when it is asked.
            }
        }
        std::erase(callees, nullptr);
        return callees;
    }

    Importer& m_importer;
    size_t& m_nodeCount;
    std::unordered_map<const Body*, Function> m_functions;
};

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
            if (caller.site->depth == 0)
                Unfolding(*m_importer, m_nodeCount).add(*body, 1);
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
