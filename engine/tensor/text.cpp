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

void appendAxis(std::string& text, const Tensor& tensor, int axis, int64_t offset, int64_t edge, int64_t& budget)
{
    if (axis == tensor.rank()) {
        text += elementText(tensor, offset);
        --budget;
        return;
    }
    const int64_t length = tensor.dim(axis);
    const int64_t stride = tensor.shape().slice(axis + 1).size();
    text += '[';
    for (int64_t index = 0; index < length; ++index) {
        text += index > 0 ? ", " : "";
        if (budget <= 0) {
            text += "...";
            break;
        }
        if (index == edge && length > 2 * edge) {
            text += "..., ";
            index = length - edge;
        }
        appendAxis(text, tensor, axis + 1, offset + index * stride, edge, budget);
    }
    text += ']';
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
    if (tensor.size() == 0)
        return "[]";
    constexpr int64_t shownAtEachEnd = 3;
    std::string text;
    appendAxis(text, tensor, 0, 0, tensor.size() > limit ? shownAtEachEnd : tensor.size(), limit);
    return text;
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
