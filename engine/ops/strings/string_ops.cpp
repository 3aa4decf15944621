// Ops that turn each string into another, or into a number.

#include "engine/ops/strings/mapping.h"
#include "engine/ops/strings/numbers.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/dispatch.h"
#include "engine/tensor/text.h"
#include "engine/tensor/view.h"

#include <fmt/printf.h>
#include <google/protobuf/stubs/strutil.h>
#include <re2/re2.h>

namespace gs {
namespace {

std::string stripped(const std::string& text)
{
    return std::string(withoutBlanks(text));
}

bool countsCharacters(const Node& node)
{
    return choiceOf(node, "unit", {"BYTE", "UTF8_CHAR"}) == 1;
}

bool startsCharacter(char byte)
{
    return (byte & 0xc0) != 0x80;
}

int64_t lengthOf(std::string_view text, bool inCharacters)
{
    return inCharacters ? std::ranges::count_if(text, startsCharacter) : std::ssize(text);
}

/// How many bytes the first `count` units take.
size_t prefixBytes(std::string_view text, int64_t count, bool inCharacters)
{
    if (!inCharacters)
        return count;
    size_t bytes = 0;
    while (bytes < text.size() && !(startsCharacter(text[bytes]) && count-- == 0))
        ++bytes;
    return bytes;
}

Kernel stringLength(const Node& node)
{
    return mapping([inCharacters = countsCharacters(node)](const std::string& text) {
        return static_cast<int32_t>(lengthOf(text, inCharacters));
    });
}

struct Substr {
    explicit Substr(const Node& node)
        : inCharacters(countsCharacters(node))
    {
    }

    Shape shape(const Operands& in) const { return broadcast(in.shape(0), merge(in.shape(1), in.shape(2))); }

    std::string_view cut(std::string_view text, int64_t position, int64_t length) const
    {
        const int64_t size = lengthOf(text, inCharacters);
        if (position < -size || position > size)
            fail("position {} is out of range for '{}'", position, printable(text));
        text.remove_prefix(prefixBytes(text, position < 0 ? position + size : position, inCharacters));
        return length < 0 ? text : text.substr(0, prefixBytes(text, length, inCharacters));
    }

    void run(Call& call, const Shape& shape) const
    {
        const Tensor texts = repeated(call.in(0), shape);
        const Tensor positions = repeated(call.in(1), shape);
        const Tensor lengths = repeated(call.in(2), shape);
        auto* results = call.allocate(0, DType::String, shape).mutableData<std::string>();
        for (int64_t at = 0; at < texts.size(); ++at)
            results[at] = cut(texts.data<std::string>()[at], Ints(positions)[at], Ints(lengths)[at]);
    }

    bool inCharacters;
};

template <class T>
T numberIn(const std::string& text)
{
    const std::optional<T> number = numberInText<T>(text);
    if (!number)
        fail("cannot read '{}' as {}", printable(text), dtypeOf<T>);
    return *number;
}

Kernel stringToNumber(const Node& node)
{
    return dispatch<Join<Join<Floats, Indices>, Types<uint32_t, uint64_t>>>(
        node.attr<DType>("out_type"), []<class T>() { return mapping(numberIn<T>); });
}

/// The start of a printf conversion, up to its letter.
std::string conversionPrefix(const Node& node)
{
    constexpr int64_t widest = 1 << 16;
    const auto fill = node.attr<std::string>("fill");
    const auto width = node.attr<int64_t>("width");
    const auto precision = node.attr<int64_t>("precision");
    require(fill.size() <= 1 && fill.find_first_not_of(" +-0#") == fill.npos,
            "the fill must be one of ' +-0#', but is '{}'", fill);
    require(width <= widest && precision <= widest, "width {} or precision {} is too large", width, precision);
    return "%" + fill + (width > 0 ? std::to_string(width) : "")
        + (precision >= 0 ? fmt::format(".{}", precision) : "");
}

Kernel asString(const Node& node)
{
    const auto dtype = node.attr<DType>("T");
    const bool isInexact = isFloat(dtype) || isComplex(dtype);
    const bool scientific = node.attr<bool>("scientific");
    const bool shortest = node.attr<bool>("shortest");
    require(!(scientific && shortest), "scientific and shortest cannot both be set");
    require(isInexact || !(scientific || shortest || node.attr<int64_t>("precision") >= 0),
            "scientific, shortest and precision do not apply to {}", dtype);
    const char letter = shortest ? 'g' : scientific ? 'e' : isInexact ? 'f' : dtype == DType::String ? 's' : 'd';
    const DType wide = isFloat(dtype) ? DType::Float64 : isComplex(dtype) ? DType::Complex128 : dtype;
    return [wide, format = conversionPrefix(node) + letter](Call& call) {
        const Tensor input = cast(call.in(0), isInteger(wide) && wide != DType::UInt64 ? DType::Int64 : wide);
        auto* text = call.allocate(0, DType::String, input.shape()).mutableData<std::string>();
        dispatch<Types<double, Complex128, int64_t, uint64_t, bool, std::string>>(input.dtype(), [&]<class T>() {
            for (const T& value : input.values<T>()) {
                if constexpr (std::is_same_v<T, bool>)
                    *text++ = value ? "true" : "false";
                else if constexpr (isComplexType<T>)
                    *text++ = fmt::sprintf("(" + format + "," + format + ")", value.real(), value.imag());
                else if constexpr (std::is_same_v<T, uint64_t>)
                    *text++ = fmt::sprintf(format.substr(0, format.size() - 1) + 'u', value);
                else
                    *text++ = fmt::sprintf(format, value);
            }
        });
    };
}

/// A pattern from an attribute or from input 1, compiled again only when it changes.
class Pattern {
public:
    explicit Pattern(const Node& node)
        : m_fixed(node.attrOr<std::string>("pattern", ""))
    {
    }

    const RE2& in(const Call& call)
    {
        const std::string& source = call.inputCount() > 1 ? call.in(1).item<std::string>() : m_fixed;
        if (!m_compiled || m_compiled->pattern() != source)
            m_compiled = std::make_shared<RE2>(source, RE2::Quiet);
        require(m_compiled->ok(), "the pattern '{}' is wrong: {}", source, m_compiled->error());
        return *m_compiled;
    }

private:
    std::string m_fixed;
    std::shared_ptr<RE2> m_compiled;
};

Kernel regexFullMatch(const Node& node)
{
    return [pattern = Pattern(node)](Call& call) mutable {
        mapStrings(call, [&regex = pattern.in(call)](const std::string& text) { return RE2::FullMatch(text, regex); });
    };
}

Kernel regexReplace(const Node& node)
{
    return [pattern = Pattern(node), fixed = node.attrOr<std::string>("rewrite", ""),
            everywhere = node.attr<bool>("replace_global")](Call& call) mutable {
        const RE2& regex = pattern.in(call);
        const std::string& rewrite = call.inputCount() > 2 ? call.in(2).item<std::string>() : fixed;
        mapStrings(call, [&](std::string text) {
            if (everywhere)
                RE2::GlobalReplace(&text, regex, rewrite);
            else
                RE2::Replace(&text, regex, rewrite);
            return text;
        });
    };
}

Kernel encodeBase64(const Node& node)
{
    using namespace google::protobuf;
    return mapping([pads = node.attr<bool>("pad")](const std::string& bytes) {
        std::string text;
        if (pads)
            WebSafeBase64EscapeWithPadding(bytes, &text);
        else
            WebSafeBase64Escape(bytes, &text);
        return text;
    });
}

std::string decodedBase64(const std::string& text)
{
    std::string bytes;
    if (!google::protobuf::WebSafeBase64Unescape(text, &bytes))
        fail("'{}' is not web-safe base64", printable(text.substr(0, 60)));
    return bytes;
}

} // namespace

void addStringOps(OpRegistry& ops)
{
    ops.add({
        {"StringStrip", always(mapping(stripped)), shapeOfInput()},
        {"StringLength", stringLength, shapeOfInput()},
        opFrom<Substr>("Substr"),
        {"StringToNumber", stringToNumber, shapeOfInput()},
        {"AsString", asString, shapeOfInput()},
        {"RegexFullMatch", regexFullMatch, shapeOfInput()},
        {"RegexReplace", regexReplace, shapeOfInput()},
        {"EncodeBase64", encodeBase64, shapeOfInput()},
        {"DecodeBase64", always(mapping(decodedBase64)), shapeOfInput()},
    });
    ops.alias("RegexFullMatch", {"StaticRegexFullMatch"});
    ops.alias("RegexReplace", {"StaticRegexReplace"});
}

} // namespace gs
