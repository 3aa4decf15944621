// Attributes as text that the user can edit.

#include "engine/build/defs.h"
#include "engine/build/editing/checking.h"
#include "engine/io/feed.h"
#include "engine/io/feeds/literal.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/strings.h"
#include "engine/tensor/text.h"
#include "proto/graph.pb.h"

namespace gs::build {
namespace {

constexpr int64_t mostEditableElements = 256;

Names elementsOf(std::string_view list)
{
    const bool hasBrackets = list.starts_with('[') && list.ends_with(']');
    return splitArguments(hasBrackets ? list.substr(1, list.size() - 2) : list);
}

template <class T>
T scalarOf(std::string_view text)
{
    return fitFeed(parseLiteral(text), {"the attribute", dtypeOf<T>, {}}).template item<T>();
}

DType dtypeOfText(std::string_view text)
{
    const std::optional<DType> dtype = dtypeNamed(text);
    require(dtype.has_value(), "{} is not a dtype, such as float32 or int64", text);
    return *dtype;
}

std::string stringOf(std::string_view text)
{
    return text.starts_with('"') || text.starts_with('\'') ? scalarOf<std::string>(text) : std::string(text);
}

Shape shapeOfText(std::string_view text)
{
    if (text == "?")
        return Shape::unknown();
    Shape shape;
    for (const std::string& size : elementsOf(text))
        shape.append(size == "?" || size == "None" ? unknownDim : std::max(scalarOf<int64_t>(size), unknownDim));
    return shape;
}

template <class Read>
std::optional<Attr> readAs(std::string_view type, std::string_view element, std::string_view text, Read read)
{
    if (type == element)
        return read(text);
    if (type != fmt::format("list({})", element))
        return std::nullopt;
    std::vector<decltype(read(text))> values;
    for (const std::string& each : elementsOf(text))
        values.push_back(read(each));
    return values;
}

Attr attrOfText(std::string_view type, std::string_view text)
{
    for (const auto& value :
         {readAs(type, "int", text, scalarOf<int64_t>), readAs(type, "float", text, scalarOf<float>),
          readAs(type, "bool", text, scalarOf<bool>), readAs(type, "string", text, stringOf),
          readAs(type, "type", text, dtypeOfText), readAs(type, "shape", text, shapeOfText)}) {
        if (value)
            return *value;
    }
    fail("an attribute of type {} cannot be edited", type);
}

/// It keeps the constant's dtype where the value is of that kind.
Tensor constantOfText(const Node& node, std::string_view text)
{
    const Tensor literal = parseLiteral(text);
    const DType old = node.attrOr("dtype", DType::Float32);
    const bool isNumber = isFloat(literal.dtype()) || isInteger(literal.dtype());
    const bool fits = isFloat(old) || isComplex(old) || (isInteger(old) && isInteger(literal.dtype()));
    return fitFeed(literal, {std::string(node.name), !isNumber ? literal.dtype() : fits ? old : DType::Float32});
}

/// The declared attribute, or for a custom op one like the value that it has.
std::string typeOf(const Node& node, const std::string& attr)
{
    if (node.signature) {
        const auto declared = std::ranges::find(node.signature->attrs, attr, &AttrSignature::name);
        if (declared != node.signature->attrs.end())
            return declared->type;
    }
    const std::optional<Attr> value = node.findAttr(attr);
    require(value.has_value(), "{} has no attribute {}", node.op, attr);
    return std::string(attrTypeOf(*value));
}

AttrField fieldOf(const Node& node, const std::string& name)
{
    const std::string type = typeOf(node, name);
    if (const Shape shape = node.tensorAttrShape(name); type == "tensor" && shape.size() > mostEditableElements)
        return {name, fmt::format("a tensor of shape {}", shape), false};
    const std::optional<Attr> value = node.findAttr(name);
    const auto* tensor = value ? std::get_if<Tensor>(&*value) : nullptr;
    const bool isFixed = type.empty() || type.find("func") != std::string::npos || type == "list(tensor)"
        || (node.signature && isInferred(*node.signature, name));
    return {name, tensor ? tensorText(*tensor, mostEditableElements) : value ? attrText(*value) : "", !isFixed};
}

void write(tensorflow::NodeDef& def, const Node& node, const std::string& attr, std::string_view text)
{
    const std::string type = typeOf(node, attr);
    def.mutable_attr()->erase("_output_shapes");
    if (text.empty()) {
        def.mutable_attr()->erase(attr);
        Node bare = node;
        bare.def = &def;
        require(!node.signature || attr.starts_with('_') || bare.hasAttr(attr), "the attribute {} has no default",
                attr);
    } else if (type == "tensor") {
        const Tensor value = constantOfText(node, text);
        setAttr(def, attr, value);
        if (node.op == "Const")
            setAttr(def, "dtype", value.dtype());
    } else {
        setAttr(def, attr, attrOfText(type, text));
        if (node.op == "Const" && attr == "dtype")
            setAttr(def, "value", fitFeed(node.attr<Tensor>("value"), {std::string(node.name), dtypeOfText(text)}));
    }
}

} // namespace

std::vector<AttrField> attrFields(const Node& node)
{
    std::set<std::string> names;
    for (const std::string_view name : node.attrNames())
        names.emplace(name);
    for (const AttrSignature& attr : node.signature ? node.signature->attrs : std::vector<AttrSignature>{})
        names.insert(attr.name);
    std::vector<AttrField> fields;
    for (const std::string& name : names) {
        try {
            if (!name.starts_with('_'))
                fields.push_back(fieldOf(node, name));
        } catch (const Error& error) {
            fields.push_back({name, error.cause, false});
        }
    }
    return fields;
}

void setAttribute(Draft& draft, const std::string& node, const std::string& attr, std::string_view text)
{
    const ModelPtr model = draft.model();
    const Body& body = model->graph().body();
    const int index = indexOf(draft, node);
    write(draft.edit(index), body.nodes[index], attr, trimmed(text));
    inferTypesFrom(draft, index);
    for (const Use& use : body.uses[index]) {
        if (use.output >= draft.model()->graph().body().nodes[index].outputCount() && body.nodes[index].signature)
            throw Error(fmt::format("{} uses its output {}, which would go", body.nodes[use.node].name, use.output),
                        "Disconnect that first.", node);
    }
}

} // namespace gs::build
