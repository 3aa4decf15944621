#include "engine/graph/attr.h"
#include "engine/tensor/dispatch.h"
#include "proto/graph.pb.h"

#include <google/protobuf/io/coded_stream.h>

#include <cstring>

namespace gs {
namespace {

/// A short list repeats its last value, and an empty one means zeros.
template <class T, class Values>
void fillFrom(Tensor& tensor, const Values& values, int partsPerElement = 1)
{
    T* target = tensor.mutableElements<T>();
    const int64_t total = tensor.size() * partsPerElement;
    const int64_t given = std::min<int64_t>(values.size() / partsPerElement * partsPerElement, total);
    for (int64_t index = 0; index < given; ++index)
        target[index] = static_cast<T>(values.Get(static_cast<int>(index)));
    for (int64_t index = given; index < total; ++index)
        target[index] = given == 0 ? T{} : target[index - partsPerElement];
}

Tensor fromTypedValues(const tensorflow::TensorProto& proto, DType dtype, const Shape& shape)
{
    Tensor tensor(dtype, shape);
    switch (storageOf(dtype)) {
    case DType::Float32:
        fillFrom<float>(tensor, proto.float_val());
        break;
    case DType::Float64:
        fillFrom<double>(tensor, proto.double_val());
        break;
    case DType::Half:
    case DType::BFloat16:
        fillFrom<uint16_t>(tensor, proto.half_val());
        break;
    case DType::Complex64:
        fillFrom<float>(tensor, proto.scomplex_val(), 2);
        break;
    case DType::Complex128:
        fillFrom<double>(tensor, proto.dcomplex_val(), 2);
        break;
    case DType::Int64:
        fillFrom<int64_t>(tensor, proto.int64_val());
        break;
    case DType::UInt32:
        fillFrom<uint32_t>(tensor, proto.uint32_val());
        break;
    case DType::UInt64:
        fillFrom<uint64_t>(tensor, proto.uint64_val());
        break;
    case DType::Bool:
        fillFrom<bool>(tensor, proto.bool_val());
        break;
    case DType::String:
        fillFrom<std::string>(tensor, proto.string_val());
        break;
    default:
        dispatch<Integers>(storageOf(dtype), [&]<class T>() { fillFrom<T>(tensor, proto.int_val()); });
    }
    return tensor;
}

Tensor stringsFromContent(const std::string& content, const Shape& shape)
{
    require(shape.size() <= std::ssize(content), "a string constant of shape {} is cut short", shape);
    google::protobuf::io::CodedInputStream stream(reinterpret_cast<const uint8_t*>(content.data()),
                                                  static_cast<int>(content.size()));
    std::vector<int> lengths(shape.size());
    for (int& length : lengths)
        require(stream.ReadVarintSizeAsInt(&length), "a string constant of shape {} is cut short", shape);
    Tensor tensor(DType::String, shape);
    std::string* target = tensor.mutableData<std::string>();
    for (const int length : lengths)
        require(stream.ReadString(target++, length), "a string constant of shape {} is cut short", shape);
    return tensor;
}

} // namespace

Shape shapeFromProto(const tensorflow::TensorShapeProto& proto)
{
    if (proto.unknown_rank())
        return Shape::unknown();
    Shape shape;
    for (const auto& dim : proto.dim())
        shape.append(std::max<int64_t>(dim.size(), unknownDim));
    return shape;
}

Tensor tensorFromProto(const tensorflow::TensorProto& proto, const std::shared_ptr<const void>& owner)
{
    const DType dtype = dtypeFromProto(proto.dtype());
    const Shape shape = shapeFromProto(proto.tensor_shape());
    require(isNumeric(dtype) || dtype == DType::String, "constants of type {} cannot be read",
            tensorflow::DataType_Name(proto.dtype()));
    require(shape.isKnown(), "a constant cannot have the shape {}", shape);
    const std::string& content = proto.tensor_content();
    if (content.empty())
        return fromTypedValues(proto, dtype, shape);
    if (dtype == DType::String)
        return stringsFromContent(content, shape);
    require(multiplyDims(shape.size(), elementSize(dtype)) == std::ssize(content),
            "a {} constant of shape {} cannot be made of {} bytes", dtype, shape, content.size());
    if (owner && dtype != DType::Bool)
        return Tensor::borrow(dtype, shape, content.data(), owner);
    Tensor tensor(dtype, shape);
    if (dtype == DType::Bool)
        std::ranges::transform(content, tensor.mutableData<bool>(), [](char byte) { return byte != 0; });
    else
        std::memcpy(tensor.mutableBytes(), content.data(), content.size());
    return tensor;
}

void shapeToProto(const Shape& shape, tensorflow::TensorShapeProto& proto)
{
    proto.set_unknown_rank(!shape.hasRank());
    proto.clear_dim();
    for (const int64_t size : shape)
        proto.add_dim()->set_size(size);
}

void tensorToProto(const Tensor& tensor, tensorflow::TensorProto& proto)
{
    require(isNumeric(tensor.dtype()) || tensor.dtype() == DType::String, "a {} cannot be saved", tensor.dtype());
    proto.Clear();
    proto.set_dtype(static_cast<tensorflow::DataType>(tensor.dtype()));
    shapeToProto(tensor.shape(), *proto.mutable_tensor_shape());
    if (tensor.dtype() != DType::String) {
        proto.set_tensor_content(tensor.bytes(), tensor.byteSize());
        return;
    }
    for (const std::string& text : tensor.values<std::string>())
        proto.add_string_val(text);
}

} // namespace gs
