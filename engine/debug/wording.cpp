#include "engine/debug/wording.h"

#include "engine/tensor/text.h"

#include <iomanip>
#include <numeric>
#include <sstream>

namespace gs {
namespace {

size_t editDistance(std::string_view from, std::string_view to)
{
    std::vector<size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        size_t diagonal = row[0]++;
        for (size_t column = 1; column < row.size(); ++column) {
            const size_t best = std::min({row[column] + 1, row[column - 1] + 1, diagonal + (letter != to[column - 1])});
            diagonal = std::exchange(row[column], best);
        }
    }
    return row.back();
}

} // namespace

std::string printableLines(std::string_view text)
{
    std::string result;
    for (size_t end = text.find_first_of("\n\t"); end != std::string_view::npos; end = text.find_first_of("\n\t")) {
        result += printable(text.substr(0, end)) + text[end];
        text.remove_prefix(end + 1);
    }
    return result + printable(text);
}

std::string takeWord(std::string_view& text)
{
    std::istringstream stream{std::string(text)};
    std::string word;
    stream >> std::quoted(word);
    text = stream.good() ? trimmed(text.substr(stream.tellg())) : std::string_view{};
    return word;
}

std::string suggestion(std::string_view word, const std::vector<std::string>& names)
{
    const size_t mostSlips = word.size() < 4 ? 1 : 2;
    const auto distance = [&](const std::string& name) { return editDistance(word, name); };
    const auto nearest = std::ranges::min_element(names, {}, distance);
    return nearest != names.end() && distance(*nearest) <= mostSlips ? fmt::format("Did you mean {}? ", *nearest) : "";
}

int64_t parseCount(std::string_view text, std::string_view what)
{
    text = trimmed(text);
    const std::optional<int64_t> count = parseNumber<int64_t>(text);
    require(count >= 0, "{} must be a whole number from 0 up, not \"{}\"", what, text);
    return *count;
}

} // namespace gs
