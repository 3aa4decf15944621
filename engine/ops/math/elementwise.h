#pragma once

#include "engine/ops/math/simd.h"
#include "engine/ops/math/widening.h"

// An elementwise op is a lambda over one or two elements, and maybe a last `double` that comes from its attributes.
// Only the innermost loop is compiled for each op and dtype.

namespace gs {

/// Tenths of a nanosecond for an element. Loops that call the standard library are not vectorised.
enum class Cost { Trivial = 2, Polynomial = 10, Library = 100 };

/// Which of a binary loop's operands is one element, repeated.
enum class Repeated { Neither, First, Second };

using UnaryRun = void (*)(const void* x, void* result, int64_t count, double parameter);
using BinaryRun = void (*)(const void* x, const void* y, void* result, int64_t count, Repeated, double parameter);

template <class Run>
struct Loop {
    Run run;
    DType input;
    DType output;
    Cost cost;
    double parameter = 0;
};
using UnaryLoop = Loop<UnaryRun>;
using BinaryLoop = Loop<BinaryRun>;

/// Reads the lambda's last argument from the node.
using Parameter = double (*)(const Node&);

/// The output for an elementwise result: one of the first `candidates` inputs if it fits and is expiring, else new.
/// Take the inputs' data pointers first, and do not use the inputs afterwards.
Tensor& reuseOrAllocate(Call& call, int candidates, DType dtype, const Shape& shape);

/// Fills `output` from as many elements at `input`, on several threads if that pays.
void runLoop(const UnaryLoop& loop, const std::byte* input, Tensor& output);

/// Output 0 from inputs 0 and 1, which are read as having these shapes.
void applyBinary(const BinaryLoop& loop, Call& call, const Shape& first, const Shape& second);

/// What a binary op asks of its operands' shapes.
enum class Pairing { Broadcast, Equal };

KernelFactory unaryKernel(std::vector<UnaryLoop> loops, Parameter parameter);
KernelFactory binaryKernel(std::vector<BinaryLoop> loops, Parameter parameter, Pairing pairing);
/// The output has the shape that all inputs share.
void mergedShapes(Inference& inference);

template <class Function, class... T>
auto evaluate(double parameter, const T&... values)
{
    if constexpr (std::is_invocable_v<Function, T...>)
        return Function{}(values...);
    else
        return Function{}(values..., parameter);
}

template <class Function, class T>
void runUnary(const void* input, void* output, int64_t count, double parameter)
{
    const auto* x = static_cast<const T*>(input);
    auto* result = static_cast<decltype(evaluate<Function>(0, *x))*>(output);
    GS_INDEPENDENT
    for (int64_t at = 0; at < count; ++at)
        result[at] = evaluate<Function>(parameter, x[at]);
}

template <Cost cost, class T>
inline constexpr bool isVectorised = cost != Cost::Library&& std::is_arithmetic_v<T> && !std::is_same_v<T, uint64_t>;

template <class Function, class T, bool vectorise>
void runBinary(const void* first, const void* second, void* output, int64_t count, Repeated repeated, double parameter)
{
    const auto* x = static_cast<const T*>(first);
    const auto* y = static_cast<const T*>(second);
    auto* result = static_cast<decltype(evaluate<Function>(0, *x, *y))*>(output);
    const auto each = [=](auto left, auto right) {
        GS_INDEPENDENT
        for (int64_t at = 0; at < count; ++at)
            result[at] = evaluate<Function>(parameter, left(at), right(at));
    };
    const auto stepping = [](const T* data, int64_t step) {
        return [=](int64_t at) -> const T& { return data[at * step]; };
    };
    const auto fixed = [](const T* data) { return [value = *data](int64_t) { return value; }; };
    if constexpr (!vectorise)
        each(stepping(x, repeated != Repeated::First), stepping(y, repeated != Repeated::Second));
    else if (count == 1)
        *result = evaluate<Function>(parameter, *x, *y);
    else if (repeated == Repeated::Neither)
        each(stepping(x, 1), stepping(y, 1));
    else if (repeated == Repeated::First)
        each(fixed(x), stepping(y, 1));
    else
        each(stepping(x, 1), fixed(y));
}

template <class T, Cost cost, class Function>
UnaryLoop unaryLoop(Function)
{
    constexpr DType output = dtypeOf<decltype(evaluate<Function>(0, T()))>;
    if constexpr (isVectorised<cost, T>)
        return {vectorised<runUnary<Function, T>>(), dtypeOf<T>, output, cost};
    else
        return {runUnary<Function, T>, dtypeOf<T>, output, cost};
}

template <class T, Cost cost, class Function>
BinaryLoop binaryLoop(Function)
{
    constexpr DType output = dtypeOf<decltype(evaluate<Function>(0, T(), T()))>;
    if constexpr (isVectorised<cost, T>) {
        constexpr BinaryRun wide = callWide<runBinary<Function, T, true>>;
        return {hasWideVectors() ? wide : runBinary<Function, T, false>, dtypeOf<T>, output, cost};
    } else {
        return {runBinary<Function, T, false>, dtypeOf<T>, output, cost};
    }
}

template <Cost cost, class Function, class... T>
std::vector<UnaryLoop> unaryLoops(Types<T...>, Function function)
{
    return {unaryLoop<T, cost>(function)...};
}

template <Cost cost, class Function, class... T>
std::vector<BinaryLoop> binaryLoops(Types<T...>, Function function)
{
    return {binaryLoop<T, cost>(function)...};
}

template <class List, Cost cost = Cost::Trivial, class Function>
Op unary(std::string_view name, Function function, Parameter parameter = nullptr)
{
    return {name, unaryKernel(unaryLoops<cost>(List{}, function), parameter), shapeOfInput()};
}

template <class List, Cost cost = Cost::Trivial, class Function>
Op binary(std::string_view name, Function function, Parameter parameter = nullptr)
{
    return {name, binaryKernel(binaryLoops<cost>(List{}, function), parameter, Pairing::Broadcast), broadcastShapes};
}

/// A binary op whose operands must have one shape, as a gradient and its activation do.
template <class List, Cost cost = Cost::Trivial, class Function>
Op pairwise(std::string_view name, Function function, Parameter parameter = nullptr)
{
    return {name, binaryKernel(binaryLoops<cost>(List{}, function), parameter, Pairing::Equal), mergedShapes};
}

} // namespace gs
