#include "tests/engine/spoiling.h"

#include "engine/tensor/cast.h"
#include "proto/graph.pb.h"

namespace gs {
namespace {

Tensor oddScalar(DType dtype, Choices& choices)
{
    constexpr double specials[] = {NAN, INFINITY, -INFINITY, 1e-30, 1e30, 0.5};
    if (isFloat(dtype) && choices.below(2) == 0)
        return cast(Tensor::scalar(choices.among(specials)), dtype);
    return cast(Tensor::scalar(choices.oddNumber()), dtype);
}

std::string damaged(std::string text, Choices& choices)
{
    const size_t at = choices.below(text.size() + 1);
    if (choices.below(3) == 0)
        return text.substr(0, at);
    return text.replace(at, choices.below(2), 1, static_cast<char>(choices.below(256)));
}

Tensor withOddElement(Tensor tensor, Choices& choices)
{
    const auto at = static_cast<int64_t>(choices.below(tensor.size()));
    const Tensor odd = tensor.dtype() == DType::String
        ? Tensor::scalar(damaged(tensor.data<std::string>()[at], choices))
        : oddScalar(tensor.dtype(), choices);
    copyElements(tensor, at, odd, 0, 1);
    return tensor;
}

Shape otherShape(Shape shape, Choices& choices)
{
    const size_t change = shape.isScalar() ? 0 : choices.below(7);
    const int axis = static_cast<int>(choices.below(std::max(shape.rank(), 1)));
    if (change == 0)
        shape.insert(axis, static_cast<int64_t>(choices.below(3)));
    else if (change == 1)
        shape.erase(axis);
    else if (change == 2)
        return {};
    else
        shape.set(axis, std::array<int64_t, 4>{0, 1, shape[axis] + 1, shape[axis] / 2}[change - 3]);
    return shape;
}

template <class List>
void spoilList(List& list, Choices& choices, const auto& oddItem)
{
    const size_t change = list.empty() ? 0 : choices.below(6);
    if (change == 0)
        list.Add(oddItem());
    else if (change == 1)
        list.RemoveLast();
    else
        list[static_cast<int>(choices.below(list.size()))] = oddItem();
}

void spoilShape(tensorflow::TensorShapeProto& shape, Choices& choices)
{
    spoilList(*shape.mutable_dim(), choices, [&] {
        tensorflow::TensorShapeProto::Dim dim;
        dim.set_size(choices.oddNumber());
        return dim;
    });
    shape.set_unknown_rank(choices.below(8) == 1);
}

void spoilValue(tensorflow::AttrValue& value, std::string_view type, Choices& choices)
{
    constexpr const char* words[] = {"", "NCHW", "NHWC", "NCDHW", "SAME", "VALID", "EXPLICIT", "?"};
    const auto oddFloat = [&] { return oddScalar(DType::Float32, choices).item<float>(); };
    if (type == "int")
        value.set_i(choices.oddNumber());
    else if (type == "bool")
        value.set_b(value.has_b() ? !value.b() : choices.below(2) == 0);
    else if (type == "string")
        value.set_s(choices.below(2) == 0 ? choices.among(words) : damaged(value.s(), choices));
    else if (type == "float")
        value.set_f(oddFloat());
    else if (type == "type")
        value.set_type(static_cast<tensorflow::DataType>(anyDType(choices)));
    else if (type == "shape")
        spoilShape(*value.mutable_shape(), choices);
    else if (type == "list(int)")
        spoilList(*value.mutable_list()->mutable_i(), choices, [&] { return choices.oddNumber(); });
    else if (type == "list(float)")
        spoilList(*value.mutable_list()->mutable_f(), choices, oddFloat);
    else if (value.list().shape_size() > 0 && choices.below(3) > 0)
        spoilShape(*value.mutable_list()->mutable_shape(choices.below(value.list().shape_size())), choices);
    else
        value.mutable_list()->Clear();
}

} // namespace

Tensor spoilt(const Tensor& tensor, Choices& choices)
{
    if (!isNumeric(tensor.dtype()) && tensor.dtype() != DType::String)
        return tensor;
    if (tensor.size() > 0 && choices.below(isInteger(tensor.dtype()) ? 3 : 5) < 2)
        return withOddElement(tensor, choices);
    Tensor result = Tensor::zeros(tensor.dtype(), otherShape(tensor.shape(), choices));
    copyElements(result, 0, tensor, 0, std::min(result.size(), tensor.size()));
    return result;
}

Tensor retyped(const Tensor& tensor, DType dtype)
{
    return isNumeric(tensor.dtype()) && isNumeric(dtype) ? cast(tensor, dtype) : Tensor::zeros(dtype, tensor.shape());
}

DType anyDType(Choices& choices)
{
    return static_cast<DType>(1 + choices.below(static_cast<size_t>(DType::UInt64)));
}

void spoilAttribute(tensorflow::NodeDef& def, const OpSignature& signature, Choices& choices)
{
    if (signature.attrs.empty())
        return;
    const AttrSignature& attr = signature.attrs[choices.below(signature.attrs.size())];
    const auto counts = [&](const ArgSignature& arg) {
        return arg.numberAttr == attr.name || arg.typeListAttr == attr.name;
    };
    if (std::ranges::any_of(signature.inputs, counts) || std::ranges::any_of(signature.outputs, counts))
        return;
    if (attr.type != "type" && choices.below(8) == 1)
        def.mutable_attr()->erase(attr.name);
    else
        spoilValue((*def.mutable_attr())[attr.name], attr.type, choices);
}

} // namespace gs
