#pragma once

#include "engine/ops/registry.h"
#include "engine/tensor/dispatch.h"

// Kernels are compiled for the common dtypes. A rarer one is computed in a wider dtype, which holds all its values.

namespace gs {

using WideIntegers = Types<int32_t, int64_t, uint64_t>;
using WideReals = Join<Floats, WideIntegers>;
using WideNumbers = Join<WideReals, Complexes>;
using Inexact = Join<Floats, Complexes>;

/// The first of `dtype` and its ever wider dtypes that is `available`. Throws if there is none.
DType widenUntil(DType dtype, const std::function<bool(DType)>& available);

/// Runs `kernel`, written for `wide`, on `narrow`. Outputs go back to the node's dtypes.
Kernel widened(const Node& node, DType narrow, DType wide, Kernel kernel);

/// The kernel that `make<T>()` gives for the type in `List` that suits `dtype`.
template <class List, class Make>
Kernel kernelFor(const Node& node, DType dtype, Make make)
{
    const DType wide = widenUntil(dtype, List::holds);
    return widened(node, dtype, wide,
                   dispatch<List>(wide, [&]<class T>() -> Kernel { return make.template operator()<T>(); }));
}

/// The same for the node's attribute T.
template <class List, class Make>
Kernel kernelFor(const Node& node, Make make)
{
    return kernelFor<List>(node, node.attr<DType>("T"), make);
}

/// For a kernel that is written as `Class<T>`, made from the node and called with a Call.
template <template <class> class Class, class List = Floats>
Kernel typed(const Node& node)
{
    return kernelFor<List>(node, [&]<class T>() { return Class<T>(node); });
}

/// Runs `kernel` with every input of a float dtype cast to `working`, and casts its outputs to the node's dtypes.
Kernel inPrecision(const Node& node, DType working, Kernel kernel);

} // namespace gs
