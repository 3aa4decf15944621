#include "engine/graph/signature.h"

#include "engine/tensor/cast.h"

#include <nlohmann/json.hpp>

#include <map>
#include <mutex>

namespace gs {
namespace {

using Json = nlohmann::json;

constexpr char allSignatures[] =
#include "ops_json.inc"
    ;

DType typeOf(const Json& json)
{
    return dtypeNamed(json.get<std::string>()).value_or(DType::Invalid);
}

Shape shapeOf(const Json& json)
{
    return json.is_null() ? Shape::unknown() : Shape(json.get<std::vector<int64_t>>());
}

float floatOf(const Json& json)
{
    return json.is_string() ? std::stof(json.get<std::string>()) : json.get<float>();
}

template <class Convert>
auto listOf(const Json& json, Convert convert)
{
    std::vector<decltype(convert(json))> values;
    for (const Json& value : json)
        values.push_back(convert(value));
    return values;
}

Tensor tensorOf(const Json& json)
{
    return cast(Tensor::from(listOf(json["values"], floatOf), shapeOf(json["shape"])), typeOf(json["dtype"]));
}

Attr defaultOf(const std::string& type, const Json& json)
{
    if (type == "int")
        return json.get<int64_t>();
    if (type == "float")
        return floatOf(json);
    if (type == "bool")
        return json.get<bool>();
    if (type == "string")
        return json.get<std::string>();
    if (type == "type")
        return typeOf(json);
    if (type == "shape")
        return shapeOf(json);
    if (type == "func")
        return FunctionName{json.get<std::string>()};
    if (type == "tensor")
        return tensorOf(json);
    if (json.empty())
        return {};
    if (type == "list(int)")
        return json.get<std::vector<int64_t>>();
    if (type == "list(bool)")
        return json.get<std::vector<bool>>();
    if (type == "list(tensor)")
        return listOf(json, tensorOf);
    if (type == "list(float)")
        return listOf(json, floatOf);
    if (type == "list(type)")
        return listOf(json, typeOf);
    if (type == "list(shape)")
        return listOf(json, shapeOf);
    return json.get<std::vector<std::string>>();
}

ArgSignature argOf(const Json& json)
{
    return {.name = json["name"],
            .type = json.contains("type") ? typeOf(json["type"]) : DType::Invalid,
            .typeAttr = json.value("type_attr", ""),
            .numberAttr = json.value("number_attr", ""),
            .typeListAttr = json.value("type_list_attr", ""),
            .isRef = json.value("is_ref", false)};
}

AttrSignature attrOf(const Json& json)
{
    AttrSignature attr{.name = json["name"], .type = json["type"]};
    if (json.contains("default"))
        attr.defaultValue = defaultOf(attr.type, json["default"]);
    return attr;
}

/// The file has one op a line. Parsing a line only when it is asked for keeps start-up short.
struct Entry {
    std::string_view line;
    std::once_flag parsed;
    OpSignature signature;
};

std::map<std::string_view, Entry>& entries()
{
    static std::map<std::string_view, Entry> index = [] {
        constexpr std::string_view opening = "\n{\"name\":\"";
        const std::string_view text(allSignatures, sizeof(allSignatures) - 1);
        std::map<std::string_view, Entry> result;
        for (size_t at = text.find(opening); at != std::string_view::npos; at = text.find(opening, at)) {
            const size_t name = at + opening.size();
            const size_t end = text.find('\n', name);
            result[text.substr(name, text.find('"', name) - name)].line =
                text.substr(at, text.rfind('}', end) + 1 - at);
            at = end;
        }
        return result;
    }();
    return index;
}

} // namespace

const OpSignature* findSignature(std::string_view op)
{
    const auto found = entries().find(op);
    if (found == entries().end())
        return nullptr;
    Entry& entry = found->second;
    std::call_once(entry.parsed, [&] {
        const Json json = Json::parse(entry.line);
        entry.signature = {.name = json["name"],
                           .inputs = listOf(json["inputs"], argOf),
                           .outputs = listOf(json["outputs"], argOf),
                           .attrs = listOf(json["attrs"], attrOf),
                           .isStateful = json.value("is_stateful", false)};
    });
    return &entry.signature;
}

std::vector<std::string_view> signatureNames()
{
    std::vector<std::string_view> names;
    for (const auto& entry : entries())
        names.push_back(entry.first);
    return names;
}

} // namespace gs
