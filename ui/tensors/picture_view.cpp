#include "ui/tensors/picture_view.h"

#include <QtWidgets>

namespace gs {

PictureView::PictureView()
{
    setObjectName("tensorPicture");
    setAccessibleName("Picture of the tensor");
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumHeight(90);
}

void PictureView::setPicture(TensorPicture picture)
{
    if (picture.image.size() != m_picture.image.size()) {
        m_zoom = 1;
        m_shift = {};
    }
    m_picture = std::move(picture);
    update();
}

QRectF PictureView::stage() const
{
    return QRectF(rect()).adjusted(0, 0, 0, m_picture.scale ? -fontMetrics().height() - 6 : 0);
}

QRectF PictureView::placement() const
{
    constexpr double largestStretchedCell = 48;
    const QSizeF size = m_picture.image.size();
    const QSizeF fitted = m_picture.keepsAspect ? size.scaled(stage().size(), Qt::KeepAspectRatio)
                                                : stage().size().boundedTo(size * largestStretchedCell);
    QRectF place({}, fitted * m_zoom);
    place.moveCenter(stage().center() + m_shift);
    return place;
}

void PictureView::paintEvent(QPaintEvent*)
{
    if (m_picture.image.isNull())
        return;
    QPainter painter(this);
    if (m_picture.scale)
        paintLegend(painter);
    const QRect place = placement().toRect();
    painter.setClipRect(stage());
    painter.setRenderHint(QPainter::SmoothPixmapTransform,
                          place.width() * devicePixelRatio() < m_picture.image.width());
    painter.drawImage(place, m_picture.image);
    painter.setPen(Theme::of(palette()).border);
    painter.drawRect(place.adjusted(0, 0, -1, -1));
}

void PictureView::paintLegend(QPainter& painter) const
{
    constexpr int gap = 6;
    constexpr int stops = 16;
    const ColourScale& scale = *m_picture.scale;
    const QString low = QString::number(scale.low(), 'g', 4);
    const QString high = QString::number(scale.high(), 'g', 4);
    const QRect line(0, height() - fontMetrics().height(), width(), fontMetrics().height());
    painter.setPen(Theme::of(palette()).mutedText);
    painter.drawText(line, Qt::AlignLeft, low);
    painter.drawText(line, Qt::AlignRight, high);
    const QRect bar =
        line.adjusted(fontMetrics().horizontalAdvance(low) + gap, 4, -fontMetrics().horizontalAdvance(high) - gap, -4);
    QLinearGradient gradient(bar.topLeft(), bar.topRight());
    for (int stop = 0; stop <= stops; ++stop)
        gradient.setColorAt(1.0 * stop / stops, scale.along(1.0 * stop / stops));
    painter.fillRect(bar, gradient);
}

void PictureView::moveBy(QPointF shift)
{
    const QSizeF slack = ((placement().size() - stage().size()) / 2).expandedTo({0, 0});
    m_shift = {std::clamp(m_shift.x() + shift.x(), -slack.width(), slack.width()),
               std::clamp(m_shift.y() + shift.y(), -slack.height(), slack.height())};
    update();
}

void PictureView::zoomAt(QPointF anchor, double factor)
{
    constexpr double closest = 200;
    const QPointF fromCentre = anchor - placement().center();
    const double before = std::exchange(m_zoom, std::clamp(m_zoom * factor, 1.0, closest));
    moveBy(fromCentre * (1 - m_zoom / before));
}

qint64 PictureView::elementUnder(QPointF position) const
{
    const QRectF place = placement();
    if (m_picture.image.isNull() || !place.intersected(stage()).contains(position))
        return -1;
    const QPoint pixel(static_cast<int>((position.x() - place.left()) / place.width() * m_picture.image.width()),
                       static_cast<int>((position.y() - place.top()) / place.height() * m_picture.image.height()));
    return m_picture.image.valid(pixel) ? m_picture.elementAt(pixel).value_or(-1) : -1;
}

void PictureView::wheelEvent(QWheelEvent* event)
{
    zoomAt(event->position(), std::pow(1.25, event->angleDelta().y() / 120.0));
}

void PictureView::keyPressEvent(QKeyEvent* event)
{
    constexpr int step = 40;
    const auto along = [&](Qt::Key back, Qt::Key forth) { return (event->key() == back) - (event->key() == forth); };
    const QPoint shift(along(Qt::Key_Left, Qt::Key_Right), along(Qt::Key_Up, Qt::Key_Down));
    if (const int zoom = along(Qt::Key_Plus, Qt::Key_Minus))
        zoomAt(stage().center(), std::pow(1.5, zoom));
    else if (!shift.isNull())
        moveBy(shift * step);
    else
        QWidget::keyPressEvent(event);
}

void PictureView::mousePressEvent(QMouseEvent* event)
{
    m_dragged = event->position();
}

void PictureView::mouseMoveEvent(QMouseEvent* event)
{
    if (event->buttons() & Qt::LeftButton)
        moveBy(event->position() - std::exchange(m_dragged, event->position()));
    emit elementHovered(elementUnder(event->position()));
}

void PictureView::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (const qint64 index = elementUnder(event->position()); index >= 0)
        emit elementDoubleClicked(index);
}

void PictureView::leaveEvent(QEvent*)
{
    emit elementHovered(-1);
}

} // namespace gs
