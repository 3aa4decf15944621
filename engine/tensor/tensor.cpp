#include "engine/tensor/tensor.h"

#include "engine/tensor/cast.h"
#include "engine/tensor/dispatch.h"
#include "engine/tensor/memory.h"

#include <cstring>

namespace gs {
namespace {

/// Kernels loop over the other axes of an empty tensor, and multiply them, so these are held to the usual limits.
void checkEmptyShape(DType dtype, const Shape& shape)
{
    int64_t room = std::min(maxTensorBytes, tensorMemoryLimit()) / static_cast<int64_t>(elementSize(dtype));
    for (const int64_t size : shape)
        room /= std::max<int64_t>(size, 1);
    require(room > 0, "the shape {} is over the limit for a tensor, although it has no elements", shape);
}

} // namespace

void failOnDType(DType dtype)
{
    throw Error(fmt::format("dtype {} is not supported here", dtype), "Cast the value to another dtype first.");
}

void Tensor::reallocate(DType dtype, const Shape& shape)
{
    if (dtype == DType::Invalid)
        failOnDType(dtype);
    require(shape.isKnown(), "a tensor cannot have the shape {}", shape);
    const int64_t size = shape.size();
    if (size == 0)
        checkEmptyShape(dtype, shape);
    const bool small = isPlain(dtype) && size <= int64_t{smallBytes} && size * elementSize(dtype) <= smallBytes;
    Buffer* previous = std::exchange(m_buffer, small ? nullptr : Buffer::allocate(dtype, size));
    m_dtype = dtype;
    m_size = size;
    m_shape = shape;
    if (m_buffer)
        m_store.data = m_buffer->data();
    if (previous)
        previous->release();
}

void Tensor::unshare()
{
    Tensor copy(m_dtype, m_shape);
    copyElements(copy, 0, *this, 0, m_size);
    *this = std::move(copy);
}

void Tensor::checkStorage(DType wanted) const
{
    require(storageOf(m_dtype) == wanted, "expected a tensor of {}, but got {}", wanted, m_dtype);
}

Tensor Tensor::zeros(DType dtype, const Shape& shape)
{
    Tensor result(dtype, shape);
    if (isPlain(dtype))
        std::memset(result.mutableBytes(), 0, result.byteSize());
    return result;
}

Tensor Tensor::borrow(DType dtype, const Shape& shape, const void* data, std::shared_ptr<const void> owner)
{
    GS_ASSERT(isPlain(dtype) && shape.isKnown());
    Tensor result;
    result.m_size = shape.size();
    result.m_dtype = dtype;
    result.m_shape = shape;
    result.m_buffer = Buffer::borrow(data, result.byteSize(), std::move(owner));
    result.m_store.data = result.m_buffer->data();
    if (result.byteSize() <= smallBytes)
        result.unshare();
    return result;
}

Tensor Tensor::fromInts(std::span<const int64_t> values, DType dtype)
{
    Tensor result(DType::Int64, {std::ssize(values)});
    std::ranges::copy(values, result.mutableData<int64_t>());
    return cast(result, dtype);
}

int64_t Tensor::toInt() const
{
    return dispatch<Integers>(m_dtype, [&]<class T>() { return static_cast<int64_t>(item<T>()); });
}

std::vector<int64_t> Tensor::toInts() const
{
    return dispatch<Integers>(m_dtype, [&]<class T>() { return std::vector<int64_t>(data<T>(), data<T>() + m_size); });
}

double Tensor::toDouble(int64_t index) const
{
    return cast(window(index, {}), DType::Float64).item<double>();
}

Tensor Tensor::reshaped(const Shape& shape) const
{
    require(shape.isKnown() && shape.size() == m_size, "cannot reshape {} ({} elements) to {}", m_shape, m_size, shape);
    if (m_size == 0 && hasValue())
        checkEmptyShape(m_dtype, shape);
    Tensor result = *this;
    result.m_shape = shape;
    return result;
}

Tensor Tensor::window(int64_t offset, const Shape& shape) const
{
    const int64_t size = shape.size();
    require(shape.isKnown() && offset >= 0 && size <= m_size - offset,
            "{} at element {} lies outside a tensor of shape {}", shape, offset, m_shape);
    if (isPlain(m_dtype) && size * elementSize(m_dtype) <= smallBytes) {
        Tensor result(m_dtype, shape);
        copyElements(result, 0, *this, offset, size);
        return result;
    }
    Tensor result = *this;
    result.m_store.data += offset * elementSize(m_dtype);
    result.m_size = size;
    result.m_shape = shape;
    return result;
}

Tensor Tensor::row(int64_t index) const
{
    require(index >= 0 && index < dim(0), "index {} is out of range for shape {}", index, m_shape);
    return window(index * (m_size / dim(0)), m_shape.slice(1));
}

Tensor Tensor::reinterpreted(DType dtype, const Shape& shape) const
{
    require(isPlain(dtype) && isPlain(m_dtype) && shape.isKnown()
                && multiplyDims(shape.size(), elementSize(dtype)) == static_cast<int64_t>(byteSize()),
            "cannot read {} {} as {} {}", m_dtype, m_shape, dtype, shape);
    Tensor result = *this;
    if (elementSize(dtype) > elementSize(m_dtype) && reinterpret_cast<uintptr_t>(bytes()) % elementSize(dtype) != 0)
        result.unshare();
    result.m_dtype = dtype;
    result.m_shape = shape;
    result.m_size = shape.size();
    return result;
}

bool Tensor::isIdenticalTo(const Tensor& other) const
{
    if (!hasValue() || m_dtype != other.m_dtype)
        return m_dtype == other.m_dtype;
    if (m_shape != other.m_shape)
        return false;
    if (bytes() == other.bytes())
        return true;
    if (m_dtype == DType::String)
        return std::ranges::equal(values<std::string>(), other.values<std::string>());
    if (m_dtype != DType::Variant)
        return std::memcmp(bytes(), other.bytes(), byteSize()) == 0;
    const auto contents = [](const Variant& variant) {
        std::vector<Tensor> tensors;
        if (variant)
            variant->forEachTensor([&](const Tensor& tensor) { tensors.push_back(tensor); });
        return tensors;
    };
    return std::ranges::equal(values<Variant>(), other.values<Variant>(), [&](const Variant& a, const Variant& b) {
        return a == b || std::ranges::equal(contents(a), contents(b), &Tensor::isIdenticalTo);
    });
}

void copyElements(Tensor& target, int64_t targetOffset, const Tensor& source, int64_t sourceOffset, int64_t count)
{
    require(target.dtype() == source.dtype(), "expected a tensor of {}, but got {}", target.dtype(), source.dtype());
    require(count >= 0 && targetOffset >= 0 && sourceOffset >= 0 && count <= target.size() - targetOffset
                && count <= source.size() - sourceOffset,
            "cannot copy {} elements from shape {} to shape {}", count, source.shape(), target.shape());
    dispatchBySize(source.dtype(), [&]<class T>() {
        T* first = target.mutableElements<T>() + targetOffset;
        std::copy_n(source.elements<T>() + sourceOffset, count, first);
    });
}

} // namespace gs
