#pragma once

#include "ui/tensors/tensor_picture.h"

#include <QWidget>

namespace gs {

/// Shows a tensor's picture with crisp pixels and its legend. The wheel or + and - zoom, and dragging pans.
class PictureView : public QWidget {
    Q_OBJECT

public:
    PictureView();

    /// The zoom is kept while the size stays the same.
    void setPicture(TensorPicture picture);
    const TensorPicture& picture() const { return m_picture; }

signals:
    /// -1 when the pointer is on none.
    void elementHovered(qint64 index);
    void elementDoubleClicked(qint64 index);

protected:
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    /// The room above the legend.
    QRectF stage() const;
    /// Where the whole picture lies, which can reach beyond the stage.
    QRectF placement() const;
    void zoomAt(QPointF anchor, double factor);
    void moveBy(QPointF shift);
    qint64 elementUnder(QPointF position) const;
    void paintLegend(QPainter& painter) const;

    TensorPicture m_picture;
    double m_zoom = 1;
    QPointF m_shift;
    QPointF m_dragged;
};

} // namespace gs
