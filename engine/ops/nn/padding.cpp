#include "engine/ops/nn/padding.h"

#include "engine/tensor/dispatch.h"
#include "engine/tensor/parallel.h"

namespace gs {

PaddedRows::PaddedRows(const Tensor& images, const Window& window, Tensor fill, int64_t copies)
    : m_images(images)
    , m_window(window)
    , m_fill(std::move(fill))
    , m_copies(copies)
    , m_shape{window.batch, window.axes[0].padded(), window.axes[1].padded(), window.axes[2].padded(),
              window.channels * copies}
{
}

void PaddedRows::write(int64_t row, std::byte* target) const
{
    const WindowAxis& depth = m_window.axes[0];
    const WindowAxis& height = m_window.axes[1];
    const WindowAxis& width = m_window.axes[2];
    const int64_t y = row % height.padded() - height.before;
    const int64_t z = row / height.padded() % depth.padded() - depth.before;
    dispatchBySize(m_images.dtype(), [&]<class T>() {
        const T fill = m_fill.hasValue() ? *m_fill.elements<T>() : T();
        T* next = reinterpret_cast<T*>(target);
        T* const end = next + length();
        if (y >= 0 && y < height.input && z >= 0 && z < depth.input) {
            const int64_t image = row / height.padded() / depth.padded();
            const int64_t count = width.input * m_window.channels;
            const T* source = m_images.elements<T>() + ((image * depth.input + z) * height.input + y) * count;
            next = std::fill_n(next, width.before * m_shape[4], fill);
            if (m_copies == 1)
                next = std::copy_n(source, count, next);
            for (int64_t at = 0; m_copies > 1 && at < count; ++at)
                next = std::fill_n(next, m_copies, source[at]);
        }
        std::fill(next, end, fill);
    });
}

PaddedImages::PaddedImages(const Tensor& images, const Window& window)
    : tensor(images)
{
    const PaddedRows rows(images, window);
    if (rows.differFromImages()) {
        tensor = Tensor(images.dtype(), rows.shape());
        std::byte* target = tensor.mutableBytes();
        const size_t rowBytes = rows.length() * elementSize(images.dtype());
        parallelFor(tensor.size() / rows.length(), 0.1 * rows.length() + 20, [&](int64_t begin, int64_t end) {
            for (int64_t row = begin; row < end; ++row)
                rows.write(row, target + row * rowBytes);
        });
    }
    int64_t step = rows.shape()[4];
    for (int axis = Window::maxAxes - 1; axis >= 0; --axis) {
        outputSteps[axis + 1] = step * window.axes[axis].stride;
        tapSteps[axis] = step * window.axes[axis].dilation;
        step *= rows.shape()[axis + 1];
    }
    outputSteps[0] = step;
}

} // namespace gs
