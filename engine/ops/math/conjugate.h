#pragma once

#include "engine/tensor/dispatch.h"
#include "engine/tensor/tensor.h"

namespace gs {

/// Leaves a tensor that is not complex as it is.
inline void conjugate(Tensor& tensor)
{
    if (!isComplex(tensor.dtype()))
        return;
    dispatch<Complexes>(tensor.dtype(), [&]<class T>() {
        for (T& value : tensor.mutableValues<T>())
            value = std::conj(value);
    });
}

} // namespace gs
