#include "engine/ops/array/combine.h"

#include "engine/tensor/dispatch.h"
#include "engine/tensor/parallel.h"

#include <Eigen/Core>

namespace gs {
namespace {

template <class T>
using Arithmetic = std::conditional_t<std::is_same_v<T, Half>, Eigen::half,
                                      std::conditional_t<std::is_same_v<T, BFloat16>, Eigen::bfloat16, T>>;

template <Combine how, class T>
T combined(const T& a, const T& b)
{
    if constexpr (how == Combine::Assign)
        return b;
    else if constexpr (how == Combine::Add)
        return a + b;
    else if constexpr (how == Combine::Subtract)
        return a - b;
    else if constexpr (how == Combine::Multiply && std::is_same_v<T, bool>)
        return a && b;
    else if constexpr (how == Combine::Multiply)
        return a * b;
    else if constexpr (how == Combine::Min)
        return b < a ? b : a;
    else if constexpr (how == Combine::Max)
        return a < b ? b : a;
    else if constexpr (how == Combine::SegmentMin)
        return a < b ? a : b;
    else if constexpr (how == Combine::SegmentMax)
        return b < a ? a : b;
    else if constexpr (std::is_integral_v<T> && std::is_signed_v<T>)
        return b == -1 ? -a : a / b; // The lowest integer over -1 would trap.
    else
        return a / b;
}

template <Combine how, class T>
void combineRun(std::byte* targetBytes, const std::byte* sourceBytes, int64_t count, int64_t sourceStep)
{
    auto* target = reinterpret_cast<T*>(targetBytes);
    const auto* source = reinterpret_cast<const T*>(sourceBytes);
    if (sourceStep == 0) {
        for (int64_t index = 0; index < count; ++index)
            target[index] = combined<how>(target[index], *source);
    } else {
        for (int64_t index = 0; index < count; ++index)
            target[index] = combined<how>(target[index], source[index]);
    }
}

template <Combine how, class List>
Combiner combinerAmong(DType dtype)
{
    return dispatch<Join<List, Types<Half, BFloat16>>>(
        storageOf(dtype), []<class T>() -> Combiner { return combineRun<how, Arithmetic<T>>; });
}

void requireNoZero(const Tensor& divisors)
{
    dispatch<Integers>(storageOf(divisors.dtype()), [&]<class T>() {
        require(std::ranges::count(divisors.values<T>(), 0) == 0, "integer division by zero");
    });
}

const Summable& summable(const Variant& variant)
{
    const auto* object = dynamic_cast<const Summable*>(variant.get());
    if (!object)
        fail("expected a list or an optional, but got {}", variant ? variant->describe() : "an empty variant");
    return *object;
}

} // namespace

Combiner combinerFor(Combine how, DType target, const Tensor& updates)
{
    using Truth = Types<bool>;
    require(target == updates.dtype(), "cannot update {} values with {} ones", target, updates.dtype());
    if (how != Combine::Assign && !isNumeric(target))
        failOnDType(target);
    switch (how) {
    case Combine::Assign:
        return dispatchBySize(target, []<class T>() -> Combiner { return combineRun<Combine::Assign, T>; });
    case Combine::Add:
        return combinerAmong<Combine::Add, Join<Numbers, Truth>>(target);
    case Combine::Subtract:
        return combinerAmong<Combine::Subtract, Numbers>(target);
    case Combine::Multiply:
        return combinerAmong<Combine::Multiply, Numbers>(target);
    case Combine::Min:
        return combinerAmong<Combine::Min, Join<Reals, Truth>>(target);
    case Combine::SegmentMin:
        return combinerAmong<Combine::SegmentMin, Reals>(target);
    case Combine::SegmentMax:
        return combinerAmong<Combine::SegmentMax, Reals>(target);
    case Combine::Max:
        return combinerAmong<Combine::Max, Join<Reals, Truth>>(target);
    case Combine::Divide:
        break;
    }
    if (isInteger(storageOf(target)))
        requireNoZero(updates);
    return combinerAmong<Combine::Divide, Numbers>(target);
}

void combineInto(Tensor& target, const Tensor& updates, Combine how)
{
    require(target.shape() == updates.shape(), "cannot update shape {} with shape {}", target.shape(), updates.shape());
    const Combiner combine = combinerFor(how, target.dtype(), updates);
    std::byte* bytes = target.mutableBytes();
    const size_t width = elementSize(target.dtype());
    parallelFor(target.size(), 0.3, [&](int64_t first, int64_t last) {
        combine(bytes + first * width, updates.bytes() + first * width, last - first, 1);
    });
}

void Summable::admit(const Tensor& tensor)
{
    constexpr int maxDepth = 100;
    if (tensor.dtype() != DType::Variant)
        return;
    for (const Variant& variant : tensor.values<Variant>()) {
        if (const auto* inner = dynamic_cast<const Summable*>(variant.get())) {
            require(inner->m_depth < maxDepth, "lists and optionals are nested more than {} deep", maxDepth);
            m_depth = std::max(m_depth, inner->m_depth + 1);
        }
    }
}

Tensor zerosLike(const Tensor& tensor)
{
    if (tensor.dtype() == DType::Resource)
        failOnDType(tensor.dtype());
    Tensor result = Tensor::zeros(tensor.dtype(), tensor.shape());
    if (tensor.dtype() == DType::Variant) {
        std::ranges::transform(tensor.values<Variant>(), result.mutableData<Variant>(),
                               [](const Variant& variant) { return variant ? summable(variant).zeros() : variant; });
    }
    return result;
}

Tensor sumOf(Tensor first, const Tensor& second)
{
    if (first.dtype() != DType::Variant) {
        combineInto(first, second, Combine::Add);
        return first;
    }
    require(first.shape() == second.shape(), "cannot add shapes {} and {}", first.shape(), second.shape());
    const Variant* other = second.data<Variant>();
    for (Variant& sum : first.mutableValues<Variant>()) {
        if (*other)
            sum = sum ? summable(sum).plus(summable(*other)) : *other;
        ++other;
    }
    return first;
}

} // namespace gs
