#pragma once

#include "engine/tensor/error.h"

#include <complex>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace gs {

/// Numbered as in TensorFlow's files.
enum class DType : uint8_t {
    Invalid = 0,
    Float32 = 1,
    Float64 = 2,
    Int32 = 3,
    UInt8 = 4,
    Int16 = 5,
    Int8 = 6,
    String = 7,
    Complex64 = 8,
    Int64 = 9,
    Bool = 10,
    QInt8 = 11,
    QUInt8 = 12,
    QInt32 = 13,
    BFloat16 = 14,
    QInt16 = 15,
    QUInt16 = 16,
    UInt16 = 17,
    Complex128 = 18,
    Half = 19,
    Resource = 20, ///< Elements are int64 ids in a run's Resources.
    Variant = 21,
    UInt32 = 22,
    UInt64 = 23,
    Reference = 24, ///< Ours alone: the id of a reference variable, which is read when its consumer runs.
};

/// The 16-bit floats are storage only. Arithmetic on them goes through float32 (see cast()).
struct Half {
    uint16_t bits;
};
struct BFloat16 {
    uint16_t bits;
};

class Object;
using Variant = std::shared_ptr<const Object>;
using Complex64 = std::complex<float>;
using Complex128 = std::complex<double>;

// clang-format off
template <class T> inline constexpr DType dtypeOf = DType::Invalid;
template <> inline constexpr DType dtypeOf<float> = DType::Float32;
template <> inline constexpr DType dtypeOf<double> = DType::Float64;
template <> inline constexpr DType dtypeOf<Half> = DType::Half;
template <> inline constexpr DType dtypeOf<BFloat16> = DType::BFloat16;
template <> inline constexpr DType dtypeOf<int8_t> = DType::Int8;
template <> inline constexpr DType dtypeOf<int16_t> = DType::Int16;
template <> inline constexpr DType dtypeOf<int32_t> = DType::Int32;
template <> inline constexpr DType dtypeOf<int64_t> = DType::Int64;
template <> inline constexpr DType dtypeOf<uint8_t> = DType::UInt8;
template <> inline constexpr DType dtypeOf<uint16_t> = DType::UInt16;
template <> inline constexpr DType dtypeOf<uint32_t> = DType::UInt32;
template <> inline constexpr DType dtypeOf<uint64_t> = DType::UInt64;
template <> inline constexpr DType dtypeOf<bool> = DType::Bool;
template <> inline constexpr DType dtypeOf<Complex64> = DType::Complex64;
template <> inline constexpr DType dtypeOf<Complex128> = DType::Complex128;
template <> inline constexpr DType dtypeOf<std::string> = DType::String;
template <> inline constexpr DType dtypeOf<Variant> = DType::Variant;
// clang-format on

/// The dtype whose C++ type holds this one's elements: int8 for qint8, int64 for a resource.
constexpr DType storageOf(DType dtype)
{
    switch (dtype) {
    case DType::QInt8:
        return DType::Int8;
    case DType::QUInt8:
        return DType::UInt8;
    case DType::QInt16:
        return DType::Int16;
    case DType::QUInt16:
        return DType::UInt16;
    case DType::QInt32:
        return DType::Int32;
    case DType::Resource:
    case DType::Reference:
        return DType::Int64;
    default:
        return dtype;
    }
}

constexpr size_t elementSize(DType dtype)
{
    constexpr uint8_t sizes[] = {0, 4, 8, 4, 1,  2, 1, sizeof(std::string), 8, 8, 1, 1, 1, 4,
                                 2, 2, 2, 2, 16, 2, 8, sizeof(Variant),     4, 8, 8};
    return sizes[static_cast<int>(dtype)];
}

/// Elements can be copied as bytes.
constexpr bool isPlain(DType dtype)
{
    return dtype != DType::String && dtype != DType::Variant;
}
constexpr bool isFloat(DType dtype)
{
    return dtype == DType::Float32 || dtype == DType::Float64 || dtype == DType::Half || dtype == DType::BFloat16;
}
constexpr bool isComplex(DType dtype)
{
    return dtype == DType::Complex64 || dtype == DType::Complex128;
}
constexpr bool isUnsigned(DType dtype)
{
    return dtype == DType::UInt8 || dtype == DType::UInt16 || dtype == DType::UInt32 || dtype == DType::UInt64;
}
constexpr bool isInteger(DType dtype)
{
    return isUnsigned(dtype) || dtype == DType::Int8 || dtype == DType::Int16 || dtype == DType::Int32
        || dtype == DType::Int64;
}
/// Numbers of any kind, quantized ones and bool included.
constexpr bool isNumeric(DType dtype)
{
    return isPlain(dtype) && dtype != DType::Invalid && dtype != DType::Resource && dtype != DType::Reference;
}

/// As Python spells it: "float32".
std::string_view nameOf(DType dtype);
/// From "float32" or "DT_FLOAT".
std::optional<DType> dtypeNamed(std::string_view name);
/// From a file's DataType. A reference type gives its base type, and one that we lack gives Invalid.
DType dtypeFromProto(int dataType);

} // namespace gs

template <>
struct fmt::formatter<gs::DType> : fmt::formatter<std::string_view> {
    auto format(gs::DType dtype, fmt::format_context& context) const
    {
        return fmt::formatter<std::string_view>::format(gs::nameOf(dtype), context);
    }
};
