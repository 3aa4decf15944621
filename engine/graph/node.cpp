#include "engine/graph/node.h"

#include "proto/graph.pb.h"

namespace gs {
namespace {

constexpr int64_t maxListLength = 1 << 20;

const tensorflow::AttrValue* givenAttr(const Node& node, std::string_view name)
{
    const auto found = node.def->attr().find(std::string(name));
    return found == node.def->attr().end() ? nullptr : &found->second;
}

const Attr* defaultAttr(const Node& node, std::string_view name)
{
    if (!node.signature)
        return nullptr;
    const auto found = std::ranges::find(node.signature->attrs, name, &AttrSignature::name);
    return found != node.signature->attrs.end() && found->defaultValue ? &*found->defaultValue : nullptr;
}

int lengthOf(const Node& node, const ArgSignature& arg)
{
    return arg.numberAttr.empty() && arg.typeListAttr.empty() ? 1 : static_cast<int>(node.typesOf(arg).size());
}

const ArgSignature* argAt(const Node& node, const std::vector<ArgSignature>& args, int position)
{
    try {
        for (const ArgSignature& arg : args) {
            position -= lengthOf(node, arg);
            if (position < 0)
                return &arg;
        }
    } catch (const Error&) {
        // A list of unknown length is already the node's problem.
    }
    return nullptr;
}

template <class T>
constexpr bool isList = false;
template <class T>
constexpr bool isList<std::vector<T>> = true;

} // namespace

std::optional<Attr> Node::findAttr(std::string_view attr) const
{
    if (const auto* given = givenAttr(*this, attr))
        return attrFromProto(*given, origin->owner);
    if (const Attr* fallback = defaultAttr(*this, attr))
        return *fallback;
    return std::nullopt;
}

bool Node::hasAttr(std::string_view attr) const
{
    // Kernels tell an op's versions apart by their attributes, so a stray one must not count.
    const bool isStray = signature && role != Role::Call && !attr.starts_with('_')
        && std::ranges::count(signature->attrs, attr, &AttrSignature::name) == 0;
    return !isStray && (givenAttr(*this, attr) || defaultAttr(*this, attr));
}

template <class T>
T Node::attr(std::string_view attr) const
{
    std::optional<Attr> value = findAttr(attr);
    require(value.has_value(), "the attribute {} is missing", attr);
    if (T* typed = std::get_if<T>(&*value))
        return std::move(*typed);
    if (isList<T> && std::holds_alternative<std::monostate>(*value))
        return {};
    fail("the attribute {} has the wrong type: it is {}", attr, attrText(*value));
}

template int64_t Node::attr(std::string_view) const;
template float Node::attr(std::string_view) const;
template bool Node::attr(std::string_view) const;
template std::string Node::attr(std::string_view) const;
template DType Node::attr(std::string_view) const;
template Shape Node::attr(std::string_view) const;
template Tensor Node::attr(std::string_view) const;
template FunctionName Node::attr(std::string_view) const;
template std::vector<int64_t> Node::attr(std::string_view) const;
template std::vector<float> Node::attr(std::string_view) const;
template std::vector<bool> Node::attr(std::string_view) const;
template std::vector<std::string> Node::attr(std::string_view) const;
template std::vector<DType> Node::attr(std::string_view) const;
template std::vector<Shape> Node::attr(std::string_view) const;
template std::vector<Tensor> Node::attr(std::string_view) const;
template std::vector<FunctionName> Node::attr(std::string_view) const;

std::vector<std::string_view> Node::attrNames() const
{
    std::vector<std::string_view> names;
    for (const auto& entry : def->attr())
        names.push_back(entry.first);
    std::ranges::sort(names);
    return names;
}

Shape Node::tensorAttrShape(std::string_view attr) const
{
    const auto* given = givenAttr(*this, attr);
    return given && given->has_tensor() ? shapeFromProto(given->tensor().tensor_shape()) : Shape::unknown();
}

std::vector<DType> Node::typesOf(const ArgSignature& arg) const
{
    if (!arg.typeListAttr.empty())
        return attr<std::vector<DType>>(arg.typeListAttr);
    const int64_t length = arg.numberAttr.empty() ? 1 : attr<int64_t>(arg.numberAttr);
    require(length >= 0 && length <= maxListLength, "the attribute {} cannot be {}", arg.numberAttr, length);
    const auto* given = arg.typeAttr.empty() ? nullptr : givenAttr(*this, arg.typeAttr);
    return std::vector(length,
                       given                      ? dtypeFromProto(given->type())
                           : arg.typeAttr.empty() ? arg.type
                                                  : attrOr(arg.typeAttr, arg.type));
}

int Node::inputNamed(std::string_view name) const
{
    if (!signature)
        return -1;
    int position = 0;
    for (const ArgSignature& arg : signature->inputs) {
        if (arg.name == name)
            return position;
        position += lengthOf(*this, arg);
    }
    return -1;
}

const ArgSignature* Node::inputArg(int input) const
{
    return signature ? argAt(*this, signature->inputs, input) : nullptr;
}

const ArgSignature* Node::outputArg(int output) const
{
    return signature ? argAt(*this, signature->outputs, output) : nullptr;
}

} // namespace gs
