#include "engine/io/arrays/npy_format.h"

#include "engine/io/files.h"
#include "engine/tensor/cast.h"
#include "engine/tensor/view.h"

#include <fmt/ranges.h>

#include <charconv>

namespace gs {
namespace {

constexpr std::pair<std::string_view, DType> typeCodes[] = {
    {"f4", DType::Float32},   {"f8", DType::Float64},     {"f2", DType::Half},   {"i1", DType::Int8},
    {"i2", DType::Int16},     {"i4", DType::Int32},       {"i8", DType::Int64},  {"u1", DType::UInt8},
    {"u2", DType::UInt16},    {"u4", DType::UInt32},      {"u8", DType::UInt64}, {"b1", DType::Bool},
    {"c8", DType::Complex64}, {"c16", DType::Complex128},
};

struct Header {
    DType dtype = DType::Invalid;
    int64_t itemSize = 0;
    bool isUnicode = false;
    bool isBigEndian = false;
    bool isFortran = false;
    Shape shape;
};

/// What follows a key in the header, which is a Python dictionary.
std::string_view valueOf(std::string_view text, std::string_view key)
{
    const size_t start = text.find_first_not_of(" :'\"", text.find_first_of(":", text.find(key)));
    require(start != std::string_view::npos, "the array's header is damaged: it has no {}", key);
    return text.substr(start);
}

int64_t wholeNumber(std::string_view text)
{
    int64_t number = -1;
    std::from_chars(text.data(), text.data() + text.size(), number);
    require(number >= 0, "the array's header is damaged: {:?} is not a size", text);
    return number;
}

Shape parseShape(std::string_view text)
{
    require(text.starts_with('('), "the array's header is damaged: its shape is not a tuple");
    text = text.substr(0, text.find(')'));
    Shape shape;
    for (size_t at = 1; (at = text.find_first_not_of(" ,", at)) != std::string_view::npos; at = text.find(',', at))
        shape.append(wholeNumber(text.substr(at)));
    return shape;
}

void parseType(std::string_view text, Header& header)
{
    if (text.starts_with('['))
        throw Error("the array is structured, with named fields", "Save each field as an array of its own.");
    header.isBigEndian = text.starts_with('>');
    const std::string_view code = text.substr(1, text.find_first_of("'\"") - 1);
    if (code.starts_with('O'))
        throw Error("the array holds pickled Python objects, which could run code",
                    "Convert it to numbers or strings with astype(), and save it again.");
    if (code.starts_with('S') || code.starts_with('U')) {
        header.dtype = DType::String;
        header.isUnicode = code.starts_with('U');
        header.itemSize = multiplyDims(wholeNumber(code.substr(1)), header.isUnicode ? 4 : 1);
        return;
    }
    const auto* known = std::ranges::find(typeCodes, code, &std::pair<std::string_view, DType>::first);
    if (known == std::end(typeCodes))
        throw Error(fmt::format("the array's dtype {:?} has no counterpart in TensorFlow", code),
                    "Convert it with astype(), and save it again.");
    header.dtype = known->second;
    header.itemSize = static_cast<int64_t>(elementSize(header.dtype));
}

Header readHeader(const ByteReader& read, int64_t size)
{
    char start[8] = {};
    if (size >= std::ssize(start))
        read(start, sizeof start);
    if (std::string_view(start, npyMagic.size()) != npyMagic)
        throw Error("this is not a NumPy array", "Write one with numpy.save().");
    const int lengthBytes = start[6] == 1 ? 2 : 4;
    uint32_t length = 0;
    read(&length, lengthBytes);
    constexpr uint32_t longestHeader = 1 << 20;
    require(length <= std::min<int64_t>(size, longestHeader), "the array's header is damaged or cut short");
    std::string text(length, '\0');
    read(text.data(), length);

    Header header;
    parseType(valueOf(text, "descr"), header);
    header.isFortran = valueOf(text, "fortran_order").starts_with("True");
    header.shape = parseShape(valueOf(text, "shape"));
    const int64_t held = size - std::ssize(start) - lengthBytes - length;
    if (multiplyDims(header.shape.size(), std::max<int64_t>(header.itemSize, 1)) > held)
        throw Error(fmt::format("the array is cut short: {} bytes cannot hold {} of shape {}", held, header.dtype,
                                header.shape),
                    "Copy or save it again.");
    return header;
}

Tensor readStrings(const ByteReader& read, const Header& header)
{
    Tensor tensor(DType::String, header.shape);
    std::string item(tensor.size() > 0 ? header.itemSize : 0, '\0');
    for (std::string& text : tensor.mutableValues<std::string>()) {
        read(item.data(), header.itemSize);
        const std::string padded = header.isUnicode ? toUtf8(item, header.isBigEndian ? "UTF-32BE" : "UTF-32LE") : item;
        text = padded.substr(0, padded.find_last_not_of('\0') + 1);
    }
    return tensor;
}

Tensor readNumbers(const ByteReader& read, const Header& header)
{
    Tensor tensor(header.dtype, header.shape);
    const std::span bytes(tensor.mutableElements<uint8_t>(), tensor.byteSize());
    read(bytes.data(), std::ssize(bytes));
    const int64_t width = isComplex(header.dtype) ? header.itemSize / 2 : header.itemSize;
    for (int64_t at = 0; header.isBigEndian && at < std::ssize(bytes); at += width)
        std::ranges::reverse(bytes.subspan(at, width));
    if (header.dtype == DType::Bool)
        std::ranges::transform(bytes, bytes.begin(), [](uint8_t byte) { return byte != 0; });
    return tensor;
}

Tensor fromFortranOrder(const Tensor& stored)
{
    std::vector<int64_t> reversed(stored.rank());
    std::iota(reversed.rbegin(), reversed.rend(), 0);
    return withAxes(stored.reshaped(permuted(stored.shape(), reversed)), reversed);
}

/// One row of bytes for each string.
Tensor paddedStrings(const Tensor& strings)
{
    int64_t width = 1;
    for (const std::string& text : strings.values<std::string>())
        width = std::max(width, std::ssize(text));
    Tensor bytes = Tensor::zeros(DType::UInt8, {strings.size(), width});
    char* target = bytes.mutableElements<char>();
    for (const std::string& text : strings.values<std::string>())
        std::ranges::copy(text, std::exchange(target, target + width));
    return bytes;
}

std::string headerFor(std::string_view type, const Shape& shape)
{
    constexpr size_t prefixSize = 10;
    constexpr size_t alignment = 64;
    std::string text = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}", type,
                                   fmt::join(shape.dims(), ", "), shape.rank() == 1 ? "," : "");
    text.append(alignment - 1 - (prefixSize + text.size()) % alignment, ' ').push_back('\n');
    return std::string(npyMagic) + '\1' + '\0' + char(text.size() & 0xff) + char(text.size() >> 8) + text;
}

} // namespace

Tensor decodeNpy(const ByteReader& read, int64_t size)
{
    const Header header = readHeader(read, size);
    const Tensor stored = header.dtype == DType::String ? readStrings(read, header) : readNumbers(read, header);
    return header.isFortran && stored.rank() > 1 ? fromFortranOrder(stored) : stored;
}

EncodedNpy encodeNpy(const Tensor& tensor)
{
    if (tensor.dtype() == DType::String) {
        const Tensor bytes = paddedStrings(tensor);
        return {headerFor(fmt::format("|S{}", bytes.dim(1)), tensor.shape()), bytes};
    }
    require(isNumeric(tensor.dtype()), "a {} cannot be saved as a NumPy array", tensor.dtype());
    const Tensor elements = tensor.dtype() == DType::BFloat16 ? cast(tensor, DType::Float32) : tensor;
    const DType dtype = storageOf(elements.dtype());
    const auto* code = std::ranges::find(typeCodes, dtype, &std::pair<std::string_view, DType>::second);
    return {headerFor(fmt::format("{}{}", elementSize(dtype) == 1 ? '|' : '<', code->first), tensor.shape()), elements};
}

} // namespace gs
