#include "engine/tensor/slicing.h"

#include "engine/tensor/cast.h"
#include "engine/tensor/selection.h"

#include <charconv>

namespace gs {
namespace {

using Kind = Subscript::Kind;

std::string_view trimmed(std::string_view text)
{
    const size_t first = text.find_first_not_of(" \t");
    return first == text.npos ? "" : text.substr(first, text.find_last_not_of(" \t") - first + 1);
}

std::vector<std::string_view> piecesOf(std::string_view text, char separator)
{
    std::vector<std::string_view> pieces;
    for (size_t start = 0; start <= text.size();) {
        const size_t end = std::min(text.find(separator, start), text.size());
        pieces.push_back(trimmed(text.substr(start, end - start)));
        start = end + 1;
    }
    return pieces;
}

[[noreturn]] void failOnItem(std::string_view text)
{
    throw Error(fmt::format("'{}' is not an index or a slice", text), "Write a subscript such as 0, ..., 2:10:2.");
}

int64_t parseIndex(std::string_view text)
{
    int64_t index = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), index);
    if (error != std::errc() || end != text.end())
        failOnItem(text);
    return index;
}

Subscript parseItem(std::string_view text)
{
    if (text == "...")
        return {Kind::Ellipsis};
    if (text == "None" || text == "newaxis")
        return {Kind::NewAxis};
    std::vector<std::string_view> parts = piecesOf(text, ':');
    if (parts.size() == 1)
        return {.kind = Kind::Index, .isKnown = true, .begin = parseIndex(text)};
    if (parts.size() > 3)
        failOnItem(text);
    parts.resize(3);
    const auto number = [&](int part) { return parts[part].empty() ? 1 : parseIndex(parts[part]); };
    return {Kind::Range, true, !parts[0].empty(), !parts[1].empty(), number(0), number(1), number(2)};
}

std::vector<Subscript> parseSubscript(std::string_view text)
{
    std::vector<std::string_view> pieces = piecesOf(text, ',');
    if (pieces.back().empty())
        pieces.pop_back();
    std::vector<Subscript> items(pieces.size());
    std::ranges::transform(pieces, items.begin(), parseItem);
    return items;
}

} // namespace

Tensor subscript(const Tensor& tensor, std::string_view text)
{
    const ElementSelection selection(tensor.shape(), parseSubscript(text));
    return selection.view.read(tensor, selection.shape);
}

Tensor withSubscript(const Tensor& tensor, std::string_view text, const Tensor& value)
{
    Tensor result = tensor;
    ElementSelection(tensor.shape(), parseSubscript(text)).assign(result, cast(value, tensor.dtype()));
    return result;
}

} // namespace gs
