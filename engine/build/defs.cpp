#include "engine/build/defs.h"

#include "proto/graph.pb.h"

#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

namespace gs::build {
namespace {

using tensorflow::AttrValue;

/// A single number goes in its typed field, where a text file shows it.
void writeTensor(const Tensor& tensor, tensorflow::TensorProto& proto)
{
    tensorToProto(tensor, proto);
    if (tensor.size() != 1)
        return;
    if (tensor.dtype() == DType::Float32)
        proto.add_float_val(tensor.item<float>());
    else if (tensor.dtype() == DType::Float64)
        proto.add_double_val(tensor.item<double>());
    else if (tensor.dtype() == DType::Int32)
        proto.add_int_val(tensor.item<int32_t>());
    else if (tensor.dtype() == DType::Int64)
        proto.add_int64_val(tensor.item<int64_t>());
    else if (tensor.dtype() == DType::Bool)
        proto.add_bool_val(tensor.item<bool>());
    else
        return;
    proto.clear_tensor_content();
}

void writeFunction(const FunctionName& function, tensorflow::NameAttrList& proto)
{
    if (function.proto)
        proto = *function.proto;
    proto.set_name(function.name);
}

struct WriteElement {
    AttrValue::ListValue& list;

    void operator()(int64_t value) const { list.add_i(value); }
    void operator()(float value) const { list.add_f(value); }
    void operator()(bool value) const { list.add_b(value); }
    void operator()(const std::string& value) const { list.add_s(value); }
    void operator()(DType value) const { list.add_type(static_cast<tensorflow::DataType>(value)); }
    void operator()(const Shape& value) const { shapeToProto(value, *list.add_shape()); }
    void operator()(const Tensor& value) const { writeTensor(value, *list.add_tensor()); }
    void operator()(const FunctionName& value) const { writeFunction(value, *list.add_func()); }
};

struct Write {
    AttrValue& proto;

    void operator()(std::monostate) const { proto.mutable_list(); }
    void operator()(int64_t value) const { proto.set_i(value); }
    void operator()(float value) const { proto.set_f(value); }
    void operator()(bool value) const { proto.set_b(value); }
    void operator()(const std::string& value) const { proto.set_s(value); }
    void operator()(DType value) const { proto.set_type(static_cast<tensorflow::DataType>(value)); }
    void operator()(const Shape& value) const { shapeToProto(value, *proto.mutable_shape()); }
    void operator()(const Tensor& value) const { writeTensor(value, *proto.mutable_tensor()); }
    void operator()(const FunctionName& value) const { writeFunction(value, *proto.mutable_func()); }
    template <class T>
    void operator()(const std::vector<T>& values) const
    {
        const WriteElement write{*proto.mutable_list()};
        for (const T& value : values)
            write(value);
    }
};

void collectFromAttrs(const google::protobuf::Map<std::string, AttrValue>& attrs, std::set<std::string>& names)
{
    const auto collect = [&](const tensorflow::NameAttrList& function) {
        names.insert(function.name());
        collectFromAttrs(function.attr(), names);
    };
    for (const auto& entry : attrs) {
        if (entry.second.has_func())
            collect(entry.second.func());
        std::ranges::for_each(entry.second.list().func(), collect);
    }
}

} // namespace

void setAttr(tensorflow::NodeDef& def, const std::string& name, const Attr& value)
{
    AttrValue& proto = (*def.mutable_attr())[name];
    proto.Clear();
    std::visit(Write{proto}, value);
}

std::string_view attrTypeOf(const Attr& value)
{
    // In the order of Attr's alternatives.
    static constexpr std::array<std::string_view, std::variant_size_v<Attr>> types{"",
                                                                                   "int",
                                                                                   "float",
                                                                                   "bool",
                                                                                   "string",
                                                                                   "type",
                                                                                   "shape",
                                                                                   "tensor",
                                                                                   "func",
                                                                                   "list(int)",
                                                                                   "list(float)",
                                                                                   "list(bool)",
                                                                                   "list(string)",
                                                                                   "list(type)",
                                                                                   "list(shape)",
                                                                                   "list(tensor)",
                                                                                   "list(func)"};
    return types[value.index()];
}

Attr fitAttr(const AttrSignature& signature, const Attr& value)
{
    const std::string& type = signature.type;
    const bool isEmptyList = std::holds_alternative<std::monostate>(value);
    const auto* integers = std::get_if<std::vector<int64_t>>(&value);
    if (attrTypeOf(value) == type || (isEmptyList && type.starts_with("list(")))
        return value;
    if (type == "float" && std::holds_alternative<int64_t>(value))
        return static_cast<float>(std::get<int64_t>(value));
    if (type == "list(float)" && integers)
        return std::vector<float>(integers->begin(), integers->end());
    if (type == "shape" && (integers || isEmptyList))
        return integers ? Shape(*integers) : Shape{};
    fail("the attribute {} must be of type {}, but is {}", signature.name, type, attrText(value));
}

std::string inputText(std::string_view node, int output)
{
    return output == 0 ? std::string(node) : fmt::format("{}:{}", node, output);
}

void collectCallees(const tensorflow::NodeDef& def, std::set<std::string>& names)
{
    names.insert(def.op());
    collectFromAttrs(def.attr(), names);
}

std::map<std::string, const tensorflow::FunctionDef*> reachableFunctions(std::set<std::string> names,
                                                                         const FunctionFinder& find)
{
    std::map<std::string, const tensorflow::FunctionDef*> reached;
    while (!names.empty()) {
        const std::string name = std::move(names.extract(names.begin()).value());
        const tensorflow::FunctionDef* function = find(name);
        if (!function || !reached.try_emplace(name, function).second)
            continue;
        for (const tensorflow::NodeDef& node : function->node_def())
            collectCallees(node, names);
    }
    return reached;
}

void renameColocations(tensorflow::NodeDef& def, const std::function<std::string(const std::string&)>& rename)
{
    constexpr std::string_view prefix = "loc:@";
    const auto found = def.mutable_attr()->find("_class");
    if (found == def.mutable_attr()->end())
        return;
    std::vector<std::string> kept;
    for (const std::string& entry : found->second.list().s()) {
        if (!entry.starts_with(prefix))
            kept.push_back(entry);
        else if (const std::string name = rename(entry.substr(prefix.size())); !name.empty())
            kept.push_back(std::string(prefix) + name);
    }
    if (kept.empty())
        def.mutable_attr()->erase(found);
    else
        setAttr(def, "_class", kept);
}

void copyModernised(const Node& node, tensorflow::NodeDef& def)
{
    constexpr int firstVersionWithScalarPlaceholders = 22;
    def = *node.def;
    if (node.op == "Placeholder" && node.origin->producer < firstVersionWithScalarPlaceholders
        && node.attrOr("shape", Shape{}).isScalar())
        setAttr(def, "shape", Shape::unknown());
}

void relocate(tensorflow::NodeDef& copy, const Node& node, const Body& body, const std::string& prefix,
              const std::function<std::string(int)>& newName)
{
    renameColocations(copy,
                      [&](const std::string& name) { return body.find(name) < 0 ? "" : newName(body.find(name)); });
    if (node.role == Role::Enter)
        setAttr(copy, "frame_name", prefix + node.attr<std::string>("frame_name"));
}

// A message in an arena never frees its children, so it can hold some that it does not own.
void lend(tensorflow::GraphDef& graph, const tensorflow::NodeDef& node)
{
    graph.mutable_node()->UnsafeArenaAddAllocated(const_cast<tensorflow::NodeDef*>(&node));
}

void lend(tensorflow::GraphDef& graph, const tensorflow::FunctionDef& function)
{
    graph.mutable_library()->mutable_function()->UnsafeArenaAddAllocated(
        const_cast<tensorflow::FunctionDef*>(&function));
}

std::string canonicalBytes(const google::protobuf::MessageLite& message)
{
    std::string bytes(message.ByteSizeLong(), 0);
    google::protobuf::io::ArrayOutputStream stream(bytes.data(), static_cast<int>(bytes.size()));
    google::protobuf::io::CodedOutputStream coded(&stream);
    coded.SetSerializationDeterministic(true);
    message.SerializeWithCachedSizes(&coded);
    coded.Trim();
    return bytes;
}

void checkSameFunction(const tensorflow::FunctionDef* existing, const tensorflow::FunctionDef& added)
{
    require(!existing || canonicalBytes(*existing) == canonicalBytes(added),
            "the graph already has a different function called {}", added.signature().name());
}

} // namespace gs::build
