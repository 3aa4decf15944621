#pragma once

#include "engine/ops/resources.h"
#include "engine/ops/state/persistent_vector.h"

namespace gs {

/// TensorFlow 1's array of tensors, each written once. A method that throws has changed nothing.
class TensorArray final : public CopyableResource<TensorArray>, public Chunked {
public:
    struct Options {
        DType dtype = DType::Invalid;
        Shape elementShape = Shape::unknown();
        bool grows = false;
        bool clearsAfterRead = true;
        bool hasIdenticalShapes = false;
        bool sumsWrites = false;
    };

    TensorArray(const Options& options, int64_t size);

    int64_t size() const { return m_elements.size(); }
    const Options& options() const { return m_options; }

    void write(int64_t index, const Tensor& value);
    /// An element that was never written reads as zeros, if its shape is known.
    Tensor read(int64_t index, const Shape& shapeHint = Shape::unknown());
    void close();

    /// An array that sums the gradients of these elements. This one stops growing.
    TensorArray makeGradient(const Shape& prefix);

    std::string describe() const override;
    void forEachTensor(const std::function<void(const Tensor&)>& visit) const override;
    void forEachTensorIn(const ChunkFilter& enter, const std::function<void(const Tensor&)>& visit) const override;

    std::map<std::string, Resources::Id> gradients; ///< By the name of their source.

private:
    struct Element {
        Tensor value;
        Shape shape = Shape::unknown(); ///< Outlives the value, for the gradient's zeros.
        bool isRead = false;
    };

    void requireIndex(int64_t index, bool mayGrow) const;

    Options m_options;
    PersistentVector<Element> m_elements;
    bool m_isClosed = false;
};

} // namespace gs
