#include "engine/graph/importer.h"

#include "engine/graph/cancellation.h"
#include "engine/graph/graph.h"
#include "proto/graph.pb.h"

namespace gs {
namespace {

using Bindings = google::protobuf::Map<std::string, tensorflow::AttrValue>;

constexpr size_t maxSpecialisedBytes = 2 << 20;

ArgSignature argFromProto(const tensorflow::OpDef::ArgDef& arg)
{
    return {arg.name(),        dtypeFromProto(arg.type()), arg.type_attr(),
            arg.number_attr(), arg.type_list_attr(),       arg.is_ref()};
}

OpSignature signatureFromProto(const tensorflow::OpDef& def)
{
    OpSignature signature{.name = def.name(), .isStateful = def.is_stateful()};
    std::ranges::transform(def.input_arg(), std::back_inserter(signature.inputs), argFromProto);
    std::ranges::transform(def.output_arg(), std::back_inserter(signature.outputs), argFromProto);
    return signature;
}

/// An attribute that is passed on twice doubles with each call.
void countSpecialised(size_t& total, const google::protobuf::Message& copied)
{
    total += copied.ByteSizeLong();
    require(total <= maxSpecialisedBytes, "its generic functions grow past the limit of {} MB",
            maxSpecialisedBytes >> 20);
}

void bindPlaceholders(Bindings& attrs, const Bindings& bindings, size_t& bytes)
{
    for (auto& entry : attrs) {
        if (entry.second.has_func()) {
            bindPlaceholders(*entry.second.mutable_func()->mutable_attr(), bindings, bytes);
        } else if (entry.second.has_placeholder() && bindings.contains(entry.second.placeholder())) {
            const tensorflow::AttrValue& bound = bindings.at(entry.second.placeholder());
            countSpecialised(bytes, bound);
            entry.second = bound;
        }
    }
}

/// A copy of a generic function with its caller's attribute values filled in.
std::unique_ptr<tensorflow::FunctionDef> specialise(const tensorflow::FunctionDef& generic, const Bindings& bindings,
                                                    size_t& bytes)
{
    countSpecialised(bytes, generic);
    auto def = std::make_unique<tensorflow::FunctionDef>(generic);
    for (tensorflow::NodeDef& node : *def->mutable_node_def())
        bindPlaceholders(*node.mutable_attr(), bindings, bytes);
    for (tensorflow::OpDef::ArgDef& arg : *def->mutable_signature()->mutable_input_arg()) {
        if (bindings.contains(arg.type_attr()))
            arg.set_type(bindings.at(arg.type_attr()).type());
    }
    return def;
}

} // namespace

Role roleOf(std::string_view op)
{
    static const std::unordered_map<std::string_view, Role> roles{
        {"Switch", Role::Switch},
        {"RefSwitch", Role::Switch},
        {"_SwitchN", Role::Switch},
        {"Merge", Role::Merge},
        {"RefMerge", Role::Merge},
        {"Enter", Role::Enter},
        {"RefEnter", Role::Enter},
        {"Exit", Role::Exit},
        {"RefExit", Role::Exit},
        {"NextIteration", Role::NextIteration},
        {"RefNextIteration", Role::NextIteration},
        {"LoopCond", Role::LoopCond},
        {"While", Role::While},
        {"StatelessWhile", Role::While},
        {"_While", Role::While},
        {"If", Role::If},
        {"StatelessIf", Role::If},
        {"_If", Role::If},
        {"Case", Role::Case},
        {"StatelessCase", Role::Case},
        {"PartitionedCall", Role::Call},
        {"StatefulPartitionedCall", Role::Call},
        {"BatchFunction", Role::Call}, // One run has no other requests to be batched with.
    };
    const auto found = roles.find(op);
    return found == roles.end() ? Role::Plain : found->second;
}

Importer::Importer(std::shared_ptr<const tensorflow::GraphDef> def)
    : m_def(std::move(def))
    , m_origin{m_def->versions().producer(), m_def}
{
    for (const tensorflow::FunctionDef& function : m_def->library().function())
        m_library.try_emplace(function.signature().name(), &function, signatureFromProto(function.signature()));
}

Importer::~Importer() = default;

void Importer::addNode(Body& body, const tensorflow::NodeDef& def)
{
    Node& node = body.nodes.emplace_back(
        Node{.name = def.name(), .op = def.op(), .device = def.device(), .def = &def, .origin = &m_origin});
    if (const auto function = m_library.find(node.op); function != m_library.end()) {
        node.signature = &function->second.signature;
        node.role = Role::Call;
    } else {
        node.signature = findSignature(node.op);
        node.role = roleOf(node.op);
    }
    if (!body.indexByName.try_emplace(node.name, body.nodes.size() - 1).second)
        node.problem = "another node has the same name";
    if (!node.signature) {
        node.outputTypes = {DType::Invalid};
        return;
    }
    try {
        for (const ArgSignature& arg : node.signature->outputs)
            std::ranges::copy(node.typesOf(arg), std::back_inserter(node.outputTypes));
    } catch (const Error& error) {
        node.problem = error.cause;
    }
    m_ports.spend(node.outputTypes.size());
}

Body Importer::importTopLevel()
{
    require(m_def->node_size() <= Graph::maxNodes, "the graph has {} nodes, which is over the limit of {}",
            m_def->node_size(), Graph::maxNodes);
    Body body;
    body.nodes.reserve(m_def->node_size());
    body.indexByName.reserve(m_def->node_size());
    for (const tensorflow::NodeDef& def : m_def->node())
        addNode(body, def);
    Connector(body, m_ports).connect(false);
    analyseStructure(body);
    return body;
}

Body Importer::importFunction(const tensorflow::FunctionDef& def)
{
    Body body{.name = def.signature().name(), .argumentCount = def.signature().input_arg_size()};
    for (const tensorflow::OpDef::ArgDef& arg : def.signature().input_arg()) {
        tensorflow::NodeDef& argument = *m_arguments.emplace_back(std::make_unique<tensorflow::NodeDef>());
        const auto position = static_cast<uint32_t>(body.nodes.size());
        if (def.arg_attr().contains(position))
            *argument.mutable_attr() = def.arg_attr().at(position).attr();
        argument.set_name(arg.name());
        argument.set_op("_Arg");
        (*argument.mutable_attr())["T"].set_type(arg.type());
        (*argument.mutable_attr())["index"].set_i(position);
        addNode(body, argument);
        body.nodes.back().role = Role::Argument;
    }
    for (const tensorflow::NodeDef& node : def.node_def())
        addNode(body, node);
    Connector connector(body, m_ports);
    connector.connect(true);
    for (const tensorflow::OpDef::ArgDef& arg : def.signature().output_arg()) {
        const auto source = def.ret().find(arg.name());
        std::ranges::copy(source == def.ret().end() ? std::vector{Port{}} : connector.resolveInFunction(source->second),
                          std::back_inserter(body.results));
    }
    for (const auto& entry : def.control_ret()) {
        if (const int index = body.find(entry.second); index >= 0)
            body.controlResults.push_back(index);
    }
    std::ranges::sort(body.controlResults);
    analyseStructure(body);
    return body;
}

const Body* Importer::function(const FunctionName& function, const Node& caller)
{
    const auto entry = m_library.find(function.name);
    if (entry == m_library.end())
        return nullptr;
    const tensorflow::FunctionDef* def = entry->second.def;
    const Bindings& bindings = function.proto ? function.proto->attr() : caller.def->attr();
    std::string key = function.name;
    for (const tensorflow::OpDef::AttrDef& attr : def->signature().attr())
        key += '\n' + (bindings.contains(attr.name()) ? bindings.at(attr.name()).ShortDebugString() : "");
    if (const auto known = m_functions.find(key); known != m_functions.end())
        return &known->second;
    if (def->signature().attr_size() > 0)
        def = m_specialised.emplace_back(specialise(*def, bindings, m_specialisedBytes)).get();
    return &m_functions.emplace(key, importFunction(*def)).first->second;
}

} // namespace gs
