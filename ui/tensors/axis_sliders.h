#pragma once

#include "engine/tensor/shape.h"

#include <QWidget>

class QFormLayout;
class QSpinBox;

namespace gs {

/// A slider for each axis that the view does not show.
class AxisSliders : public QWidget {
    Q_OBJECT

public:
    AxisSliders();

    /// Positions are kept where they still fit.
    void setAxes(const Shape& shape, const std::vector<int>& shownAxes);
    /// An index for every axis.
    const std::vector<int64_t>& position() const { return m_position; }
    /// Does not signal.
    void setPosition(std::vector<int64_t> position);

signals:
    void moved();

private:
    void addSlider(int axis);

    QFormLayout* m_rows;
    Shape m_shape;
    std::vector<int> m_shownAxes;
    std::vector<int64_t> m_position;
    std::map<int, QSpinBox*> m_boxes;
};

} // namespace gs
