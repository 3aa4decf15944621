#include "engine/build/builder.h"

#include "engine/analysis/facts.h"
#include "engine/build/capturing.h"
#include "engine/build/defs.h"
#include "engine/build/flow.h"
#include "engine/build/typing.h"
#include "engine/graph/importer.h"
#include "engine/io/models/messages.h"
#include "engine/tensor/cast.h"
#include "proto/graph.pb.h"

namespace gs::build {
namespace {

using tensorflow::NodeDef;

void describe(Operation& operation, const NodeDef& def)
{
    Node& node = operation.node;
    node.def = &def;
    node.name = def.name();
    node.op = def.op();
    node.device = def.device();
    node.signature = findSignature(node.op);
    node.role = roleOf(node.op);
}

void writeInputs(Operation& operation, NodeDef& def)
{
    def.clear_input();
    operation.node.inputs.clear();
    for (const Value input : operation.inputs) {
        def.add_input(inputText(input.op->node.name, input.index));
        operation.node.inputs.push_back({input.op->index, input.index});
    }
    for (const Operation* control : operation.controls)
        def.add_input(fmt::format("^{}", control->node.name));
}

void writeAttrs(NodeDef& def, const OpSignature& signature, const Attrs& given, const Attrs& inferred)
{
    for (const auto& [name, value] : given) {
        const auto declared = std::ranges::find(signature.attrs, name, &AttrSignature::name);
        const bool isDeclared = declared != signature.attrs.end();
        require(isDeclared || name.starts_with('_'), "{} has no attribute {}", signature.name, name);
        setAttr(def, name, isDeclared ? fitAttr(*declared, value) : value);
    }
    for (const auto& [name, value] : inferred)
        setAttr(def, name, value);
    for (const AttrSignature& attr : signature.attrs)
        require(attr.defaultValue || def.attr().contains(attr.name), "{} needs the attribute {}", signature.name,
                attr.name);
}

Value resolve(Builder& builder, const Operand& operand, const Typing::Place& place, const std::string& scope)
{
    if (operand.value && operand.value.op->block == builder.context().block)
        return operand.value;
    const SavedContext saved(builder);
    builder.context().nameScope = scope + '/';
    if (operand.value)
        return builder.capture(operand.value);
    return builder.constant(
        operand.literal.dtype() == place.dtype ? operand.literal : cast(operand.literal, place.dtype),
        place.position < 0 ? place.arg->name : fmt::format("{}_{}", place.arg->name, place.position));
}

void addControls(Operation& operation, std::span<Operation* const> controls)
{
    std::unordered_set<Operation*> seen(operation.controls.begin(), operation.controls.end());
    for (Operation* control : controls) {
        if (Operation* inside = controlInto(*operation.block, control); seen.insert(inside).second)
            operation.controls.push_back(inside);
    }
}

/// In a v1 block, an operation must not run unless its branch or iteration does.
bool needsPivot(const Operation& operation)
{
    const auto isLoopConstant = [](Value input) { return input.op->node.role == Role::Enter; };
    return operation.block->pivot && operation.node.role != Role::Merge
        && std::ranges::all_of(operation.inputs, isLoopConstant);
}

void infer(Operation& operation)
{
    Node& node = operation.node;
    for (const ArgSignature& arg : node.signature->outputs)
        std::ranges::copy(node.typesOf(arg), std::back_inserter(node.outputTypes));
    operation.facts.resize(node.outputTypes.size());
    for (int output = 0; output < node.outputCount(); ++output)
        operation.facts[output].dtype = node.outputTypes[output];
    std::vector<const Fact*> inputs;
    for (const Value input : operation.inputs)
        inputs.push_back(&input.fact());

    if (node.role == Role::Plain) {
        inferOp(node, inputs, operation.facts);
    } else if (node.role == Role::Merge && !inputs.empty()) {
        operation.facts[0] = withoutValue(*inputs[0]);
        for (const Fact* input : inputs)
            operation.facts[0] = either(operation.facts[0], *input);
        operation.facts[1].shape = {};
    } else if (!node.hasCallees() && !inputs.empty()) {
        std::ranges::fill(operation.facts, *inputs[0]);
    }
}

void assemble(Builder& builder, const OpRequest& request, Operation& operation, NodeDef& def)
{
    const OpSignature* signature = operation.node.signature;
    require(signature, "there is no op called {}", request.op);
    std::vector<InputType> types;
    for (const Operand& operand : request.inputs)
        types.push_back({operand.value ? operand.value.dtype() : operand.literal.dtype(), operand.isAdaptable});
    const Typing typing = typeInputs(*signature, types, request.attrs, request.listLengths);
    writeAttrs(def, *signature, request.attrs, typing.attrs);

    for (size_t input = 0; input < request.inputs.size(); ++input) {
        const Typing::Place& place = typing.places[input];
        const Value value = resolve(builder, request.inputs[input], place, def.name());
        if (place.arg->isRef && !value.isReference())
            throw TypeMismatch(fmt::format("the input '{}' of {} must be a variable, but {} is not one",
                                           place.arg->name, request.op, value.name()));
        operation.inputs.push_back(value);
    }
    if (!request.controls.empty() || !builder.context().controls.empty()) {
        addControls(operation, request.controls);
        addControls(operation, std::vector(builder.context().controls));
    }
    if (needsPivot(operation))
        addControls(operation, {&operation.block->pivot, 1});
    writeInputs(operation, def);
    infer(operation);
}

} // namespace

Builder::Builder()
    : m_arena(newArena())
    , m_origin{producerVersion, m_arena}
{
    m_context.block = &m_blocks.emplace_back(*this);
}

Builder::~Builder() = default;

Operation& Builder::add(const OpRequest& request)
{
    const std::string_view wanted = request.name.empty() ? request.op : request.name;
    NodeDef& def = newDef();
    def.set_name(wanted.ends_with('/') ? std::string(wanted.substr(0, wanted.size() - 1)) : uniqueName(wanted));
    checkNodeName(def.name());
    def.set_op(request.op.data(), request.op.size());
    if (!m_context.device.empty())
        def.set_device(m_context.device);

    Operation operation{.node = {.origin = &m_origin}, .block = m_context.block};
    describe(operation, def);
    try {
        assemble(*this, request, operation, def);
    } catch (Error& error) {
        if (error.node.empty())
            error.node = def.name();
        throw;
    }
    return adopt(std::move(operation));
}

Operation& Builder::adopt(Operation operation)
{
    Block& home = *operation.block->graph;
    const auto [entry, isNew] = home.byName.try_emplace(operation.node.name);
    require(isNew, "the graph already has a node called {}", operation.node.name);
    operation.index = static_cast<int>(home.operations.size());
    operation.line = m_context.line;
    operation.generation = m_generation;
    entry->second = home.operations.emplace_back(&m_operations.emplace_back(std::move(operation)));
    m_snapshots.erase(&home);
    return *entry->second;
}

Operation& Builder::place(Block& block, NodeDef& def, Values inputs, std::vector<Operation*> controls,
                          std::vector<Fact> facts)
{
    Operation operation{.node = {.origin = &m_origin},
                        .block = &block,
                        .inputs = std::move(inputs),
                        .controls = std::move(controls),
                        .facts = std::move(facts)};
    describe(operation, def);
    for (const Fact& fact : operation.facts)
        operation.node.outputTypes.push_back(fact.dtype);
    writeInputs(operation, def);
    return adopt(std::move(operation));
}

NodeDef& Builder::newDef()
{
    return *google::protobuf::Arena::CreateMessage<NodeDef>(m_arena.get());
}

NodeDef& Builder::edit(Operation& operation)
{
    m_snapshots.erase(operation.block->graph);
    if (operation.generation != m_generation) {
        describe(operation, newDef() = *operation.node.def);
        operation.generation = m_generation;
    }
    return const_cast<NodeDef&>(*operation.node.def);
}

void Builder::rewire(Operation& operation)
{
    NodeDef& def = edit(operation);
    describe(operation, def);
    writeInputs(operation, def);
}

Value Builder::op(std::string_view op, std::vector<Operand> inputs, Attrs attrs, std::string_view name)
{
    return add({op, std::move(inputs), std::move(attrs), name}).output();
}

Value Builder::constant(const Tensor& value, std::string_view name)
{
    return op("Const", {}, {{"dtype", value.dtype()}, {"value", value}}, name);
}

Value Builder::placeholder(DType dtype, const Shape& shape, std::string_view name)
{
    return op("Placeholder", {}, {{"dtype", dtype}, {"shape", shape}}, name);
}

Operation& Builder::group(std::vector<Operation*> operations, std::string_view name)
{
    return add({.op = "NoOp", .name = name, .controls = std::move(operations)});
}

void Builder::setShape(Value value, const Shape& shape)
{
    if (!value.shape().isCompatibleWith(shape))
        throw Error(fmt::format("its shape {} is not compatible with {}", value.shape(), shape),
                    "To change a shape, use reshape.", value.name());
    const Shape merged = merge(value.shape(), shape);
    if (merged == value.shape())
        return;
    value.op->facts[value.index].shape = merged;
    std::vector<Shape> shapes;
    for (const Fact& fact : value.op->facts)
        shapes.push_back(fact.shape);
    if (value.op->node.op == "Placeholder")
        setAttr(edit(*value.op), "shape", merged);
    else
        setAttr(edit(*value.op), "_output_shapes", shapes);
}

Value Builder::capture(Value value)
{
    return captureInto(*m_context.block, value);
}

Block& Builder::addBlock(Block::Kind kind)
{
    Block& block = m_blocks.emplace_back(*this, kind, m_context.block);
    if (kind != Block::Function)
        block.graph = block.parent->graph;
    return block;
}

Flow& Builder::keep(std::unique_ptr<Flow> flow)
{
    return *m_flows.emplace_back(std::move(flow));
}

} // namespace gs::build
