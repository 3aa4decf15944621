#include "engine/ops/linalg/transposed.h"

#include "engine/tensor/dispatch.h"

namespace gs {

Tensor transposedMatrices(const Tensor& matrices)
{
    const int64_t rows = matrices.dim(-2);
    const int64_t columns = matrices.dim(-1);
    Tensor result(matrices.dtype(), matrices.shape().with(-2, columns).with(-1, rows));
    dispatchBySize(matrices.dtype(), [&]<class T>() {
        const T* source = matrices.elements<T>();
        T* target = result.mutableElements<T>();
        for (int64_t first = 0; first < result.size(); first += rows * columns) {
            for (int64_t column = 0; column < columns; ++column) {
                for (int64_t row = 0; row < rows; ++row)
                    *target++ = source[first + row * columns + column];
            }
        }
    });
    return result;
}

} // namespace gs
