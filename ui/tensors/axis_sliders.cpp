#include "ui/tensors/axis_sliders.h"

#include <QtWidgets>

namespace gs {

AxisSliders::AxisSliders()
    : m_rows(new QFormLayout(this))
{
    m_rows->setContentsMargins({});
    m_rows->setVerticalSpacing(2);
    hide();
}

void AxisSliders::setAxes(const Shape& shape, const std::vector<int>& shownAxes)
{
    if (shape == m_shape && shownAxes == m_shownAxes)
        return;
    m_shape = shape;
    m_shownAxes = shownAxes;
    m_position.resize(shape.rank());
    m_boxes.clear();
    while (m_rows->rowCount() > 0)
        m_rows->removeRow(0);
    for (int axis = 0; axis < shape.rank(); ++axis) {
        m_position[axis] = m_position[axis] < shape[axis] ? m_position[axis] : 0;
        if (shape[axis] > 1 && std::ranges::count(shownAxes, axis) == 0)
            addSlider(axis);
    }
    setVisible(!m_boxes.empty());
}

void AxisSliders::addSlider(int axis)
{
    const auto last = static_cast<int>(std::min<int64_t>(m_shape[axis] - 1, std::numeric_limits<int>::max()));
    const QString name = QString("Axis %1").arg(axis);
    auto* slider = new QSlider(Qt::Horizontal);
    auto* box = m_boxes[axis] = new QSpinBox;
    slider->setObjectName(QString("axis%1").arg(axis));
    slider->setAccessibleName(name);
    box->setAccessibleName(name);
    slider->setRange(0, last);
    box->setRange(0, last);
    box->setMinimumWidth(64);
    connect(slider, &QSlider::valueChanged, box, &QSpinBox::setValue);
    connect(box, &QSpinBox::valueChanged, slider, &QSlider::setValue);
    box->setValue(static_cast<int>(m_position[axis]));
    connect(box, &QSpinBox::valueChanged, this, [this, axis](int index) {
        if (std::exchange(m_position[axis], index) != index)
            emit moved();
    });
    auto* row = new QHBoxLayout;
    row->addWidget(slider, 1);
    row->addWidget(box);
    m_rows->addRow(name, row);
}

void AxisSliders::setPosition(std::vector<int64_t> position)
{
    m_position = std::move(position);
    for (const auto& [axis, box] : m_boxes)
        box->setValue(static_cast<int>(m_position[axis]));
}

} // namespace gs
