#include "engine/graph/attr.h"

#include "engine/tensor/text.h"
#include "proto/graph.pb.h"

namespace gs {
namespace {

using tensorflow::AttrValue;

template <class Values, class Convert>
auto converted(const Values& values, Convert convert)
{
    std::vector<decltype(convert(values.Get(0)))> result;
    result.reserve(values.size());
    for (const auto& value : values)
        result.push_back(convert(value));
    return result;
}

FunctionName functionFromProto(const tensorflow::NameAttrList& proto)
{
    return {proto.name(), &proto};
}

Attr listFromProto(const AttrValue::ListValue& list, const std::shared_ptr<const void>& owner)
{
    if (!list.i().empty())
        return std::vector<int64_t>(list.i().begin(), list.i().end());
    if (!list.f().empty())
        return std::vector<float>(list.f().begin(), list.f().end());
    if (!list.b().empty())
        return std::vector<bool>(list.b().begin(), list.b().end());
    if (!list.s().empty())
        return std::vector<std::string>(list.s().begin(), list.s().end());
    if (!list.type().empty())
        return converted(list.type(), dtypeFromProto);
    if (!list.shape().empty())
        return converted(list.shape(), shapeFromProto);
    if (!list.tensor().empty())
        return converted(list.tensor(), [&](const auto& tensor) { return tensorFromProto(tensor, owner); });
    if (!list.func().empty())
        return converted(list.func(), functionFromProto);
    return {};
}

struct Describe {
    std::string operator()(std::monostate) const { return "[]"; }
    std::string operator()(const std::string& text) const { return fmt::format("{:?}", text); }
    std::string operator()(const FunctionName& function) const { return function.name; }
    std::string operator()(const Tensor& tensor) const
    {
        constexpr int64_t shownElements = 8;
        return fmt::format("{} {} {}", tensor.dtype(), tensor.shape(), tensorPreview(tensor, shownElements));
    }
    template <class T>
    std::string operator()(const std::vector<T>& values) const
    {
        std::vector<std::string> texts;
        for (const T& value : values)
            texts.push_back((*this)(value));
        return fmt::format("[{}]", fmt::join(texts, ", "));
    }
    std::string operator()(const auto& value) const { return fmt::format("{}", value); }
};

} // namespace

Attr attrFromProto(const AttrValue& proto, const std::shared_ptr<const void>& owner)
{
    switch (proto.value_case()) {
    case AttrValue::kList:
        return listFromProto(proto.list(), owner);
    case AttrValue::kS:
        return proto.s();
    case AttrValue::kI:
        return int64_t{proto.i()};
    case AttrValue::kF:
        return proto.f();
    case AttrValue::kB:
        return proto.b();
    case AttrValue::kType:
        return dtypeFromProto(proto.type());
    case AttrValue::kShape:
        return shapeFromProto(proto.shape());
    case AttrValue::kTensor:
        return tensorFromProto(proto.tensor(), owner);
    case AttrValue::kFunc:
        return functionFromProto(proto.func());
    case AttrValue::kPlaceholder:
        return "$" + proto.placeholder();
    case AttrValue::VALUE_NOT_SET:
        break;
    }
    return {};
}

std::string attrText(const Attr& attr)
{
    return std::visit(Describe{}, attr);
}

} // namespace gs
