#pragma once

#include "ui/panels/panel.h"

namespace gs {

/// The run from its first step to the furthest reached, with marks for iterations, breakpoint hits, NaNs and changes.
/// A click or a drag goes there.
class TimelineBar : public Panel {
    Q_OBJECT

public:
    TimelineBar(DebugSession& session, Focus& focus);

    const TimelineMarks& marks() const { return m_marks; }
    QPoint pointOf(int64_t step) const;

private:
    void refresh() override;
    void forget() override;
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

    int64_t furthest() const;
    QString caption(int64_t step) const;
    QRect track() const;
    /// The step at that place, or a mark that is near it, with what the mark is.
    std::pair<int64_t, QString> stepAt(int x) const;
    void paintMarks(QPainter& painter, const std::vector<int64_t>& steps, const QColor& colour, int top,
                    int height) const;
    void goTo(int64_t step);

    TimelineMarks m_marks;
    std::vector<int64_t> m_edits;
    std::optional<int64_t> m_dragged;
};

} // namespace gs
