#include "engine/ops/state/tensor_list.h"

#include "engine/ops/state/sequence.h"

namespace gs {

TensorList::TensorList(DType dtype, const Shape& elementShape, int64_t size, int64_t maxSize)
    : m_dtype(dtype)
    , m_elementShape(elementShape)
    , m_maxSize(maxSize)
{
    resize(size);
}

void TensorList::requireIndex(int64_t index) const
{
    require(index >= 0 && index < size(), "index {} is out of range for a list of {} elements", index, size());
}

void TensorList::requireFits(const Tensor& value) const
{
    require(value.dtype() == m_dtype && m_elementShape.isCompatibleWith(value.shape()),
            "cannot put {} {} in a list of {} {}", value.dtype(), value.shape(), m_dtype, m_elementShape);
}

void TensorList::requireRoom() const
{
    require(m_maxSize == unlimited || size() < m_maxSize, "the list is full, at {} elements", m_maxSize);
}

Tensor TensorList::get(int64_t index, const Shape& hint) const
{
    requireIndex(index);
    if (const Tensor& element = m_elements[index]; element.hasValue())
        return element;
    Shape shape = merge(m_elementShape, hint);
    m_elements.whileStored([&](int64_t, const Tensor& other) {
        if (other.hasValue() && !shape.isKnown())
            shape = merge(shape, other.shape());
        return !shape.isKnown();
    });
    require(shape.isKnown(), "element {} of the list was never set, and its shape is only known as {}", index, shape);
    return Tensor::zeros(m_dtype, shape);
}

void TensorList::set(int64_t index, const Tensor& value)
{
    requireIndex(index);
    requireFits(value);
    admit(value);
    m_elements.edit(index) = value;
    ++m_writes;
}

void TensorList::append(const Tensor& value)
{
    requireRoom();
    resize(size() + 1);
    set(size() - 1, value);
}

void TensorList::extend(const TensorList& other)
{
    const int64_t start = size();
    resize(start + other.size());
    other.forEachSet([&](int64_t index, const Tensor& element) { set(start + index, element); });
}

void TensorList::resize(int64_t size)
{
    m_elements.resize(checkedLength(size));
}

Variant TensorList::zeros() const
{
    auto result = std::make_shared<TensorList>(m_dtype, m_elementShape, size());
    Tensor zeros;
    forEachSet([&](int64_t index, const Tensor& element) {
        if (!zeros.hasValue() || zeros.shape() != element.shape() || m_dtype == DType::Variant)
            zeros = zerosLike(element);
        result->set(index, zeros);
    });
    return result;
}

Variant TensorList::plus(const Summable& other) const
{
    const auto* list = dynamic_cast<const TensorList*>(&other);
    if (!list || list->m_dtype != m_dtype || list->size() != size())
        fail("cannot add {} to {}", other.describe(), describe());
    // A loop's gradient adds a list with one element set in each iteration, which must not cost the whole length.
    if (list->m_writes > m_writes)
        return list->plus(*this);
    auto result = std::make_shared<TensorList>(*this);
    result->m_elementShape = merge(m_elementShape, list->m_elementShape);
    list->forEachSet([&](int64_t index, const Tensor& element) {
        result->set(index, isSet(index) ? sumOf(m_elements[index], element) : element);
    });
    return result;
}

std::string TensorList::describe() const
{
    return fmt::format("TensorList of {} {}", size(), m_dtype);
}

void TensorList::forEachTensor(const std::function<void(const Tensor&)>& visit) const
{
    forEachSet([&](int64_t, const Tensor& element) { visit(element); });
}

void TensorList::forEachTensorIn(const ChunkFilter& enter, const std::function<void(const Tensor&)>& visit) const
{
    m_elements.forEachIn(enter, visit);
}

void TensorList::forEachSet(const std::function<void(int64_t, const Tensor&)>& visit) const
{
    m_elements.whileStored([&](int64_t index, const Tensor& element) {
        if (element.hasValue())
            visit(index, element);
        return true;
    });
}

} // namespace gs
