#include "engine/tensor/text.h"

#include "engine/tensor/cast.h"
#include "engine/tensor/dispatch.h"

#include <fmt/ranges.h>

namespace gs {
namespace {

std::string shortFloatText(const Tensor& element)
{
    const double value = element.toDouble();
    for (int digits = 1; digits < 5; ++digits) {
        const double rounded = std::strtod(fmt::format("{:.{}g}", value, digits).c_str(), nullptr);
        if (cast(Tensor::scalar(rounded), element.dtype()).isIdenticalTo(element))
            return fmt::to_string(rounded);
    }
    return std::isnan(value) ? "nan" : fmt::format("{:.5g}", value);
}

template <class T>
std::string numberText(T value)
{
    if constexpr (isComplexType<T>) {
        const std::string imaginary = numberText(value.imag());
        return numberText(value.real()) + (imaginary.starts_with('-') ? "" : "+") + imaginary + "j";
    } else if constexpr (std::is_floating_point_v<T>) {
        return std::isnan(value) ? "nan" : fmt::to_string(value);
    } else {
        return fmt::to_string(value);
    }
}

/// How much of a tensor to show.
struct Extent {
    int64_t edge; ///< At each end of an axis.
    int64_t elements; ///< Still to come.
    size_t stringBytes;
};

std::string shownElement(const Tensor& tensor, int64_t index, size_t stringBytes)
{
    if (tensor.dtype() != DType::String || tensor.data<std::string>()[index].size() <= stringBytes)
        return elementText(tensor, index);
    const std::string_view whole = tensor.data<std::string>()[index];
    return fmt::format("{:?}... ({} bytes)", whole.substr(0, stringBytes), whole.size());
}

void appendAxis(std::string& text, const Tensor& tensor, int axis, int64_t offset, Extent& extent)
{
    if (axis == tensor.rank()) {
        text += shownElement(tensor, offset, extent.stringBytes);
        --extent.elements;
        return;
    }
    const int64_t length = tensor.dim(axis);
    const int64_t stride = tensor.shape().slice(axis + 1).size();
    text += '[';
    for (int64_t index = 0; index < length; ++index) {
        text += index > 0 ? ", " : "";
        if (extent.elements <= 0) {
            text += "...";
            break;
        }
        if (index == extent.edge && length > 2 * extent.edge) {
            text += "..., ";
            index = length - extent.edge;
        }
        appendAxis(text, tensor, axis + 1, offset + index * stride, extent);
    }
    text += ']';
}

std::string nestedText(const Tensor& tensor, int64_t limit, size_t stringBytes)
{
    if (tensor.size() == 0)
        return "[]";
    constexpr int64_t shownAtEachEnd = 3;
    std::string text;
    Extent extent{tensor.size() > limit ? shownAtEachEnd : tensor.size(), limit, stringBytes};
    appendAxis(text, tensor, 0, 0, extent);
    return text;
}

} // namespace

std::string elementText(const Tensor& tensor, int64_t index)
{
    const Tensor element = tensor.window(index, {});
    switch (tensor.dtype()) {
    case DType::String:
        return fmt::format("{:?}", element.item<std::string>());
    case DType::Variant:
        return element.item<Variant>() ? element.item<Variant>()->describe() : "empty variant";
    case DType::Resource:
    case DType::Reference:
        return "handle";
    case DType::Half:
    case DType::BFloat16:
        return shortFloatText(element);
    default:
        return dispatch<Join<Numbers, Types<bool>>>(storageOf(tensor.dtype()),
                                                    [&]<class T>() { return numberText(element.item<T>()); });
    }
}

std::string tensorText(const Tensor& tensor, int64_t limit)
{
    return nestedText(tensor, limit, std::string::npos);
}

std::string tensorPreview(const Tensor& tensor, int64_t limit)
{
    constexpr int64_t bytesForAnElement = 20;
    return nestedText(tensor, limit, limit * bytesForAnElement);
}

std::string indexText(const Shape& shape, int64_t index)
{
    std::vector<int64_t> position = shape.strides();
    for (int64_t& place : position) {
        const int64_t stride = std::max<int64_t>(place, 1);
        place = index / stride;
        index %= stride;
    }
    return fmt::format("[{}]", fmt::join(position, ","));
}

std::string printable(std::string_view text)
{
    const std::string quoted = fmt::format("{:?}", text);
    std::string result;
    // Quotes and backslashes harm no terminal, so they stay as they were typed.
    for (size_t at = 1; at + 1 < quoted.size(); ++at) {
        if (quoted[at] == '\\' && (quoted[at + 1] == '"' || quoted[at + 1] == '\\'))
            ++at;
        result += quoted[at];
    }
    return result;
}

} // namespace gs
