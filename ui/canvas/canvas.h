#pragma once

#include "ui/canvas/stage.h"

namespace gs::picture {

/// A stage that answers the mouse, the trackpad and the keys.
class Canvas : public Stage {
    Q_OBJECT

public:
    Canvas(Navigator& navigator, QWidget* parent);

    /// Opens or closes a box, and keeps it under that point of the widget.
    void toggle(int box, QPointF point);
    QRect toWidget(const QRectF& rect) const;

signals:
    void marginClicked(const gs::picture::Target& target);
    void filesDropped(const QStringList& files, gs::NodeRef node);
    void menuRequested(QPoint globalPosition);

protected:
    bool event(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dragMoveEvent(QDragMoveEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    struct Hit {
        enum Part { Nothing, Interior, Handle, Sign, Margin };

        Part part = Nothing;
        int box = -1;
        NodeRef row; ///< The constant or variable there.
    };

    Hit hitAt(QPointF point) const;
    Target targetOf(const Hit& hit) const;
    void click(QPointF point);
    void steer(const Camera& camera);
    void showToolTip(const QHelpEvent& event);
    void walk(QPointF direction);

    std::optional<QPointF> m_pressedAt;
    QPointF m_draggedTo;
    bool m_isDragging = false;
};

} // namespace gs::picture
