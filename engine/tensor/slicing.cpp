#include "engine/tensor/slicing.h"

#include "engine/tensor/cast.h"
#include "engine/tensor/selection.h"
#include "engine/tensor/strings.h"

namespace gs {
namespace {

using Kind = Subscript::Kind;

std::vector<std::string_view> piecesOf(std::string_view text, std::string_view separator)
{
    std::vector<std::string_view> pieces = split(text, separator);
    std::ranges::transform(pieces, pieces.begin(), trimmed);
    return pieces;
}

[[noreturn]] void failOnItem(std::string_view text)
{
    throw Error(fmt::format("'{}' is not an index or a slice", text), "Write a subscript such as 0, ..., 2:10:2.");
}

int64_t parseIndex(std::string_view text)
{
    const std::optional<int64_t> index = parseNumber<int64_t>(text);
    if (!index)
        failOnItem(text);
    return *index;
}

Subscript parseItem(std::string_view text)
{
    if (text == "...")
        return {Kind::Ellipsis};
    if (text == "None" || text == "newaxis")
        return {Kind::NewAxis};
    std::vector<std::string_view> parts = piecesOf(text, ":");
    if (parts.size() <= 1)
        return {.kind = Kind::Index, .isKnown = true, .begin = parseIndex(text)};
    if (parts.size() > 3)
        failOnItem(text);
    parts.resize(3);
    const auto number = [&](int part) { return parts[part].empty() ? 1 : parseIndex(parts[part]); };
    return {Kind::Range, true, !parts[0].empty(), !parts[1].empty(), number(0), number(1), number(2)};
}

std::vector<Subscript> parseSubscript(std::string_view text)
{
    std::vector<std::string_view> pieces = piecesOf(text, ",");
    if (!pieces.empty() && pieces.back().empty())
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
