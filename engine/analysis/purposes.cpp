#include "engine/analysis/purposes.h"

#include "engine/io/model_file.h"

namespace gs {
namespace {

bool holds(std::string_view text, std::string_view part)
{
    return text.find(part) != std::string_view::npos;
}

bool isSaverOp(const Node& node)
{
    return node.signature
        && (node.op.starts_with("Save") || node.op.starts_with("Restore") || node.op == "MergeV2Checkpoints");
}

bool isOptimizerOp(const Node& node)
{
    return node.signature && holds(node.op, "Apply") && !holds(node.op, "Accumulator");
}

bool isSummaryOp(const Node& node)
{
    return node.signature && holds(node.op, "Summary");
}

bool isInitializerOp(const Node& node)
{
    return node.op == "IsVariableInitialized" || node.op == "VarIsInitializedOp"
        || node.op.starts_with("InitializeTable") || node.op.starts_with("LookupTableImport")
        || node.op == "MakeIterator";
}

class Classifier {
public:
    Classifier(const Graph& graph, const ModelFile& file)
        : m_graph(graph)
        , m_body(graph.body())
        , m_purposes(m_body.nodes.size(), Purpose::Model)
        , m_followsData(m_body.nodes.size())
        , m_isServed(m_body.nodes.size())
    {
        if (const auto signature = file.signatures.find(file.defaultSignature); signature != file.signatures.end()) {
            for (const auto& [key, name] : signature->second.outputs) {
                if (const int index = m_body.find(name.substr(0, name.rfind(':'))); index >= 0)
                    m_isServed[index] = true;
            }
        }
    }

    std::vector<Purpose> classify()
    {
        for (const int index : m_body.order)
            m_purposes[index] = fromInputs(index);
        for (auto index = m_body.order.rbegin(); index != m_body.order.rend(); ++index) {
            if (m_purposes[*index] == Purpose::Model && !m_isServed[*index])
                m_purposes[*index] = fromConsumers(*index);
        }
        // A read that nobody uses goes with its variable.
        for (const int index : m_body.order) {
            if (isUnusedRead(index))
                m_purposes[index] = m_purposes[m_body.nodes[index].inputs.front().node];
        }
        return std::move(m_purposes);
    }

private:
    Purpose fromInputs(int index)
    {
        const NodeRef node = m_graph.root().node(index);
        Purpose inherited = Purpose::Model;
        bool followsModel = false;
        const auto inherit = [&](int source) {
            if (source < 0)
                return;
            inherited = std::max(inherited, m_purposes[source]);
            followsModel = followsModel || (m_followsData[source] && m_purposes[source] == Purpose::Model);
            m_followsData[index] = m_followsData[index] || m_followsData[source];
        };
        for (const Port port : node->inputs)
            inherit(port.node);
        std::ranges::for_each(node->controls, inherit);
        m_followsData[index] = m_followsData[index]
            || (isInputOp(*node) && !holds(node->name, "filename") && !node->name.starts_with("save"));

        if (m_isServed[index])
            return Purpose::Model;
        if (isOrCalls(node, isSaverOp))
            return Purpose::Saver;
        if (isOrCalls(node, isOptimizerOp))
            return Purpose::Optimizer;
        if (isSummaryOp(*node))
            return Purpose::Summary;
        if (isInGradientScope(node->name))
            return Purpose::Gradient;
        if (inherited != Purpose::Model && !(followsModel && inherited >= Purpose::Initializer))
            return inherited;
        const bool assigns = node->op == "Assign" || node->op == "AssignVariableOp";
        const bool initialises = assigns ? !m_followsData[index] && node->frame < 0 && hasNoDataUse(index)
                                         : isOrCalls(node, isInitializerOp) && !m_followsData[index];
        return initialises || (node->op == "NoOp" && node->name.starts_with("init")) ? Purpose::Initializer
                                                                                     : Purpose::Model;
    }

    /// What only machinery uses is machinery, but never the model's own computation, such as its loss.
    Purpose fromConsumers(int index) const
    {
        const Node& node = m_body.nodes[index];
        if (m_followsData[index] && !node.inputs.empty())
            return Purpose::Model;
        std::optional<Purpose> purpose;
        for (const Use& use : m_body.uses[index]) {
            const bool isDifferentiated = m_purposes[use.node] == Purpose::Gradient && !node.inputs.empty();
            if (!isUnusedRead(use.node))
                purpose = std::min(purpose.value_or(Purpose::Saver),
                                   isDifferentiated ? Purpose::Model : m_purposes[use.node]);
        }
        return purpose.value_or(Purpose::Model);
    }

    bool hasNoDataUse(int index) const
    {
        return std::ranges::all_of(m_body.uses[index],
                                   [&](const Use& use) { return m_body.nodes[use.node].op == "NoOp"; });
    }

    bool isUnusedRead(int index) const
    {
        const Node& node = m_body.nodes[index];
        return m_body.uses[index].empty() && !m_isServed[index]
            && (node.op == "Identity" || node.op == "ReadVariableOp") && node.problem.empty()
            && isVariableOp(m_body.nodes[node.inputs.front().node]);
    }

    const Graph& m_graph;
    const Body& m_body;
    std::vector<Purpose> m_purposes;
    std::vector<bool> m_followsData;
    std::vector<bool> m_isServed;
};

} // namespace

bool isVariableOp(const Node& node)
{
    return node.op == "VariableV2" || node.op == "Variable" || node.op == "VarHandleOp";
}

bool isRandomOp(const Node& node)
{
    return node.signature && node.signature->isStateful && node.hasAttr("seed2");
}

bool isInputOp(const Node& node)
{
    return node.op.starts_with("Placeholder") || (node.op == "_Arg" && node.role == Role::Plain)
        || node.op.starts_with("QueueDequeue") || node.op == "IteratorGetNext" || node.op == "IteratorGetNextSync";
}

bool isInGradientScope(std::string_view name)
{
    for (size_t at = name.find("gradient"); at != std::string_view::npos; at = name.find("gradient", at + 1)) {
        const size_t slash = name.find('/', at);
        const std::string_view scope = name.substr(at, slash - at);
        const std::string_view stem = scope.substr(0, scope.find_last_not_of("_0123456789") + 1);
        if ((at == 0 || name[at - 1] == '/') && slash != std::string_view::npos
            && (stem == "gradients" || stem == "gradient_tape"))
            return true;
    }
    return false;
}

bool isInvariant(const Body& body, int variable)
{
    Port port = body.results[variable];
    while (port.isValid() && body.nodes[port.node].op == "Identity" && body.nodes[port.node].problem.empty())
        port = body.nodes[port.node].inputs.front();
    return port == Port{variable, 0};
}

bool isOrCalls(NodeRef node, const std::function<bool(const Node&)>& isSuch)
{
    if (isSuch(*node))
        return true;
    for (const Site* callee : node.callees()) {
        for (int index = 0; index < std::ssize(callee->body.nodes); ++index) {
            if (isOrCalls(callee->node(index), isSuch))
                return true;
        }
    }
    return false;
}

std::vector<Purpose> findPurposes(const Graph& graph, const ModelFile& file)
{
    return Classifier(graph, file).classify();
}

} // namespace gs
