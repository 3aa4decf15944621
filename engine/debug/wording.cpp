#include "engine/debug/wording.h"

#include "engine/tensor/text.h"

#include <charconv>
#include <iomanip>
#include <sstream>

namespace gs {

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

int64_t parseCount(std::string_view text, std::string_view what)
{
    text = trimmed(text);
    int64_t count = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    require(error == std::errc{} && end == text.data() + text.size() && count >= 0,
            "{} must be a whole number from 0 up, not \"{}\"", what, text);
    return count;
}

} // namespace gs
