#pragma once

#include "engine/tensor/strings.h"

#include <cctype>

namespace gs {

inline constexpr std::string_view blanks = " \t\n\v\f\r";

inline std::string_view withoutBlanks(std::string_view text)
{
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// Such as "-0x1.8p1".
inline std::optional<double> hexadecimalFloat(std::string_view text)
{
    const bool isNegative = text.starts_with('-');
    text.remove_prefix(isNegative || text.starts_with('+'));
    if (text.size() < 3 || !(text.starts_with("0x") || text.starts_with("0X"))
        || (text[2] != '.' && !std::isxdigit(static_cast<unsigned char>(text[2]))))
        return std::nullopt;
    double value = 0;
    const auto [end, error] = std::from_chars(text.begin() + 2, text.end(), value, std::chars_format::hex);
    return error == std::errc{} && end == text.end() ? std::optional(isNegative ? -value : value) : std::nullopt;
}

/// A number as TensorFlow reads one: in ASCII, between any blanks. A float may be hexadecimal, and becomes infinite
/// or zero if it is out of range.
template <class T>
std::optional<T> numberInText(std::string_view text)
{
    text = withoutBlanks(text);
    if (text.empty() || static_cast<unsigned char>(text.front()) > 0x7f)
        return std::nullopt;
    if (const std::optional<T> number = parseNumber<T>(text); number || std::is_integral_v<T>)
        return number;
    if (const std::optional<long double> wide = parseNumber<long double>(text))
        return static_cast<T>(*wide);
    return std::optional<T>(hexadecimalFloat(text));
}

} // namespace gs
