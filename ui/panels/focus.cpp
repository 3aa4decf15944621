#include "ui/panels/focus.h"

namespace gs {
namespace {

TensorRef firstOutput(NodeRef node)
{
    return node && node->outputCount() > 0 ? TensorRef{node, 0} : TensorRef{};
}

} // namespace

Focus::Focus(GraphView& view)
    : m_view(view)
{
    connect(&view, &GraphView::selectionChanged, this, [this](const Selection& selection) {
        if (selection.node && selection.node == m_node)
            return;
        m_node = selection.node;
        choose(firstOutput(m_node));
        emit selectionChanged();
    });
}

void Focus::select(NodeRef node)
{
    follow(node);
    choose(m_inspected);
}

void Focus::select(TensorRef tensor)
{
    follow(tensor.node);
    choose(tensor);
}

void Focus::follow(NodeRef node)
{
    if (std::exchange(m_node, node) != node || !m_inspected || m_inspected.node != node)
        m_inspected = firstOutput(node);
    m_view.select(node);
    emit selectionChanged();
    if (!m_tensor)
        emit tensorChanged();
}

void Focus::choose(TensorRef tensor)
{
    m_inspected = m_tensor = tensor;
    emit tensorChanged();
}

void Focus::setLabelsFile(const QString& file)
{
    if (std::exchange(m_labelsFile, file) != file)
        emit labelsChanged();
}

void Focus::clear()
{
    m_node = {};
    m_inspected = m_tensor = {};
}

} // namespace gs
