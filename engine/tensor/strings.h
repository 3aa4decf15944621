#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <vector>

namespace gs {

/// A number and nothing else, such as "+12", "1.5e3", "nan" or "-inf". Nothing if T cannot hold it.
template <class T>
std::optional<T> parseNumber(std::string_view text)
{
    constexpr std::string_view typographicMinus = "\u2212";
    if (text.starts_with(typographicMinus) && !text.substr(typographicMinus.size()).starts_with(typographicMinus))
        [[unlikely]]
        return parseNumber<T>(std::string(1, '-').append(text.substr(typographicMinus.size())));
    if (text.starts_with('+') && !text.starts_with("+-"))
        text.remove_prefix(1);
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc{} && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

/// "true" or "false" in any letter case.
std::optional<bool> parseBool(std::string_view text);

std::string_view trimmed(std::string_view text);
std::string lowerCase(std::string_view text);
/// The parts between separators. An empty text has none.
std::vector<std::string_view> split(std::string_view text, std::string_view separator);

} // namespace gs
