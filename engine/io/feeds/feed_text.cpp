#include "engine/io/feeds/feed_text.h"

#include "engine/tensor/error.h"
#include "engine/tensor/strings.h"

#include <fmt/ranges.h>

namespace gs {
namespace {

constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz";

std::string unescaped(std::string_view text)
{
    std::string value;
    for (size_t at = 0; at < text.size(); ++at) {
        uint8_t byte = 0;
        const char* digits = text.data() + at + 1;
        const bool isEscape =
            text[at] == '%' && at + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        value += isEscape ? static_cast<char>(byte) : text[at];
        at += isEscape ? 2 : 0;
    }
    return value;
}

/// Where the options start. A question mark within quotes or brackets, or in a file's name, starts none.
size_t optionsMark(std::string_view text)
{
    const size_t mark = text.rfind('?');
    if (mark == std::string_view::npos)
        return mark;
    const std::string_view source = text.substr(0, mark);
    const std::string_view options = text.substr(mark + 1);
    const size_t keyEnd = options.find_first_not_of(letters);
    const bool takesOptions =
        source.starts_with('@') || source.ends_with(')') || source.find_first_not_of(letters) == std::string_view::npos;
    const bool isOptions =
        options.empty() ? source.starts_with('@') : keyEnd > 0 && keyEnd < options.size() && options[keyEnd] == '=';
    return takesOptions && isOptions ? mark : std::string_view::npos;
}

} // namespace

std::string escapedOption(std::string_view value)
{
    std::string text;
    for (const unsigned char byte : value) {
        const bool isSpecial =
            byte < ' ' || std::string_view("%&?,/()").find(static_cast<char>(byte)) != std::string_view::npos;
        text += isSpecial ? fmt::format("%{:02X}", byte) : std::string(1, static_cast<char>(byte));
    }
    return text;
}

FeedText::FeedText(std::string_view text)
{
    const size_t mark = optionsMark(text);
    m_source = text.substr(0, mark);
    if (mark == std::string_view::npos)
        return;
    for (const std::string_view option : split(text.substr(mark + 1), "&")) {
        const size_t equals = std::min(option.find('='), option.size());
        m_options[std::string(option.substr(0, equals))] = option.substr(std::min(equals + 1, option.size()));
    }
}

FeedText FeedText::ofSource(std::string source)
{
    FeedText text;
    text.m_source = std::move(source);
    return text;
}

std::string FeedText::toString() const
{
    std::vector<std::string> options;
    for (const auto& [key, value] : m_options)
        options.push_back(key + "=" + value);
    const bool needsMark =
        !options.empty() || (m_source.starts_with('@') && optionsMark(m_source) != std::string_view::npos);
    return needsMark ? fmt::format("{}?{}", m_source, fmt::join(options, "&")) : m_source;
}

std::filesystem::path FeedText::file(const std::filesystem::path& folder) const
{
    // A shell leaves the tilde alone in the middle of a word such as x=@~/photo.jpg.
    if (const char* home = std::getenv("HOME"); home && m_source.starts_with("@~/"))
        return home + m_source.substr(2);
    return m_source.starts_with('@') ? folder / m_source.substr(1) : std::filesystem::path();
}

std::string_view FeedText::function() const
{
    const std::string_view source = trimmed(m_source);
    const std::string_view name = source.substr(0, source.find_first_not_of(letters));
    const std::string_view rest = trimmed(source.substr(name.size()));
    return rest.empty() || (rest.starts_with('(') && rest.ends_with(')')) ? name : "";
}

std::string_view FeedText::arguments() const
{
    const size_t open = m_source.find('(');
    return open == std::string::npos ? "" : std::string_view(m_source).substr(open + 1, m_source.rfind(')') - open - 1);
}

std::string FeedText::option(const std::string& key) const
{
    return has(key) ? unescaped(m_options.at(key)) : "";
}

std::vector<std::string> FeedText::list(const std::string& key) const
{
    std::vector<std::string> values;
    if (has(key))
        std::ranges::transform(split(m_options.at(key), ","), std::back_inserter(values), unescaped);
    return values;
}

std::vector<double> FeedText::numbers(const std::string& key, std::string_view separator) const
{
    const std::string value = option(key);
    std::vector<double> numbers;
    for (const std::string_view word : split(value, separator)) {
        const auto number = parseNumber<double>(trimmed(word));
        require(number && std::isfinite(*number), "{}= takes numbers separated by {:?}, not {:?}", key, separator,
                value);
        numbers.push_back(*number);
    }
    return numbers;
}

std::optional<std::pair<double, double>> FeedText::span(const std::string& key) const
{
    const std::vector<double> ends = numbers(key, "..");
    require(!has(key) || ends.size() == 2, "{}= takes two numbers, as in -1..1, not {:?}", key, option(key));
    return has(key) ? std::optional(std::pair(ends[0], ends[1])) : std::nullopt;
}

std::string FeedText::choice(const std::string& key, const std::vector<std::string_view>& choices) const
{
    std::string value = has(key) ? lowerCase(option(key)) : std::string(choices.front());
    require(std::ranges::count(choices, value) > 0, "{}= takes one of {}, not {:?}", key, fmt::join(choices, ", "),
            value);
    return value;
}

void FeedText::allowOnly(const std::vector<std::string_view>& keys) const
{
    for (const auto& option : m_options) {
        if (std::ranges::count(keys, option.first) == 0)
            throw Error(fmt::format("this kind of feed has no option {:?}", option.first),
                        keys.empty() ? "Leave it out." : fmt::format("It takes: {}.", fmt::join(keys, ", ")));
    }
}

void FeedText::set(const std::string& key, const std::string& value)
{
    const std::vector<std::string_view> parts = split(value, ",");
    setList(key, {parts.begin(), parts.end()});
}

void FeedText::setList(const std::string& key, const std::vector<std::string>& values)
{
    std::vector<std::string> written;
    std::ranges::transform(values, std::back_inserter(written), escapedOption);
    if (values.empty())
        m_options.erase(key);
    else
        m_options[key] = fmt::to_string(fmt::join(written, ","));
}

} // namespace gs
