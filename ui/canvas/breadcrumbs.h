#pragma once

#include "ui/canvas/navigator.h"

#include <QWidget>

namespace gs::picture {

/// Back and forward, the boxes around the selection, and the trace if there is one. A click on any acts on it.
class Breadcrumbs : public QWidget {
    Q_OBJECT

public:
    Breadcrumbs(Navigator& navigator, QWidget* parent);

    /// Empty if no crumb has this text.
    QRect crumbRect(const QString& text) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    struct Crumb {
        enum Kind { Arrow, Step, Notice };

        Kind kind;
        QString text;
        std::function<void()> act; ///< Empty while it is disabled.
        QRectF rect;
    };

    void refresh();
    std::vector<Crumb> steps(double room) const;
    int crumbAt(QPointF point) const;

    Navigator& m_navigator;
    std::vector<Crumb> m_crumbs;
    int m_hovered = -1;
};

} // namespace gs::picture
