#pragma once

#include "engine/ops/math/simd.h"

#include <Eigen/Jacobi>

// Eigen 3.4.0 rotates two columns one element at a time, and that is most of the work of finding eigenvectors.
template <std::floating_point T, int alignment>
struct Eigen::internal::apply_rotation_in_the_plane_selector<T, T, Eigen::Dynamic, alignment, false> {
    static void rotate(T* x, Index xStep, T* y, Index yStep, Index size, T cosine, T sine)
    {
        GS_INDEPENDENT
        for (Index at = 0; at < size; ++at) {
            const T first = x[at * xStep];
            const T second = y[at * yStep];
            x[at * xStep] = cosine * first + sine * second;
            y[at * yStep] = cosine * second - sine * first;
        }
    }

    static void rotateColumns(T* x, T* y, Index size, T cosine, T sine) { rotate(x, 1, y, 1, size, cosine, sine); }

    static void run(T* x, Index xStep, T* y, Index yStep, Index size, T cosine, T sine)
    {
        if (xStep == 1 && yStep == 1)
            gs::vectorised<rotateColumns>()(x, y, size, cosine, sine);
        else
            rotate(x, xStep, y, yStep, size, cosine, sine);
    }
};
