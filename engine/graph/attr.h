#pragma once

#include "engine/tensor/tensor.h"

#include <string>
#include <variant>
#include <vector>

namespace tensorflow {
class AttrValue;
class NameAttrList;
class TensorProto;
class TensorShapeProto;
} // namespace tensorflow

namespace gs {

/// An attribute that names a function, with the values that it binds.
struct FunctionName {
    std::string name;
    const tensorflow::NameAttrList* proto = nullptr;
};

/// An attribute's value. std::monostate is an empty list of any type.
using Attr = std::variant<std::monostate, int64_t, float, bool, std::string, DType, Shape, Tensor, FunctionName,
                          std::vector<int64_t>, std::vector<float>, std::vector<bool>, std::vector<std::string>,
                          std::vector<DType>, std::vector<Shape>, std::vector<Tensor>, std::vector<FunctionName>>;

/// With an `owner` that keeps the message alive, tensors point into it instead of copying.
Attr attrFromProto(const tensorflow::AttrValue& proto, const std::shared_ptr<const void>& owner = {});
Tensor tensorFromProto(const tensorflow::TensorProto& proto, const std::shared_ptr<const void>& owner = {});
Shape shapeFromProto(const tensorflow::TensorShapeProto& proto);

void tensorToProto(const Tensor& tensor, tensorflow::TensorProto& proto);
void shapeToProto(const Shape& shape, tensorflow::TensorShapeProto& proto);

/// One line for people.
std::string attrText(const Attr& attr);

} // namespace gs
