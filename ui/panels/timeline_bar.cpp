#include "ui/panels/timeline_bar.h"

namespace gs {

TimelineBar::TimelineBar(DebugSession& session, Focus& focus)
    : Panel(session, focus)
{
    named("Timeline", this);
    setFixedHeight(32);
    setFocusPolicy(Qt::StrongFocus);
}

int64_t TimelineBar::furthest() const
{
    return snapshot().hasRun() ? snapshot().moment->furthestStep : 0;
}

void TimelineBar::refresh()
{
    m_edits.clear();
    for (const Edit& edit : snapshot().moment->edits)
        m_edits.push_back(edit.step);
    setAccessibleDescription(caption(snapshot().moment->stop.step));
    update();
    if (!snapshot().hasRun())
        return forget();
    session().ask(this, [this](Debugger& debugger) {
        return [this, marks = debugger.marks()] {
            m_marks = marks;
            update();
        };
    });
}

void TimelineBar::forget()
{
    m_marks = {};
}

QString TimelineBar::caption(int64_t step) const
{
    return QString("Step %1 of %2").arg(grouped(step), grouped(furthest()));
}

QRect TimelineBar::track() const
{
    const int left = fontMetrics().horizontalAdvance(caption(furthest())) + 28;
    return {left, height() / 2 - 2, std::max(width() - left - 16, 1), 4};
}

QPoint TimelineBar::pointOf(int64_t step) const
{
    const QRect line = track();
    return {line.left() + qRound(line.width() * double(step) / std::max<int64_t>(furthest(), 1)), height() / 2};
}

std::pair<int64_t, QString> TimelineBar::stepAt(int x) const
{
    constexpr int reach = 4;
    const std::pair<const std::vector<int64_t>*, const char*> kinds[] = {{&m_marks.nans, "a NaN is made"},
                                                                         {&m_edits, "you changed a value"},
                                                                         {&m_marks.breakpoints, "a breakpoint is hit"}};
    const auto distance = [&](int64_t step) { return std::abs(pointOf(step).x() - x); };
    for (const auto& [steps, meaning] : kinds) {
        if (const auto nearest = std::ranges::min_element(*steps, {}, distance);
            nearest != steps->end() && distance(*nearest) <= reach)
            return {*nearest, meaning};
    }
    const QRect line = track();
    return {std::llround(std::clamp(double(x - line.left()) / line.width(), 0.0, 1.0) * furthest()), {}};
}

void TimelineBar::paintMarks(QPainter& painter, const std::vector<int64_t>& steps, const QColor& colour, int top,
                             int height) const
{
    // Faint ticks that would run together are thinned. The others must all be seen.
    const bool isTick = colour == currentTheme().edge;
    int last = std::numeric_limits<int>::min();
    for (const int64_t step : steps) {
        const QPoint point = pointOf(step);
        if (step > furthest() || point.x() < last + (isTick ? 5 : 1))
            continue;
        last = point.x();
        painter.fillRect(point.x() - !isTick, point.y() + top, isTick ? 1 : 3, height, colour);
    }
}

void TimelineBar::paintEvent(QPaintEvent*)
{
    const Theme& theme = currentTheme();
    QPainter painter(this);
    painter.fillRect(0, 0, width(), 1, theme.border);
    const QRect textArea = rect().adjusted(12, 0, -12, 0);
    if (!snapshot().hasRun()) {
        painter.setPen(theme.mutedText);
        painter.drawText(textArea, Qt::AlignVCenter, "Run (F5) or step (F11), then drag here to go back in time.");
        return;
    }
    const int64_t step = m_dragged.value_or(snapshot().moment->stop.step);
    painter.setPen(theme.text);
    painter.drawText(textArea, Qt::AlignVCenter, caption(step));
    QRect line = track();
    painter.fillRect(line, theme.border);
    line.setRight(pointOf(step).x());
    painter.fillRect(line, theme.accent);
    paintMarks(painter, m_marks.iterations, theme.edge, 4, 4);
    paintMarks(painter, m_marks.runs, theme.edge, 4, 8);
    paintMarks(painter, m_marks.breakpoints, theme.error, -8, 4);
    paintMarks(painter, m_edits, theme.changed, -11, 22);
    paintMarks(painter, m_marks.nans, theme.error, -11, 22);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(hasFocus() ? theme.accent : palette().base().color(), 2));
    painter.setBrush(theme.current);
    painter.drawEllipse(QPointF(pointOf(step)), 7, 7);
}

bool TimelineBar::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip || !snapshot().hasRun())
        return Panel::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const auto [step, meaning] = stepAt(help->x());
    QToolTip::showText(help->globalPos(), "Step " + grouped(step) + (meaning.isEmpty() ? "" : ": " + meaning), this);
    return true;
}

void TimelineBar::goTo(int64_t step)
{
    if (snapshot().hasRun())
        session().command(QString("goto %1").arg(step), DebugSession::Source::Timeline);
}

void TimelineBar::mousePressEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton && event->position().x() >= track().left() - 10) {
        m_dragged = -1;
        mouseMoveEvent(event);
    }
}

void TimelineBar::mouseMoveEvent(QMouseEvent* event)
{
    const int64_t step = stepAt(qRound(event->position().x())).first;
    if (m_dragged && std::exchange(*m_dragged, step) != step)
        goTo(step);
    update();
}

void TimelineBar::mouseReleaseEvent(QMouseEvent*)
{
    m_dragged.reset();
    update();
}

void TimelineBar::keyPressEvent(QKeyEvent* event)
{
    const int64_t now = snapshot().hasRun() ? snapshot().moment->stop.step : 0;
    const int64_t page = furthest() / 10 + 1;
    const std::map<int, int64_t> targets = {
        {Qt::Key_Left, now - 1},        {Qt::Key_Right, now + 1}, {Qt::Key_PageUp, now - page},
        {Qt::Key_PageDown, now + page}, {Qt::Key_Home, 0},        {Qt::Key_End, furthest()}};
    if (const auto target = targets.find(event->key()); target != targets.end())
        goTo(std::clamp<int64_t>(target->second, 0, furthest()));
    else
        Panel::keyPressEvent(event);
}

} // namespace gs
