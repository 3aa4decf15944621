#include "engine/io/feeds/literal.h"

#include "engine/tensor/strings.h"

#include <google/protobuf/stubs/logging.h>
#include <google/protobuf/stubs/strutil.h>

namespace gs {
namespace {

constexpr std::string_view spaces = " \t\r\n";

std::optional<Complex128> parseComplex(std::string_view text)
{
    if (!text.ends_with('j'))
        return parseNumber<double>(text);
    text.remove_suffix(1);
    if (const auto imaginary = parseNumber<double>(text))
        return Complex128(0, *imaginary);
    for (size_t sign = 1; (sign = text.find_first_of("+-", sign)) != std::string_view::npos; ++sign) {
        const auto real = parseNumber<double>(text.substr(0, sign));
        if (const auto imaginary = parseNumber<double>(text.substr(sign)); real && imaginary)
            return Complex128(*real, *imaginary);
    }
    return std::nullopt;
}

bool isQuoted(std::string_view word)
{
    word.remove_prefix(word.starts_with('b') ? 1 : 0);
    return word.starts_with('"') || word.starts_with('\'');
}

std::optional<std::string> parseString(std::string_view word)
{
    if (!isQuoted(word))
        return std::nullopt;
    word.remove_prefix(word.starts_with('b') ? 2 : 1);
    word.remove_suffix(1);
    std::string text;
    const google::protobuf::LogSilencer silencer;
    google::protobuf::UnescapeCEscapeString(std::string(word), &text);
    return text;
}

/// Splits a literal into its words, and finds the shape that its brackets give.
class Scanner {
public:
    explicit Scanner(std::string_view text)
        : m_text(text)
    {
        while ((m_at = text.find_first_not_of(spaces, m_at)) != std::string_view::npos)
            scanToken();
        require(m_counts.size() == 1, "a bracket is not closed");
        require(m_counts.front() > 0, "there is no value");
        m_sizes.front() = m_counts.front();
    }

    const std::vector<std::string_view>& words() const { return m_words; }
    /// Several values without brackets around them are a list too.
    Shape shape() const { return Shape(std::span(m_sizes).subspan(m_sizes.front() == 1 ? 1 : 0)); }

private:
    void scanToken()
    {
        const char next = m_text[m_at];
        const bool followsValue = std::exchange(m_followsValue, next != ',' && next != '[' && next != '(');
        if (next == '[' || next == '(')
            open();
        else if (next == ']' || next == ')')
            close();
        else if (next == ',')
            require(followsValue, "a value is missing before the comma at character {}", m_at + 1);
        else
            return scanWord();
        ++m_at;
    }

    void open()
    {
        ++m_counts.back();
        m_counts.push_back(0);
        require(m_counts.size() <= Shape::maxRank, "lists are nested more than {} deep", Shape::maxRank);
        if (m_counts.size() > m_sizes.size()) {
            require(m_words.empty(), "lists and single values are mixed at character {}", m_at + 1);
            m_sizes.push_back(unknownDim);
        }
    }

    void close()
    {
        require(m_counts.size() > 1, "the bracket at character {} closes nothing", m_at + 1);
        int64_t& size = m_sizes[m_counts.size() - 1];
        require(size == unknownDim || size == m_counts.back(),
                "the list that ends at character {} has {} items, but those before it have {}", m_at + 1,
                m_counts.back(), size);
        size = m_counts.back();
        m_counts.pop_back();
    }

    void scanWord()
    {
        require(m_counts.size() == m_sizes.size(), "lists and single values are mixed at character {}", m_at + 1);
        const size_t end = isQuoted(m_text.substr(m_at)) ? endOfString() : m_text.find_first_of(" \t\r\n,[]()", m_at);
        m_words.push_back(m_text.substr(m_at, end - m_at));
        ++m_counts.back();
        m_at = end;
    }

    size_t endOfString() const
    {
        const size_t quote = m_text.find_first_of("\"'", m_at);
        size_t at = quote + 1;
        while (at < m_text.size() && m_text[at] != m_text[quote])
            at += m_text[at] == '\\' ? 2 : 1;
        require(at < m_text.size(), "the quote at character {} is not closed", quote + 1);
        return at + 1;
    }

    std::string_view m_text;
    size_t m_at = 0;
    bool m_followsValue = false;
    std::vector<std::string_view> m_words;
    std::vector<int64_t> m_counts{0}; ///< The items so far in each open list.
    std::vector<int64_t> m_sizes{unknownDim};
};

/// No value unless every word is a T.
template <class T>
Tensor parseAll(const Scanner& scanner, std::optional<T> (*parse)(std::string_view))
{
    Tensor tensor(dtypeOf<T>, scanner.shape());
    T* target = tensor.mutableData<T>();
    for (const std::string_view word : scanner.words()) {
        std::optional<T> value = parse(word);
        if (!value)
            return {};
        *target++ = std::move(*value);
    }
    return tensor;
}

} // namespace

Tensor parseLiteral(std::string_view text)
{
    const Scanner scanner(text);
    Tensor tensor;
    const auto attempt = [&](auto parse) { return (tensor = parseAll(scanner, parse)).hasValue(); };
    if (attempt(parseNumber<int64_t>) || attempt(parseNumber<uint64_t>) || attempt(parseNumber<double>)
        || attempt(parseBool) || attempt(parseComplex) || attempt(parseString))
        return tensor;
    for (const std::string_view word : scanner.words())
        require(parseComplex(word) || parseBool(word) || isQuoted(word), "{:?} is not a number or a quoted string",
                word);
    fail("numbers, strings and truth values cannot be mixed");
}

} // namespace gs
