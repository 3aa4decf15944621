#include "engine/tensor/strings.h"

#include <algorithm>
#include <locale>

namespace gs {

std::optional<bool> parseBool(std::string_view text)
{
    const std::string word = lowerCase(text);
    return word == "true" || word == "false" ? std::optional(word == "true") : std::nullopt;
}

std::string_view trimmed(std::string_view text)
{
    constexpr std::string_view spaces = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
    return text.substr(0, text.find_last_not_of(spaces) + 1);
}

std::string lowerCase(std::string_view text)
{
    std::string lower(text);
    std::use_facet<std::ctype<char>>(std::locale::classic()).tolower(lower.data(), lower.data() + lower.size());
    return lower;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator)
{
    std::vector<std::string_view> parts;
    for (size_t start = 0; !text.empty() && start <= text.size(); start += parts.back().size() + separator.size())
        parts.push_back(text.substr(start, text.find(separator, start) - start));
    return parts;
}

} // namespace gs
