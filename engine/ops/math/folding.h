#pragma once

#include "engine/ops/math/simd.h"

#include <limits>

namespace gs {

template <class T>
struct SumOf {
    static constexpr T identity = T(0);
    static T combine(T a, T b) { return a + b; }
};

template <class T>
struct ProductOf {
    static constexpr T identity = T(1);
    static T combine(T a, T b) { return a * b; }
};

template <class T>
struct MaxOf {
    using Limits = std::numeric_limits<T>;
    static constexpr T identity = Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
    static T combine(T a, T b) { return larger(a, b); }
};

template <class T>
struct MinOf {
    using Limits = std::numeric_limits<T>;
    static constexpr T identity = Limits::has_infinity ? Limits::infinity() : Limits::max();
    static T combine(T a, T b) { return smaller(a, b); }
};

/// Folds term(0), term(1)... in several lanes at once, which vectorises and rounds less than one running total.
template <class Fold, class Term>
auto foldTerms(int64_t count, Term term)
{
    using T = decltype(term(0));
    constexpr int width = 32 / sizeof(T);
    T total = Fold::identity;
    int64_t at = 0;
    if (count >= 2 * width) {
        T even[width];
        T odd[width];
        for (int lane = 0; lane < width; ++lane) {
            even[lane] = term(lane);
            odd[lane] = term(width + lane);
        }
        for (at = 2 * width; at + 2 * width <= count; at += 2 * width) {
#pragma GCC unroll 1
            for (int lane = 0; lane < width; ++lane) {
                even[lane] = Fold::combine(even[lane], term(at + lane));
                odd[lane] = Fold::combine(odd[lane], term(at + width + lane));
            }
        }
        for (int lane = 0; lane < width; ++lane)
            even[lane] = Fold::combine(even[lane], odd[lane]);
        for (const T part : even)
            total = Fold::combine(total, part);
    }
    for (; at < count; ++at)
        total = Fold::combine(total, term(at));
    return total;
}

template <class Fold, class T>
T foldRow(const T* row, int64_t count)
{
    return foldTerms<Fold>(count, [=](int64_t at) { return row[at]; });
}

template <class T>
void dot(const T* a, const T* b, int64_t count, T* result)
{
    *result = foldTerms<SumOf<T>>(count, [=](int64_t at) { return a[at] * b[at]; });
}

} // namespace gs
