#include "engine/debug/json.h"

#include "engine/tensor/cast.h"
#include "engine/tensor/text.h"

#include <charconv>

namespace gs {
namespace {

/// The double that has the float's shortest digits, so that 0.1 is not written as 0.10000000149011612.
double widened(float value)
{
    char digits[32];
    double result = value;
    std::from_chars(digits, std::to_chars(digits, std::end(digits), value).ptr, result);
    return result;
}

Json elementJson(const Tensor& tensor, int64_t index)
{
    switch (tensor.dtype()) {
    case DType::Float32:
        return numberJson(widened(tensor.elements<float>()[index]));
    case DType::Float64:
        return numberJson(tensor.elements<double>()[index]);
    case DType::Complex128:
        return Json::array({numberJson(tensor.elements<Complex128>()[index].real()),
                            numberJson(tensor.elements<Complex128>()[index].imag())});
    case DType::Int64:
        return tensor.elements<int64_t>()[index];
    case DType::UInt64:
        return tensor.elements<uint64_t>()[index];
    case DType::Bool:
        return tensor.elements<bool>()[index];
    case DType::String:
        return tensor.elements<std::string>()[index];
    default:
        return elementText(tensor, index);
    }
}

Json axisJson(const Tensor& tensor, int axis, int64_t& index)
{
    if (axis == tensor.rank())
        return elementJson(tensor, index++);
    Json::array_t list;
    list.reserve(tensor.dim(axis));
    while (std::ssize(list) < tensor.dim(axis))
        list.push_back(axisJson(tensor, axis + 1, index));
    return list;
}

DType writtenAs(DType dtype)
{
    if (dtype == DType::Half || dtype == DType::BFloat16)
        return DType::Float32;
    if (isComplex(dtype))
        return DType::Complex128;
    return isNumeric(dtype) && isInteger(storageOf(dtype)) && dtype != DType::UInt64 ? DType::Int64 : dtype;
}

} // namespace

Json numberJson(double number)
{
    if (std::isfinite(number))
        return number;
    return std::isnan(number) ? "nan" : number > 0 ? "inf" : "-inf";
}

Json tensorJson(const Tensor& tensor)
{
    int64_t index = 0;
    return axisJson(cast(tensor, writtenAs(tensor.dtype())), 0, index);
}

Json shapeJson(const Shape& shape)
{
    Json sizes = shape.hasRank() ? Json::array() : Json();
    for (const int64_t size : shape)
        sizes.push_back(size == unknownDim ? Json() : Json(size));
    return sizes;
}

std::string jsonLine(const Json& json)
{
    return json.dump(-1, ' ', true, Json::error_handler_t::replace);
}

} // namespace gs
