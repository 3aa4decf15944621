#include "engine/tensor/dtype.h"

#include <array>

namespace gs {
namespace {

struct Spelling {
    std::string_view python;
    std::string_view proto;
};

constexpr std::array<Spelling, 25> spellings{{
    {"unknown", "DT_INVALID"},
    {"float32", "DT_FLOAT"},
    {"float64", "DT_DOUBLE"},
    {"int32", "DT_INT32"},
    {"uint8", "DT_UINT8"},
    {"int16", "DT_INT16"},
    {"int8", "DT_INT8"},
    {"string", "DT_STRING"},
    {"complex64", "DT_COMPLEX64"},
    {"int64", "DT_INT64"},
    {"bool", "DT_BOOL"},
    {"qint8", "DT_QINT8"},
    {"quint8", "DT_QUINT8"},
    {"qint32", "DT_QINT32"},
    {"bfloat16", "DT_BFLOAT16"},
    {"qint16", "DT_QINT16"},
    {"quint16", "DT_QUINT16"},
    {"uint16", "DT_UINT16"},
    {"complex128", "DT_COMPLEX128"},
    {"float16", "DT_HALF"},
    {"resource", "DT_RESOURCE"},
    {"variant", "DT_VARIANT"},
    {"uint32", "DT_UINT32"},
    {"uint64", "DT_UINT64"},
    {"reference", "reference"},
}};

constexpr int lastFileType = static_cast<int>(DType::UInt64);

} // namespace

std::string_view nameOf(DType dtype)
{
    return spellings[static_cast<int>(dtype)].python;
}

std::optional<DType> dtypeNamed(std::string_view name)
{
    for (int code = 1; code <= lastFileType; ++code) {
        if (spellings[code].python == name || spellings[code].proto == name)
            return static_cast<DType>(code);
    }
    return std::nullopt;
}

DType dtypeFromProto(int dataType)
{
    constexpr int referenceOffset = 100;
    const int base = dataType > referenceOffset ? dataType - referenceOffset : dataType;
    return base > 0 && base <= lastFileType ? static_cast<DType>(base) : DType::Invalid;
}

} // namespace gs
