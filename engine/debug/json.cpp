#include "engine/debug/json.h"

#include "engine/tensor/cast.h"
#include "engine/tensor/text.h"

#include <fmt/compile.h>

namespace gs {
namespace {

void appendJson(std::string& text, const Json& json);

/// With the fewest digits that name the number in its own precision, so that 0.1 is not 0.10000000149011612.
template <class T>
void appendNumber(std::string& text, T number)
{
    if constexpr (std::is_floating_point_v<T>) {
        if (!std::isfinite(number))
            return appendJson(text, numberJson(number));
    }
    char digits[32];
    const std::string_view written(digits, fmt::format_to(digits, FMT_COMPILE("{}"), number));
    text += written;
    if (std::is_floating_point_v<T> && std::ranges::none_of(written, [](char c) { return c == '.' || c == 'e'; }))
        text += ".0";
}

void appendElement(std::string& text, const Tensor& tensor, int64_t index)
{
    switch (tensor.dtype()) {
    case DType::Float32:
        return appendNumber(text, tensor.elements<float>()[index]);
    case DType::Float64:
        return appendNumber(text, tensor.elements<double>()[index]);
    case DType::Complex128:
        return appendJson(text,
                          Json::array({numberJson(tensor.elements<Complex128>()[index].real()),
                                       numberJson(tensor.elements<Complex128>()[index].imag())}));
    case DType::Int64:
        return appendNumber(text, tensor.elements<int64_t>()[index]);
    case DType::UInt64:
        return appendNumber(text, tensor.elements<uint64_t>()[index]);
    case DType::Bool:
        return appendNumber(text, tensor.elements<bool>()[index]);
    case DType::String:
        return appendJson(text, tensor.elements<std::string>()[index]);
    default:
        return appendJson(text, elementText(tensor, index));
    }
}

void appendAxis(std::string& text, const Tensor& tensor, int axis, int64_t& index)
{
    if (axis == tensor.rank())
        return appendElement(text, tensor, index++);
    text += '[';
    for (int64_t at = 0, size = tensor.dim(axis); at < size; ++at) {
        if (at > 0)
            text += ',';
        appendAxis(text, tensor, axis + 1, index);
    }
    text += ']';
}

void appendJson(std::string& text, const Json& json)
{
    if (json.is_binary()) {
        text.append(json.get_binary().begin(), json.get_binary().end());
    } else if (json.type() == Json::value_t::number_integer) {
        appendNumber(text, json.get<int64_t>());
    } else if (json.is_structured()) {
        text += json.is_array() ? '[' : '{';
        for (auto item = json.begin(); item != json.end(); ++item) {
            if (item != json.begin())
                text += ',';
            if (json.is_object())
                text += jsonLine(item.key()) + ':';
            appendJson(text, *item);
        }
        text += json.is_array() ? ']' : '}';
    } else {
        text += json.dump(-1, ' ', true, Json::error_handler_t::replace);
    }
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
    // Such as [1000000000,0]: the shape says all there is to say.
    constexpr int64_t mostEmptyRows = 1000;
    int64_t rows = 1;
    for (const int64_t size : tensor.shape())
        rows *= std::max<int64_t>(size, 1);
    if (tensor.size() == 0 && rows > mostEmptyRows)
        return Json::array();
    int64_t index = 0;
    std::string text;
    appendAxis(text, cast(tensor, writtenAs(tensor.dtype())), 0, index);
    return Json::binary(std::vector<uint8_t>(text.begin(), text.end()));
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
    std::string text;
    appendJson(text, json);
    return text;
}

} // namespace gs
