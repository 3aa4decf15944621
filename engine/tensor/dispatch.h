#pragma once

#include "engine/tensor/dtype.h"

#include <type_traits>

namespace gs {

template <class... T>
struct Types {
    static constexpr bool holds(DType dtype) { return ((dtypeOf<T> == dtype) || ...); }
};

template <class... A, class... B>
Types<A..., B...> joinTypes(Types<A...>, Types<B...>);
template <class A, class B>
using Join = decltype(joinTypes(A{}, B{}));

using Floats = Types<float, double>;
using Complexes = Types<Complex64, Complex128>;
using Indices = Types<int32_t, int64_t>;
using Integers = Types<int32_t, int64_t, uint8_t, int8_t, int16_t, uint16_t, uint32_t, uint64_t>;
using Reals = Join<Floats, Integers>;
using Numbers = Join<Reals, Complexes>;

template <class T>
inline constexpr bool isComplexType = isComplex(dtypeOf<T>);

[[noreturn]] void failOnDType(DType dtype);

template <class Visitor, class First, class... Rest>
decltype(auto) dispatchAmong(Types<First, Rest...>, DType dtype, Visitor& visitor)
{
    if (dtype == dtypeOf<First>)
        return visitor.template operator()<First>();
    if constexpr (sizeof...(Rest) > 0)
        return dispatchAmong(Types<Rest...>{}, dtype, visitor);
    else
        failOnDType(dtype);
}

/// Calls `[&]<class T>() { ... }` with the dtype's C++ type, or fails if the list lacks it.
template <class List, class Visitor>
decltype(auto) dispatch(DType dtype, Visitor&& visitor)
{
    return dispatchAmong(List{}, dtype, visitor);
}

/// For code that only moves elements: calls the visitor with some type of the right size, for any dtype.
/// Pair it with Tensor::elements<T>().
template <class Visitor>
decltype(auto) dispatchBySize(DType dtype, Visitor&& visitor)
{
    using Carriers = Types<uint32_t, uint64_t, uint8_t, uint16_t, Complex128, std::string, Variant>;
    constexpr DType bySize[] = {DType::Invalid, DType::UInt8,   DType::UInt16,  DType::Invalid, DType::UInt32,
                                DType::Invalid, DType::Invalid, DType::Invalid, DType::UInt64};
    return dispatch<Carriers>(elementSize(dtype) <= sizeof(uint64_t) ? bySize[elementSize(dtype)] : dtype, visitor);
}

} // namespace gs
