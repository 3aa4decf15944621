// Ops that know about characters, through ICU.

#include "engine/ops/sparse/ragged.h"
#include "engine/ops/strings/mapping.h"

#include <unicode/locid.h>
#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/uscript.h>

namespace gs {
namespace {

Kernel changeCase(const Node& node)
{
    const bool toUpper = node.op == "StringUpper";
    if (choiceOf(node, "encoding", {"", "utf-8"}) == 0) {
        return mapping([from = toUpper ? 'a' : 'A'](std::string text) {
            for (char& letter : text)
                letter ^= letter >= from && letter < from + 26 ? 'a' - 'A' : 0;
            return text;
        });
    }
    return mapping([toUpper](const std::string& text) {
        auto letters = icu::UnicodeString::fromUTF8(text);
        const icu::Locale& locale = icu::Locale::getRoot();
        std::string result;
        (toUpper ? letters.toUpper(locale) : letters.toLower(locale)).toUTF8String(result);
        return result;
    });
}

std::shared_ptr<UConverter> converterNamed(const std::string& name)
{
    UErrorCode status = U_ZERO_ERROR;
    // ICU would take a path for a file of its own to load.
    const bool isName = !name.empty() && name.find_first_of("/\\") == name.npos;
    std::shared_ptr<UConverter> converter(isName ? ucnv_open(name.c_str(), &status) : nullptr, ucnv_close);
    require(converter != nullptr, "the encoding '{}' is unknown", name);
    ucnv_setToUCallBack(converter.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
    return converter;
}

/// Converts between bytes and code points, treating bad ones as the node's attributes say.
class Codec {
public:
    explicit Codec(const Node& node)
        : m_input(converterNamed(node.attrOr<std::string>("input_encoding", "UTF-8")))
        , m_output(converterNamed(node.attrOr<std::string>("output_encoding", "UTF-8")))
        , m_onError(static_cast<OnError>(choiceOf(node, "errors", {"replace", "ignore", "strict"})))
        , m_replacement(static_cast<UChar32>(node.attr<int64_t>("replacement_char")))
        , m_replacesControls(node.attrOr("replace_control_characters", false))
    {
    }

    void decode(std::string_view text, std::vector<UChar32>& characters, std::vector<int64_t>& offsets) const
    {
        ucnv_reset(m_input.get());
        for (const char* next = text.begin(); next < text.end();) {
            const char* start = next;
            UErrorCode status = U_ZERO_ERROR;
            const UChar32 character = ucnv_getNextUChar(m_input.get(), &next, text.end(), &status);
            if (status == U_INDEX_OUTOFBOUNDS_ERROR)
                break;
            next = std::max(next, start + U_FAILURE(status));
            const bool isBad = U_FAILURE(status) || (m_replacesControls && character < ' ');
            require(U_SUCCESS(status) || m_onError != OnError::Fail, "byte {} of a string is not valid in its encoding",
                    start - text.begin());
            if (isBad && m_onError == OnError::Skip)
                continue;
            characters.push_back(isBad ? m_replacement : character);
            offsets.push_back(start - text.begin());
        }
    }

    std::string encode(std::span<const UChar32> characters) const
    {
        icu::UnicodeString text;
        for (const UChar32 character : characters) {
            const bool isBad = character < 0 || character > UCHAR_MAX_VALUE || U_IS_SURROGATE(character);
            require(!isBad || m_onError != OnError::Fail, "{} is not a Unicode character", character);
            if (!isBad || m_onError == OnError::Replace)
                text.append(isBad ? m_replacement : character);
        }
        std::string bytes(size_t{4} * text.length(), '\0');
        UErrorCode status = U_ZERO_ERROR;
        bytes.resize(text.extract(bytes.data(), static_cast<int32_t>(bytes.size()), m_output.get(), status));
        require(U_SUCCESS(status), "cannot encode a string: {}", u_errorName(status));
        return bytes;
    }

private:
    enum class OnError { Replace, Skip, Fail };

    std::shared_ptr<UConverter> m_input;
    std::shared_ptr<UConverter> m_output;
    OnError m_onError;
    UChar32 m_replacement;
    bool m_replacesControls;
};

Kernel decode(const Node& node)
{
    return [codec = Codec(node), splitsType = node.attr<DType>("Tsplits")](Call& call) {
        std::vector<UChar32> characters;
        std::vector<int64_t> offsets;
        std::vector<int64_t> splits{0};
        for (const std::string& text : call.in(0).values<std::string>()) {
            codec.decode(text, characters, offsets);
            splits.push_back(std::ssize(characters));
        }
        storeInts(call.out(0), splitsType, splits);
        call.out(1) = Tensor::from(characters);
        if (call.outputCount() > 2)
            call.out(2) = Tensor::from(offsets);
    };
}

void decodeShapes(Inference& inference)
{
    ruleFrom(anyVector)(inference);
    inference.set(0, {addDims(inference.shape(0).size(), 1)});
}

Kernel encode(const Node& node)
{
    return [codec = Codec(node)](Call& call) {
        const std::span<const UChar32> characters = call.in(0).values<UChar32>();
        const std::vector<int64_t> splits = checkedSplits(call.in(1), std::ssize(characters));
        auto* texts = call.allocate(0, DType::String, {std::ssize(splits) - 1}).mutableData<std::string>();
        for (size_t row = 0; row + 1 < splits.size(); ++row)
            texts[row] = codec.encode(characters.subspan(splits[row], splits[row + 1] - splits[row]));
    };
}

Shape encodedShape(const Operands& in)
{
    return {std::max(unknownDim, in.shape(1).withRank(1)[0] - 1)};
}

Kernel transcode(const Node& node)
{
    return mapping([codec = Codec(node)](const std::string& text) {
        std::vector<UChar32> characters;
        std::vector<int64_t> offsets;
        codec.decode(text, characters, offsets);
        return codec.encode(characters);
    });
}

void script(Call& call)
{
    auto* scripts = call.allocate(0, DType::Int32, call.in(0).shape()).mutableData<int32_t>();
    for (const UChar32 character : call.in(0).values<UChar32>()) {
        UErrorCode status = U_ZERO_ERROR;
        *scripts++ = uscript_getScript(character, &status);
    }
}

} // namespace

void addUnicodeOps(OpRegistry& ops)
{
    ops.add({
        {"StringLower", changeCase, shapeOfInput()},
        {"UnicodeDecode", decode, decodeShapes},
        {"UnicodeEncode", encode, ruleFrom(encodedShape)},
        {"UnicodeTranscode", transcode, shapeOfInput()},
        {"UnicodeScript", always(script), shapeOfInput()},
    });
    ops.alias("StringLower", {"StringUpper"});
    ops.alias("UnicodeDecode", {"UnicodeDecodeWithOffsets"});
}

} // namespace gs
