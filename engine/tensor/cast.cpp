#include "engine/tensor/cast.h"

#include "engine/tensor/dispatch.h"

#include <Eigen/Core>

#include <bit>

namespace gs {
namespace {

using Castable = Join<Numbers, Types<bool, Half, BFloat16>>;

template <class To, class From>
To convert(From value)
{
    if constexpr (std::is_same_v<From, Half>)
        return convert<To>(static_cast<float>(Eigen::numext::bit_cast<Eigen::half>(value.bits)));
    else if constexpr (std::is_same_v<From, BFloat16>)
        return convert<To>(std::bit_cast<float>(uint32_t{value.bits} << 16));
    else if constexpr (isComplexType<From> && !isComplexType<To>)
        return convert<To>(value.real());
    else if constexpr (std::is_same_v<To, Half>)
        return {Eigen::numext::bit_cast<uint16_t>(Eigen::half(static_cast<float>(value)))};
    else if constexpr (std::is_same_v<To, BFloat16>)
        return {Eigen::numext::bit_cast<uint16_t>(Eigen::bfloat16(static_cast<float>(value)))};
    else if constexpr (isComplexType<To> && !isComplexType<From>)
        return To(static_cast<typename To::value_type>(value));
    else
        return static_cast<To>(value);
}

} // namespace

void castInto(Tensor& target, const Tensor& source, DType dtype)
{
    if (source.dtype() == dtype) {
        target = source;
        return;
    }
    require(isNumeric(source.dtype()) && isNumeric(dtype), "cannot cast {} to {}", source.dtype(), dtype);
    target.reset(dtype, source.shape());
    dispatch<Castable>(storageOf(source.dtype()), [&]<class From>() {
        dispatch<Castable>(storageOf(dtype), [&]<class To>() {
            const From* from = source.elements<From>();
            To* to = target.mutableElements<To>();
            for (int64_t index = 0, size = source.size(); index < size; ++index)
                to[index] = convert<To>(from[index]);
        });
    });
}

Tensor cast(const Tensor& source, DType dtype)
{
    Tensor result;
    castInto(result, source, dtype);
    return result;
}

} // namespace gs
