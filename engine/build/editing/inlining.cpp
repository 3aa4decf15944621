#include "engine/build/defs.h"
#include "engine/build/editing/surgery.h"
#include "proto/graph.pb.h"

namespace gs::build {
namespace {

using tensorflow::NodeDef;

class Inliner {
public:
    Inliner(Draft& draft, NodeRef caller)
        : m_draft(draft)
        , m_caller(caller)
        , m_body(caller.callees().front()->body)
        , m_inputs(dataInputsOf(*caller->def))
    {
        const bool fits = m_body.argumentCount == caller->inputCount()
            && std::ssize(m_body.results) == caller->outputCount()
            && std::ranges::all_of(m_body.results, &Port::isValid);
        if (!fits)
            throw Error(fmt::format("its function {} does not fit it", m_body.name), "", caller.path());
    }

    void run(bool mayBeDead)
    {
        for (const Node& node : m_body.nodes)
            m_copies.push_back(&m_draft.add(fmt::format("{}/{}", m_caller->name, node.name), "Identity"));
        const std::vector<std::string> waits = waitsOfSources(mayBeDead);
        for (int index = 0; index < std::ssize(m_copies); ++index) {
            const Node& node = m_body.nodes[index];
            index < m_body.argumentCount ? fillArgument(index) : fillNode(*m_copies[index], node);
            for (const std::string& wait :
                 node.inputs.empty() && node.controls.empty() ? waits : std::vector<std::string>{})
                m_copies[index]->add_input(wait);
        }
        replaceCaller(waits);
    }

private:
    /// What the function's first nodes wait for, so as to run only when the call would have.
    std::vector<std::string> waitsOfSources(bool mayBeDead)
    {
        std::vector<std::string> waits;
        for (const int control : m_caller->controls)
            waits.push_back(fmt::format("^{}", m_caller.site->body.nodes[control].name));
        if (!mayBeDead || m_inputs.empty())
            return waits;
        NodeDef& gate = m_draft.add(fmt::format("{}/inputs", m_caller->name), "IdentityN");
        std::vector<DType> dtypes;
        for (const Node& argument : std::span(m_body.nodes).first(m_body.argumentCount))
            dtypes.push_back(argument.outputTypes.front());
        setAttr(gate, "T", dtypes);
        setDataInputs(gate, m_inputs);
        waits.push_back('^' + gate.name());
        return waits;
    }

    std::string textOf(Port port) const { return inputText(m_copies[port.node]->name(), port.output); }

    void fillArgument(int index)
    {
        setAttr(*m_copies[index], "T", m_body.nodes[index].outputTypes.front());
        m_copies[index]->add_input(m_inputs[index]);
    }

    void fillNode(NodeDef& copy, const Node& node) const
    {
        if (!node.problem.empty())
            throw Error(node.problem, "The graph is flawed: export it again.", copy.name());
        const std::string name = copy.name();
        copy = *node.def;
        copy.set_name(name);
        copy.clear_input();
        for (const Port input : node.inputs)
            copy.add_input(textOf(input));
        for (const int control : node.controls)
            copy.add_input('^' + m_copies[control]->name());
        relocate(copy, node, m_body, fmt::format("{}/", m_caller->name),
                 [&](int index) { return m_copies[index]->name(); });
    }

    void replaceCaller(const std::vector<std::string>& waits)
    {
        NodeDef& def = m_draft.edit(m_caller.index);
        def.clear_input();
        def.clear_attr();
        def.set_op(m_body.results.empty() ? "NoOp" : "IdentityN");
        if (!m_body.results.empty())
            setAttr(def, "T", m_caller->outputTypes);
        for (const Port result : m_body.results)
            def.add_input(textOf(result));
        // A function that is called by its own name runs every stateful node.
        const bool runsAll = !m_caller->op.ends_with("PartitionedCall");
        for (int index = m_body.argumentCount; index < std::ssize(m_copies); ++index) {
            if (std::ranges::binary_search(m_body.controlResults, index)
                || (runsAll && m_body.nodes[index].isStateful()))
                def.add_input('^' + m_copies[index]->name());
        }
        for (const std::string& wait : waits)
            def.add_input(wait);
    }

    Draft& m_draft;
    NodeRef m_caller;
    const Body& m_body;
    std::vector<std::string> m_inputs;
    std::vector<NodeDef*> m_copies;
};

/// A function that is missing cannot be inlined, and one that calls itself would be for ever.
void checkCallees(NodeRef caller)
{
    for (std::vector<NodeRef> pending{caller}; !pending.empty();) {
        const NodeRef node = pending.back();
        pending.pop_back();
        if (node.callees().empty())
            throw Error(node.calleeProblem(), "", node.path());
        const Site& callee = *node.callees().front();
        for (int index = 0; index < std::ssize(callee.body.nodes); ++index) {
            if (callee.node(index)->role == Role::Call)
                pending.push_back(callee.node(index));
        }
    }
}

} // namespace

bool inlineCalls(Draft& draft)
{
    const ModelPtr model = draft.model();
    const Site& root = model->graph().root();
    const bool hasFrames = std::ranges::count(root.body.nodes, Role::Switch, &Node::role) > 0;
    bool hasInlined = false;
    for (int index = 0; index < std::ssize(root.body.nodes); ++index) {
        const NodeRef node = root.node(index);
        if (node->role != Role::Call)
            continue;
        checkCallees(node);
        Inliner(draft, node).run(hasFrames);
        hasInlined = true;
    }
    return hasInlined;
}

} // namespace gs::build
