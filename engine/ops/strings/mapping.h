#pragma once

#include "engine/ops/array/operands.h"

namespace gs {

/// Sets output 0 to function(string), for each string of input 0.
template <class Function>
void mapStrings(Call& call, Function function)
{
    using Result = std::invoke_result_t<Function, const std::string&>;
    Tensor& result = call.allocate(0, dtypeOf<Result>, call.in(0).shape());
    std::ranges::transform(call.in(0).values<std::string>(), result.mutableData<Result>(), function);
}

template <class Function>
Kernel mapping(Function function)
{
    return [function](Call& call) { mapStrings(call, function); };
}

/// Throws if a string would be too long to be meant.
inline void requireStringFits(size_t size)
{
    require(size <= maxTensorBytes / 4, "a string of {} bytes is too long", size);
}

} // namespace gs
