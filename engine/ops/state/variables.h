#pragma once

#include "engine/ops/call.h"

namespace gs {

/// The value of the variable that an input names. Throws if it has none yet.
inline const Tensor& readVariable(const Call& call, int input = 0)
{
    return call.resources().get<Variable>(call.in(input)).read();
}

inline Tensor& editVariable(const Call& call, int input = 0)
{
    Variable& variable = call.resources().edit<Variable>(call.in(input));
    variable.read();
    return variable.value;
}

/// An op that changes a reference variable passes the reference on; its resource form has no output.
inline void forwardReference(const Call& call)
{
    if (call.outputCount() > 0)
        call.out() = call.in(0);
}

} // namespace gs
