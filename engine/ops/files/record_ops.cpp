// Tensors to and from raw bytes, CSV lines and serialized messages.

#include "engine/ops/files/serializing.h"
#include "engine/ops/strings/mapping.h"
#include "engine/ops/strings/numbers.h"
#include "engine/tensor/dispatch.h"

namespace gs {
namespace {

Kernel decodeRaw(const Node& node)
{
    const DType dtype = node.outputTypes[0];
    require(isNumeric(dtype), "raw bytes cannot be read as {}", dtype);
    return [dtype, isSwapped = !node.attr<bool>("little_endian")](Call& call) {
        const auto texts = call.in(0).values<std::string>();
        const bool isPadded = call.inputCount() > 1;
        const int64_t length = isPadded ? call.in(1).toInt() : texts.empty() ? 0 : std::ssize(texts[0]);
        const auto width = static_cast<int64_t>(elementSize(dtype));
        require(length % width == 0 && (length > 0 || !isPadded), "{} bytes do not make a whole number of {}", length,
                dtype);
        call.out() = Tensor::zeros(dtype, call.in(0).shape() + Shape{length / width});
        const std::span bytes(call.out().mutableElements<char>(), call.out().byteSize());
        for (int64_t index = 0; const std::string& text : texts) {
            require(isPadded || std::ssize(text) == length, "string {} has {} bytes, but the first has {}", index,
                    text.size(), length);
            text.copy(bytes.data() + index++ * length, length);
        }
        const int64_t part = isComplex(dtype) ? width / 2 : width;
        for (int64_t at = 0; isSwapped && at < std::ssize(bytes); at += part)
            std::ranges::reverse(bytes.subspan(at, part));
        if (dtype == DType::Bool)
            std::ranges::transform(bytes, bytes.begin(), [](char byte) { return byte != 0; });
    };
}

void rawShape(Inference& inference)
{
    const auto length = inference.inputCount() > 1 ? inference.toInt(1) : std::nullopt;
    const auto width = static_cast<int64_t>(elementSize(inference.out().dtype));
    inference.set(0, inference.shape(0) + Shape{length > 0 && width > 0 ? *length / width : unknownDim});
}

/// TensorFlow's rules are stricter than a CSV library's: a record is one line, and a stray quote is an error.
class CsvSplitter {
public:
    explicit CsvSplitter(const Node& node)
        : m_delimiter(node.attr<std::string>("field_delim"))
        , m_usesQuotes(node.attr<bool>("use_quote_delim"))
    {
        require(m_delimiter.size() == 1, "field_delim must be one character, not {:?}", m_delimiter);
    }

    std::vector<std::string> fieldsOf(std::string_view record) const
    {
        std::vector<std::string> fields;
        record.remove_prefix(std::min(record.find_first_not_of("\r\n"), record.size()));
        for (bool more = !record.empty(); more; record.remove_prefix(more ? 1 : 0)) {
            fields.push_back(m_usesQuotes && record.starts_with('"') ? takeQuoted(record) : takePlain(record));
            more = !record.empty();
        }
        return fields;
    }

private:
    std::string takePlain(std::string_view& rest) const
    {
        const std::string_view field = rest.substr(0, rest.find(m_delimiter));
        require(field.find_first_of(m_usesQuotes ? "\"\r\n" : "\r\n") == std::string_view::npos,
                "the unquoted field {:?} holds a quote or a line end", field);
        rest.remove_prefix(field.size());
        return std::string(field);
    }

    std::string takeQuoted(std::string_view& rest) const
    {
        std::string field;
        while (rest.starts_with('"')) {
            const size_t end = rest.find('"', 1);
            require(end != std::string_view::npos, "the quote in {:?} is not closed", rest);
            field += rest.substr(1, end);
            rest.remove_prefix(end + 1);
        }
        field.pop_back();
        require(rest.empty() || rest.starts_with(m_delimiter), "the quoted field {:?} is followed by {:?}", field,
                rest);
        return field;
    }

    std::string m_delimiter;
    bool m_usesQuotes;
};

void storeField(Tensor& column, int64_t record, const std::string& field)
{
    dispatch<Types<float, double, int32_t, int64_t, std::string>>(column.dtype(), [&]<class T>() {
        if constexpr (std::is_same_v<T, std::string>) {
            column.mutableData<T>()[record] = field;
        } else {
            const std::optional<T> value = numberInText<T>(field);
            require(value.has_value(), "the field {:?} in record {} is not a valid {}", field, record, column.dtype());
            column.mutableData<T>()[record] = *value;
        }
    });
}

Kernel decodeCsv(const Node& node)
{
    const auto selected = node.attr<std::vector<int64_t>>("select_cols");
    require(selected.empty()
                || (std::ssize(selected) == node.outputCount() && selected[0] >= 0 && std::ranges::is_sorted(selected)),
            "select_cols must give a rising column for each of the {} outputs", node.outputCount());
    return [selected, splitter = CsvSplitter(node), missing = node.attr<std::string>("na_value"),
            dtypes = node.outputTypes](Call& call) {
        for (int column = 0; column < call.outputCount(); ++column) {
            require(call.in(column + 1).size() <= 1, "column {} has several defaults", column);
            call.allocate(column, dtypes[column], call.in(0).shape());
        }
        for (int64_t record = 0; record < call.in(0).size(); ++record) {
            const auto fields = splitter.fieldsOf(call.in(0).data<std::string>()[record]);
            const int64_t last = selected.empty() ? call.outputCount() - 1 : selected.back();
            require(selected.empty() ? std::ssize(fields) - 1 == last : std::ssize(fields) > last,
                    "record {} has {} fields, but {} are expected", record, fields.size(),
                    static_cast<uint64_t>(last) + 1);
            for (int column = 0; column < call.outputCount(); ++column) {
                const std::string& field = fields[selected.empty() ? column : selected[column]];
                if (!field.empty() && field != missing) {
                    storeField(call.out(column), record, field);
                    continue;
                }
                require(call.in(column + 1).size() == 1, "field {} is required, but missing in record {}", column,
                        record);
                copyElements(call.out(column), record, call.in(column + 1), 0, 1);
            }
        }
    };
}

Kernel parseTensor(const Node& node)
{
    return [dtype = node.outputTypes[0]](Call& call) {
        call.out() = deserialized(call.in(0).item<std::string>());
        require(call.out().dtype() == dtype, "the serialized tensor is {}, not {}", call.out().dtype(), dtype);
    };
}

void serializeTensor(Call& call)
{
    call.out() = Tensor::scalar(serialized(call.in(0)));
}

Kernel decodeCompressed(const Node& node)
{
    const int kind = choiceOf(node, "compression_type", {"", "ZLIB", "GZIP"});
    return mapping([kind](const std::string& bytes) { return kind == 0 ? bytes : inflated(bytes, kind == 2); });
}

} // namespace

void addRecordOps(OpRegistry& ops)
{
    ops.add({
        {"DecodeRaw", decodeRaw, rawShape},
        {"DecodeCompressed", decodeCompressed, shapeOfInput()},
        {"DecodeJSONExample", always(mapping(exampleFromJson)), shapeOfInput()},
        {"DecodeCSV", decodeCsv, shapeOfInput()},
        {"ParseTensor", parseTensor, unknownShapes},
        {"SerializeTensor", always(serializeTensor), scalarShapes},
    });
    ops.alias("DecodeRaw", {"DecodePaddedRaw"});
}

} // namespace gs
