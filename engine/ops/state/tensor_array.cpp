#include "engine/ops/state/tensor_array.h"

#include "engine/ops/array/combine.h"
#include "engine/ops/state/sequence.h"

namespace gs {

TensorArray::TensorArray(const Options& options, int64_t size)
    : m_options(options)
{
    m_elements.resize(checkedLength(size));
}

void TensorArray::requireIndex(int64_t index, bool mayGrow) const
{
    require(!m_isClosed, "the TensorArray has been closed");
    require(index >= 0 && (index < size() || mayGrow), "index {} is out of range for a TensorArray of {} elements",
            index, size());
}

void TensorArray::write(int64_t index, const Tensor& value)
{
    requireIndex(index, m_options.grows);
    require(value.dtype() == m_options.dtype && m_options.elementShape.isCompatibleWith(value.shape()),
            "cannot write {} {} to a TensorArray of {} {}", value.dtype(), value.shape(), m_options.dtype,
            m_options.elementShape);
    if (index >= size())
        m_elements.resize(checkedLength(index + 1));
    Element& element = m_elements.edit(index);
    require(!element.isRead, "cannot write element {} of the TensorArray, which has already been read", index);
    require(!element.value.hasValue() || m_options.sumsWrites, "element {} of the TensorArray is already written",
            index);
    element.shape = merge(element.shape, value.shape());
    element.value = element.value.hasValue() ? sumOf(element.value, value) : value;
    if (m_options.hasIdenticalShapes)
        m_options.elementShape = value.shape();
}

Tensor TensorArray::read(int64_t index, const Shape& shapeHint)
{
    requireIndex(index, false);
    Element& element = m_elements.edit(index);
    if (element.isRead && m_options.clearsAfterRead)
        throw Error(fmt::format("element {} of the TensorArray was cleared when it was first read", index),
                    "Create the array with clear_after_read=False.");
    if (!element.value.hasValue()) {
        const Shape shape = merge(element.shape, merge(m_options.elementShape, shapeHint));
        require(shape.isKnown(), "element {} of the TensorArray was never written, and its shape is only known as {}",
                index, shape);
        element.value = Tensor::zeros(m_options.dtype, shape);
        element.shape = shape;
    }
    element.isRead = true;
    return m_options.clearsAfterRead ? std::move(element.value) : Tensor(element.value);
}

void TensorArray::close()
{
    m_elements = {};
    m_isClosed = true;
}

TensorArray TensorArray::makeGradient(const Shape& prefix)
{
    m_options.grows = false;
    Options options = m_options;
    options.elementShape = prefix + options.elementShape;
    options.clearsAfterRead = true;
    options.sumsWrites = true;
    TensorArray gradient(options, size());
    m_elements.whileStored([&](int64_t index, const Element& element) {
        gradient.m_elements.edit(index).shape = prefix + element.shape;
        return true;
    });
    return gradient;
}

std::string TensorArray::describe() const
{
    return fmt::format("TensorArray of {} {}", size(), m_options.dtype);
}

void TensorArray::forEachTensor(const std::function<void(const Tensor&)>& visit) const
{
    m_elements.whileStored([&](int64_t, const Element& element) {
        if (element.value.hasValue())
            visit(element.value);
        return true;
    });
}

void TensorArray::forEachTensorIn(const ChunkFilter& enter, const std::function<void(const Tensor&)>& visit) const
{
    m_elements.forEachIn(enter, [&](const Element& element) { visit(element.value); });
}

} // namespace gs
