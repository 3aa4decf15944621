#pragma once

#include "engine/graph/body.h"

#include <functional>
#include <map>
#include <mutex>

namespace tensorflow {
class GraphDef;
}

namespace gs {

class Graph;
class Importer;
struct Site;

/// A node at one place in the graph: a function's node has one NodeRef for each caller.
struct NodeRef {
    const Site* site = nullptr;
    int index = -1;

    explicit operator bool() const { return site != nullptr; }
    const Node& operator*() const;
    const Node* operator->() const { return &**this; }
    auto operator<=>(const NodeRef&) const = default;

    /// The whole name, by its callers: "rnn/while/add". A caller carries its function's role, as in
    /// "while[cond]/Less", only where two nodes would otherwise share a path.
    std::string path() const;
    /// Its functions: a While's cond and body, an If's then and else, a Case's branches, or a call's one.
    /// Empty for other nodes, and where a function is missing or calls itself: see calleeProblem().
    std::span<const Site* const> callees() const;
    std::string calleeProblem() const;
    /// Inside a v1 frame or a While, here or in any caller.
    bool isInLoop() const;
};

struct TensorRef {
    NodeRef node;
    int output = 0;

    explicit operator bool() const { return bool(node); }
    auto operator<=>(const TensorRef&) const = default;

    DType dtype() const { return node->outputTypes[output]; }
    /// "rnn/while/add:0".
    std::string path() const;
};

/// The top-level graph, or a function as one node calls it.
struct Site {
    const Graph& graph;
    const Body& body;
    NodeRef caller; ///< Null at the top level.
    std::string role; ///< "cond", "body", "then", "else", a branch's number, or "call".
    int depth = 0;

    NodeRef node(int index) const { return {this, index}; }
    /// Null for a missing input.
    TensorRef tensor(Port port) const { return port.isValid() ? TensorRef{node(port.node), port.output} : TensorRef{}; }
    /// The caller's input that an argument takes, or starts from in a loop. Null if the caller lacks it.
    TensorRef argumentSource(int argument) const;
};

inline const Node& NodeRef::operator*() const
{
    return site->body.nodes[index];
}

/// A GraphDef with its functions. Immutable, and safe to share between threads. Every NodeRef is good while it lives.
class Graph {
public:
    static constexpr int maxCallDepth = 100;
    /// With each function counted once for every call.
    static constexpr size_t maxNodes = 5'000'000;

    explicit Graph(std::shared_ptr<const tensorflow::GraphDef> def);
    ~Graph();

    const Site& root() const { return m_root; }
    const Body& body() const { return m_body; }
    const tensorflow::GraphDef& def() const { return *m_def; }

    /// Visits the top-level nodes and, right after each caller, its functions' nodes.
    void forEachNode(const std::function<void(NodeRef)>& visit) const;

private:
    friend struct NodeRef;

    struct Callees {
        std::vector<std::unique_ptr<Site>> owned;
        std::vector<const Site*> sites;
        std::string problem;
    };

    const Callees& calleesOf(NodeRef caller) const;

    std::shared_ptr<const tensorflow::GraphDef> m_def;
    std::unique_ptr<Importer> m_importer;
    Body m_body;
    Site m_root;
    // Functions are imported when first asked for, since a SavedModel holds many that nothing calls.
    mutable std::mutex m_mutex;
    mutable std::map<NodeRef, Callees> m_callees;
    mutable size_t m_nodeCount = 0;
};

using GraphPtr = std::shared_ptr<const Graph>;

} // namespace gs

template <>
struct std::hash<gs::NodeRef> {
    size_t operator()(const gs::NodeRef& node) const
    {
        return std::hash<const gs::Site*>{}(node.site) * 31 + node.index;
    }
};
