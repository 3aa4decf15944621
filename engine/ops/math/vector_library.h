#pragma once

#include <cmath>

// glibc has vector forms of these, good to 4 units in the last place, but announces them only under -ffast-math.

#if defined(__x86_64__) && !defined(__clang__)
#define GS_VECTOR_FORMS(name)                                                                                          \
    extern "C" [[gnu::simd("notinbranch")]] double name(double) noexcept;                                              \
    extern "C" [[gnu::simd("notinbranch")]] float name##f(float) noexcept;
GS_VECTOR_FORMS(exp)
GS_VECTOR_FORMS(expm1)
GS_VECTOR_FORMS(log)
GS_VECTOR_FORMS(log1p)
GS_VECTOR_FORMS(erf)
GS_VECTOR_FORMS(erfc)
GS_VECTOR_FORMS(sin)
GS_VECTOR_FORMS(cos)
GS_VECTOR_FORMS(tan)
GS_VECTOR_FORMS(asin)
GS_VECTOR_FORMS(acos)
GS_VECTOR_FORMS(atan)
GS_VECTOR_FORMS(sinh)
GS_VECTOR_FORMS(cosh)
GS_VECTOR_FORMS(tanh)
GS_VECTOR_FORMS(asinh)
GS_VECTOR_FORMS(acosh)
GS_VECTOR_FORMS(atanh)
#undef GS_VECTOR_FORMS
extern "C" [[gnu::simd("notinbranch")]] double atan2(double, double) noexcept;
extern "C" [[gnu::simd("notinbranch")]] float atan2f(float, float) noexcept;
#endif
