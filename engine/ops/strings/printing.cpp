#include "engine/ops/strings/printing.h"

#include "engine/tensor/cast.h"
#include "engine/tensor/text.h"

#include <charconv>

namespace gs {
namespace {

/// The short form if it reads back as the same number.
template <class T>
std::string floatText(T value)
{
    constexpr int digits = std::numeric_limits<T>::digits10;
    if (std::isnan(value))
        return std::signbit(value) ? "-nan" : "nan";
    const std::string text = fmt::format("{:.{}g}", value, digits);
    T parsed = 0;
    std::from_chars(text.data(), text.data() + text.size(), parsed);
    return parsed == value ? text : fmt::format("{:.{}g}", value, std::numeric_limits<T>::max_digits10);
}

std::string escaped(std::string_view text)
{
    constexpr std::string_view special = "\n\r\t\"'\\";
    constexpr std::string_view letters = "nrt\"'\\";
    std::string result;
    for (const unsigned char byte : text) {
        if (const size_t found = special.find(static_cast<char>(byte)); found != special.npos)
            result += {'\\', letters[found]};
        else if (byte < ' ' || byte == 0x7f)
            result += fmt::format("\\{:03o}", byte);
        else
            result += static_cast<char>(byte);
    }
    return result;
}

std::string printedElement(const Tensor& tensor, int64_t index, bool quotes)
{
    const Tensor element = tensor.window(index, {});
    if (element.dtype() == DType::String)
        return fmt::format("{0}{1}{0}", quotes ? "\"" : "", escaped(element.item<std::string>()));
    if (element.dtype() == DType::Float64)
        return floatText(element.item<double>());
    if (isFloat(element.dtype()))
        return floatText(cast(element, DType::Float32).item<float>());
    if (element.dtype() == DType::Bool)
        return element.item<bool>() ? "1" : "0";
    return isComplex(element.dtype()) ? "?" : elementText(tensor, index);
}

void appendLeading(std::string& text, const Tensor& tensor, int axis, int64_t& next, int64_t limit)
{
    const bool isLast = axis == tensor.rank() - 1;
    int64_t position = 0;
    for (; position < tensor.dim(axis) && next < limit; ++position) {
        if (isLast) {
            text += (position > 0 ? " " : "") + printedElement(tensor, next++, false);
        } else {
            text += '[';
            appendLeading(text, tensor, axis + 1, next, limit);
            text += ']';
        }
    }
    if (isLast && axis > 0 && position < tensor.dim(axis))
        text += "...";
}

void appendOuter(std::string& text, const Tensor& tensor, int axis, int64_t offset, int64_t limit)
{
    if (axis == tensor.rank()) {
        text += printedElement(tensor, offset, true);
        return;
    }
    const int inner = tensor.rank() - 1 - axis;
    const std::string gap = inner == 0 ? " " : std::string(inner, '\n') + std::string(axis + 1, ' ');
    const int64_t size = tensor.dim(axis);
    text += '[';
    for (int64_t position = 0; position < size; ++position) {
        if (position > 0 || limit == 0)
            text += gap;
        if (position == limit && size > 2 * limit) {
            text += "...";
            position = size - limit - 1;
        } else {
            appendOuter(text, tensor, axis + 1, offset * size + position, limit);
        }
    }
    text += ']';
}

int64_t shownOf(const Tensor& tensor, int64_t limit)
{
    return limit < 0 ? tensor.size() : std::min(limit, tensor.size());
}

} // namespace

std::string leadingElementsText(const Tensor& tensor, int64_t limit)
{
    std::string text;
    int64_t next = 0;
    appendLeading(text, tensor.rank() == 0 ? tensor.reshaped({1}) : tensor, 0, next, shownOf(tensor, limit));
    return next < tensor.size() ? text + "..." : text;
}

std::string outerElementsText(const Tensor& tensor, int64_t limit)
{

    std::string text;
    appendOuter(text, tensor, 0, 0, shownOf(tensor, limit));
    return text;
}

} // namespace gs
