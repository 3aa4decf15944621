#include "engine/build/importing.h"

#include "engine/build/imported_flows.h"
#include "engine/graph/names.h"
#include "proto/graph.pb.h"

namespace gs::build {
namespace {

using tensorflow::NodeDef;

/// Copies the nodes of a graph or function into the current block and name scope.
class Copier {
public:
    Copier(Builder& builder, const Site& site, const StaticShapes& shapes)
        : m_builder(builder)
        , m_site(site)
        , m_shapes(shapes)
    {
        for (const Node& node : site.body.nodes)
            m_names.push_back(builder.uniqueName(node.name));
    }

    std::vector<Operation*> copy(const std::map<Port, Value>& replaced)
    {
        const Body& body = m_site.body;
        std::vector<int> order = body.order;
        // A function's stateful nodes keep the order that they are added in, so that must suit their inputs.
        if (m_builder.graph().kind == Block::Top)
            std::ranges::sort(order);
        std::vector<Operation*> copies(body.nodes.size());
        for (const int index : order)
            copies[index] = &copyNode(m_site.node(index));
        for (const int index : order) {
            Operation& copy = *copies[index];
            for (const Port input : body.nodes[index].inputs)
                copy.inputs.push_back(replaced.contains(input) ? replaced.at(input)
                                                               : copies[input.node]->output(input.output));
            for (const int control : body.nodes[index].controls)
                copy.controls.push_back(copies[control]);
            if (copy.inputs.empty() && copy.block->pivot)
                copy.controls.push_back(copy.block->pivot);
            m_builder.rewire(copy);
        }
        return copies;
    }

private:
    Operation& copyNode(NodeRef node)
    {
        if (!node->problem.empty())
            throw Error(node->problem, "The graph is flawed: export it again.", node.path());
        std::vector<Fact> facts;
        for (int output = 0; output < node->outputCount(); ++output)
            facts.push_back(m_shapes.fact({node, output}));
        NodeDef& def = m_builder.newDef();
        if (node->role == Role::Argument) {
            def.set_op("Placeholder");
            setAttr(def, "dtype", facts[0].dtype);
            setAttr(def, "shape", facts[0].shape);
        } else {
            copyModernised(*node, def);
        }
        def.set_name(m_names[node.index]);
        relocate(def, *node, m_site.body, m_builder.context().nameScope, [&](int index) { return m_names[index]; });
        return m_builder.place(*m_builder.context().block, def, {}, {}, std::move(facts));
    }

    Builder& m_builder;
    const Site& m_site;
    const StaticShapes& m_shapes;
    std::vector<std::string> m_names;
};

void importLibrary(Builder& builder, const tensorflow::GraphDef& def)
{
    for (const tensorflow::FunctionDef& function : def.library().function()) {
        auto& entry = builder.library()[function.signature().name()];
        checkSameFunction(entry ? entry->def.get() : nullptr, function);
        if (!entry)
            entry = std::make_shared<LibraryFunction>(std::make_shared<tensorflow::FunctionDef>(function));
    }
}

/// The caller alone, on inputs like its own, so that its functions can be read and their shapes inferred.
std::shared_ptr<tensorflow::GraphDef> isolate(const Operation& caller)
{
    auto def = std::make_shared<tensorflow::GraphDef>();
    def->mutable_versions()->set_producer(producerVersion);
    NodeDef& copy = *def->add_node() = *caller.node.def;
    copy.clear_input();
    for (const Value input : caller.inputs) {
        const bool isVariable = input.dtype() == DType::Resource && input.fact().contents.size() == 1;
        const Fact& fact = isVariable ? input.fact().contents.front() : input.fact();
        NodeDef& source = *def->add_node();
        source.set_name(fmt::format("{}/{}", copy.name(), copy.input_size()));
        source.set_op(isVariable ? "VarHandleOp" : "Placeholder");
        setAttr(source, "dtype", fact.dtype);
        setAttr(source, "shape", fact.shape);
        copy.add_input(source.name());
    }
    std::set<std::string> callees;
    collectCallees(copy, callees);
    for (const auto& entry : neededBy(callees, caller.block->builder.library()))
        *def->mutable_library()->add_function() = *entry.second->def;
    return def;
}

void fillArm(Arm& arm, const Site& site, const StaticShapes& shapes)
{
    Builder& builder = arm.block->builder;
    const Inside inside(*arm.block, "");
    const std::vector<Operation*> copies = Copier(builder, site, shapes).copy({});
    const std::vector<int>& lines = builder.library().at(site.body.name)->lines;
    for (size_t index = 0; index < lines.size(); ++index)
        copies[index]->line = lines[index];
    for (int argument = 0; argument < site.body.argumentCount; ++argument)
        arm.arguments.push_back(copies[argument]->output());
    for (const Port result : site.body.results) {
        require(result.isValid(), "the function {} returns a tensor that does not exist", site.body.name);
        arm.results.push_back(copies[result.node]->output(result.output));
    }
    for (const int effect : site.body.controlResults)
        arm.effects.push_back(copies[effect]);
}

} // namespace

std::map<std::string, Operation*> importGraph(Builder& builder, const Graph& graph, std::string_view prefix,
                                              const std::map<std::string, Value>& inputs)
{
    const SavedContext saved(builder);
    if (!prefix.empty())
        builder.openNameScope(prefix);
    std::map<Port, Value> replaced;
    for (const auto& [name, value] : inputs) {
        const TensorRef tensor = findTensor(graph, name);
        require(tensor.node.site == &graph.root(), "{} is inside a function, and cannot be replaced", tensor.path());
        if (tensor.dtype() != value.dtype())
            throw TypeMismatch(fmt::format("{} is {}, but its replacement is {}", name, tensor.dtype(), value.dtype()));
        replaced[{tensor.node.index, tensor.output}] = builder.capture(value);
    }
    importLibrary(builder, graph.def());
    const StaticShapes shapes(graph);
    const std::vector<Operation*> copies = Copier(builder, graph.root(), shapes).copy(replaced);
    recoverFlows(builder, graph.body(), copies);
    std::map<std::string, Operation*> byOldName;
    for (size_t index = 0; index < copies.size(); ++index)
        byOldName.emplace(graph.body().nodes[index].name, copies[index]);
    return byOldName;
}

Flow& flowOf(Operation& caller)
{
    if (caller.flow)
        return *caller.flow;
    const Graph graph(isolate(caller));
    const StaticShapes shapes(graph);
    const NodeRef node = graph.root().node(0);
    require(!node.callees().empty(), "{}", node.calleeProblem());

    Builder& builder = caller.block->builder;
    const Inside inside(*caller.block, fmt::format("{}/", caller.node.name));
    Flow& flow =
        builder.keep(makeFunctionalFlow(builder, node->role, static_cast<int>(node.callees().size()), &caller));
    const bool hasSelector = node->role == Role::If || node->role == Role::Case;
    flow.selector = hasSelector ? caller.inputs.front() : Value{};
    flow.inputs.assign(caller.inputs.begin() + hasSelector, caller.inputs.end());
    flow.outputs = caller.outputs();
    for (size_t arm = 0; arm < flow.arms.size(); ++arm) {
        fillArm(flow.arms[arm], *node.callees()[arm], shapes);
        const size_t results = flow.isLoop() && arm == Flow::conditionArm ? 1 : flow.outputs.size();
        require(flow.arms[arm].arguments.size() == flow.inputs.size() && flow.arms[arm].results.size() == results,
                "the function {} does not fit its caller", node.callees()[arm]->body.name);
    }
    return *(caller.flow = &flow);
}

} // namespace gs::build
