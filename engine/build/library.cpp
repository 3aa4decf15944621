#include "engine/build/library.h"

#include "engine/build/effects.h"
#include "proto/graph.pb.h"

namespace gs::build {
namespace {

using tensorflow::FunctionDef;

/// TensorFlow wants a signature's names in lower case, with no slashes.
std::string identifier(std::string_view name)
{
    std::string result = !name.empty() && std::isalpha(static_cast<unsigned char>(name.front())) ? "" : "a";
    for (const unsigned char letter : name)
        result += std::isalnum(letter) ? static_cast<char>(std::tolower(letter)) : '_';
    return result;
}

class FunctionWriter {
public:
    explicit FunctionWriter(const Arm& arm)
        : m_arm(arm)
    {
        for (const Value argument : arm.arguments)
            m_arguments[argument.op] = "";
        for (const Operation* operation : arm.block->operations) {
            if (!m_arguments.contains(operation))
                m_taken.emplace(operation->node.name);
        }
    }

    void write(FunctionDef& def, std::vector<int>& lines)
    {
        def.mutable_signature()->set_is_stateful(isStateful(*m_arm.block));
        for (const Value argument : m_arm.arguments) {
            writeArgument(def, argument);
            lines.push_back(argument.op->line);
        }
        for (const Operation* operation : m_arm.block->operations) {
            if (m_arguments.contains(operation))
                continue;
            writeNode(*def.add_node_def(), *operation);
            lines.push_back(operation->line);
        }
        for (const Value result : m_arm.results) {
            const std::string name = declare(*def.mutable_signature()->add_output_arg(), result);
            (*def.mutable_ret())[name] = reference(result);
        }
        for (const Operation* effect : m_arm.effects) {
            const std::string name(effect->node.name);
            def.mutable_signature()->add_control_output(name);
            (*def.mutable_control_ret())[name] = name;
        }
    }

private:
    std::string declare(tensorflow::OpDef::ArgDef& arg, Value value)
    {
        const std::string stem = identifier(value.op->node.name);
        std::string name = stem;
        for (int suffix = 0; !m_taken.insert(name).second; ++suffix)
            name = fmt::format("{}_{}", stem, suffix);
        arg.set_name(name);
        arg.set_type(static_cast<tensorflow::DataType>(value.dtype()));
        return name;
    }

    void writeArgument(FunctionDef& def, Value argument)
    {
        const auto position = static_cast<uint32_t>(def.signature().input_arg_size());
        m_arguments[argument.op] = declare(*def.mutable_signature()->add_input_arg(), argument);
        auto& attrs = *(*def.mutable_arg_attr())[position].mutable_attr();
        shapeToProto(argument.shape(), *attrs["_output_shapes"].mutable_list()->add_shape());
    }

    void writeNode(tensorflow::NodeDef& def, const Operation& operation) const
    {
        def = *operation.node.def;
        def.clear_input();
        for (const Value input : operation.inputs)
            def.add_input(reference(input));
        for (const Operation* control : operation.controls)
            def.add_input(
                fmt::format("^{}", m_arguments.contains(control) ? m_arguments.at(control) : control->node.name));
    }

    /// "node:output_arg:index".
    std::string reference(Value value) const
    {
        if (const auto argument = m_arguments.find(value.op); argument != m_arguments.end())
            return argument->second;
        const Node& node = value.op->node;
        const Library& library = m_arm.block->builder.library();
        if (const auto callee = library.find(std::string(node.op)); callee != library.end())
            return fmt::format("{}:{}:0", node.name, callee->second->def->signature().output_arg(value.index).name());
        require(node.signature, "the outputs of the custom op {} cannot be named in a function", node.op);
        int index = value.index;
        for (const ArgSignature& arg : node.signature->outputs) {
            const int length = static_cast<int>(node.typesOf(arg).size());
            if (index < length)
                return fmt::format("{}:{}:{}", node.name, arg.name, index);
            index -= length;
        }
        fail("{} has no output {}", node.name, value.index);
    }

    const Arm& m_arm;
    std::unordered_map<const Operation*, std::string> m_arguments;
    std::unordered_set<std::string> m_taken;
};

size_t hashOf(const FunctionDef& def, const std::vector<int>& lines)
{
    return std::hash<std::string>{}(canonicalBytes(def) + fmt::format("{}", fmt::join(lines, ",")));
}

} // namespace

std::string defineFunction(const Arm& arm, std::string_view stem)
{
    const auto def = std::make_shared<FunctionDef>();
    std::vector<int> lines;
    FunctionWriter(arm).write(*def, lines);
    const std::string name = fmt::format("{}_{:012x}", identifier(stem), hashOf(*def, lines) >> 16);
    def->mutable_signature()->set_name(name);
    arm.block->builder.library().try_emplace(name, std::make_shared<LibraryFunction>(def, std::move(lines)));
    return name;
}

Library neededBy(std::set<std::string> names, const Library& library)
{
    const auto find = [&](const std::string& name) {
        return library.contains(name) ? library.at(name)->def.get() : nullptr;
    };
    Library needed;
    for (const auto& entry : reachableFunctions(std::move(names), find))
        needed.insert(*library.find(entry.first));
    return needed;
}

} // namespace gs::build
