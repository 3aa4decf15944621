#pragma once

#include "engine/ops/array/combine.h"
#include "engine/ops/state/persistent_vector.h"

namespace gs {

/// TensorFlow 2's list of tensors, held in a variant. It is a value, and copying it is cheap.
class TensorList final : public Summable, public Chunked {
public:
    static constexpr int64_t unlimited = -1;

    TensorList(DType dtype, const Shape& elementShape, int64_t size, int64_t maxSize = unlimited);

    DType dtype() const { return m_dtype; }
    const Shape& elementShape() const { return m_elementShape; }
    int64_t size() const { return m_elements.size(); }

    void requireIndex(int64_t index) const;
    void requireFits(const Tensor& value) const;
    /// Checks that one more element is allowed.
    void requireRoom() const;

    /// An element that was never set reads as zeros, of a shape that the hint and the other elements help to tell.
    Tensor get(int64_t index, const Shape& hint) const;
    bool isSet(int64_t index) const { return m_elements[index].hasValue(); }
    void set(int64_t index, const Tensor& value);
    void append(const Tensor& value);
    void extend(const TensorList& other);
    void resize(int64_t size);

    Variant zeros() const override;
    Variant plus(const Summable& other) const override;
    std::string describe() const override;
    void forEachTensor(const std::function<void(const Tensor&)>& visit) const override;
    void forEachTensorIn(const ChunkFilter& enter, const std::function<void(const Tensor&)>& visit) const override;

private:
    void forEachSet(const std::function<void(int64_t, const Tensor&)>& visit) const;

    DType m_dtype;
    Shape m_elementShape;
    int64_t m_maxSize;
    PersistentVector<Tensor> m_elements;
    int64_t m_writes = 0; ///< At least the number of elements that are set.
};

} // namespace gs
