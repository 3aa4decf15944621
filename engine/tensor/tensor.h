#pragma once

#include "engine/tensor/buffer.h"
#include "engine/tensor/dtype.h"
#include "engine/tensor/shape.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace gs {

/// A dense row-major array, with value semantics: copies share a buffer until one is written.
/// Up to 32 bytes live inside the Tensor itself, so a pointer to the data is good only while this very object is.
class Tensor {
public:
    Tensor() = default; ///< No value at all.
    /// Numbers are left unset. Throws on a negative size, or past maxTensorBytes.
    Tensor(DType dtype, const Shape& shape) { reallocate(dtype, shape); }
    Tensor(const Tensor& other) { *this = other; }
    Tensor(Tensor&& other) noexcept { *this = std::move(other); }
    Tensor& operator=(const Tensor& other)
    {
        if (other.m_buffer)
            other.m_buffer->hold();
        adopt(other, other.m_buffer);
        return *this;
    }
    Tensor& operator=(Tensor&& other) noexcept
    {
        if (this != &other) {
            adopt(other, std::exchange(other.m_buffer, nullptr));
            other.m_dtype = DType::Invalid;
        }
        return *this;
    }
    ~Tensor()
    {
        if (m_buffer)
            m_buffer->release();
    }

    static Tensor zeros(DType dtype, const Shape& shape);
    /// Reads memory that `owner` keeps alive, without copying it. It must be aligned for the dtype.
    static Tensor borrow(DType dtype, const Shape& shape, const void* data, std::shared_ptr<const void> owner);
    template <class T>
    static Tensor scalar(T value)
    {
        Tensor result(dtypeOf<T>, {});
        *result.mutableData<T>() = std::move(value);
        return result;
    }
    template <class T>
    static Tensor from(const std::vector<T>& values, const Shape& shape)
    {
        Tensor result(dtypeOf<T>, shape);
        GS_ASSERT(result.size() == std::ssize(values));
        std::copy(values.begin(), values.end(), result.mutableData<T>());
        return result;
    }
    template <class T>
    static Tensor from(const std::vector<T>& values)
    {
        return from(values, Shape{std::ssize(values)});
    }
    /// A vector of any numeric dtype.
    static Tensor fromInts(std::span<const int64_t> values, DType dtype = DType::Int64);

    bool hasValue() const { return m_dtype != DType::Invalid; }
    DType dtype() const { return m_dtype; }
    const Shape& shape() const { return m_shape; }
    int rank() const { return m_shape.rank(); }
    int64_t dim(int64_t axis) const { return m_shape[axis]; }
    int64_t size() const { return m_size; }
    size_t byteSize() const { return m_size * elementSize(m_dtype); }

    const std::byte* bytes() const { return m_buffer ? m_store.data : m_store.small; }
    /// Every mutable accessor first copies a buffer that is shared. Call it once, outside loops and threads.
    std::byte* mutableBytes()
    {
        if (m_buffer && !m_buffer->isExclusive()) [[unlikely]]
            unshare();
        return m_buffer ? m_store.data : m_store.small;
    }
    /// Throws if T is not this tensor's type, so a graph with wrong dtypes cannot misread memory.
    template <class T>
    const T* data() const
    {
        expectStorage(dtypeOf<T>);
        return elements<T>();
    }
    template <class T>
    T* mutableData()
    {
        expectStorage(dtypeOf<T>);
        return mutableElements<T>();
    }
    template <class T>
    std::span<const T> values() const
    {
        return {data<T>(), static_cast<size_t>(m_size)};
    }
    template <class T>
    std::span<T> mutableValues()
    {
        return {mutableData<T>(), static_cast<size_t>(m_size)};
    }
    /// Unchecked, for dispatchBySize().
    template <class T>
    const T* elements() const
    {
        return reinterpret_cast<const T*>(bytes());
    }
    template <class T>
    T* mutableElements()
    {
        return reinterpret_cast<T*>(mutableBytes());
    }
    /// The only element. Throws if there is not exactly one.
    template <class T>
    const T& item() const
    {
        require(m_size == 1, "expected a single value, but the shape is {}", m_shape);
        return *data<T>();
    }

    /// The only element, or all of them, of any integer dtype.
    int64_t toInt() const;
    std::vector<int64_t> toInts() const;
    /// An element of any real or bool dtype, by flat index. Slow: for bulk work, cast().
    double toDouble(int64_t index = 0) const;

    // These share the buffer.
    Tensor reshaped(const Shape& shape) const;
    /// The elements from a flat offset on, under a new shape.
    Tensor window(int64_t offset, const Shape& shape) const;
    /// Element `index` of axis 0, without that axis.
    Tensor row(int64_t index) const;
    /// The same bytes as another plain dtype.
    Tensor reinterpreted(DType dtype, const Shape& shape) const;

    /// Makes this an unset tensor of that dtype and shape, keeping the storage if it fits and is not shared.
    void reset(DType dtype, const Shape& shape)
    {
        if (dtype != m_dtype || shape != m_shape || !isExclusive() || !isPlain(dtype))
            reallocate(dtype, shape);
    }
    void clear()
    {
        if (m_buffer)
            std::exchange(m_buffer, nullptr)->release();
        m_dtype = DType::Invalid;
    }
    /// Writing will not copy.
    bool isExclusive() const { return !m_buffer || m_buffer->isExclusive(); }
    /// Null for a small tensor. While you hold a copy of the tensor, equal bytes() mean equal contents.
    const Buffer* buffer() const { return m_buffer; }

    /// The same dtype, shape and bits.
    bool isIdenticalTo(const Tensor& other) const;

private:
    static constexpr size_t smallBytes = 32;

    void adopt(const Tensor& other, Buffer* held)
    {
        Buffer* previous = m_buffer;
        m_buffer = held;
        m_dtype = other.m_dtype;
        m_size = other.m_size;
        m_store = other.m_store;
        m_shape = other.m_shape;
        if (previous)
            previous->release();
    }
    void expectStorage(DType wanted) const
    {
        if (m_dtype != wanted) [[unlikely]]
            checkStorage(wanted);
    }
    void checkStorage(DType wanted) const;
    void reallocate(DType dtype, const Shape& shape);
    void unshare();

    Buffer* m_buffer = nullptr;
    DType m_dtype = DType::Invalid;
    int64_t m_size = 0;
    Shape m_shape;
    union Store {
        std::byte* data;
        alignas(16) std::byte small[smallBytes];
    } m_store{};
};

/// Copies elements of any dtype between flat offsets. Throws if the dtypes differ.
void copyElements(Tensor& target, int64_t targetOffset, const Tensor& source, int64_t sourceOffset, int64_t count);

/// What a variant or a resource holds: a list, a variable, a table.
class Object {
public:
    virtual ~Object() = default;
    /// A few words for people: "TensorList of 3 float32".
    virtual std::string describe() const = 0;
    /// Visits the tensors inside, for showing them and for counting memory.
    virtual void forEachTensor(const std::function<void(const Tensor&)>& visit) const = 0;
};

} // namespace gs
