#include "ui/tensors/tensor_table.h"

#include "engine/tensor/statistics.h"
#include "engine/tensor/text.h"
#include "engine/tensor/view.h"
#include "ui/theme/theme.h"

#include <QtWidgets>

namespace gs {
namespace {

constexpr int padding = 7;

} // namespace

TensorTable::TensorTable()
{
    setObjectName("tensorTable");
    setAccessibleName("Values");
    setFocusPolicy(Qt::StrongFocus);
    setMinimumHeight(60);
}

void TensorTable::setValues(const Tensor& values)
{
    const auto shape = values.rank() == 2 ? values.shape() : gs::Shape{values.size(), 1};
    if (!m_values.hasValue() || shape != m_values.shape()) {
        m_current.reset();
        m_first = {};
    }
    m_values = values.reshaped(shape);
    measure();
}

QString TensorTable::textAt(int64_t row, int64_t column) const
{
    constexpr size_t longest = 200;
    const Tensor element = m_values.window(row * columnCount() + column, {});
    const bool isLong = element.dtype() == DType::String && element.item<std::string>().size() > longest;
    return QString::fromStdString(
        elementText(isLong ? Tensor::scalar(element.item<std::string>().substr(0, longest)) : element, 0));
}

void TensorTable::measure()
{
    if (!m_values.hasValue())
        return;
    constexpr int64_t samples = 200;
    const QFontMetrics metrics = fontMetrics();
    const auto widthOf = [&](const QString& text) { return metrics.horizontalAdvance(text) + 2 * padding; };
    const int rowHeight = metrics.height() + 6;
    m_origin = {widthOf(QString::number(rowCount())), columnCount() > 1 ? rowHeight : 0};
    int width = widthOf(QString::number(std::max<int64_t>(columnCount(), 99)));
    for (int64_t index = 0; index < m_values.size(); index += 1 + m_values.size() / samples)
        width = std::max(width, widthOf(textAt(index / columnCount(), index % columnCount())));
    const int room = std::max(viewport()->width() - m_origin.x(), 1);
    // Whole columns fill the width, since a number cut off at the edge would look like another number.
    const int64_t across = std::max<int64_t>(std::min<int64_t>(room / width, columnCount()), 1);
    m_cellSize = {room / static_cast<int>(across), rowHeight};
    for (const int axis : {0, 1}) {
        const int64_t last = std::max<int64_t>(m_values.dim(axis) - pageOf(axis), 0);
        const int64_t first = std::min(m_first[axis], last);
        barOf(axis)->setRange(0, static_cast<int>((last + unitOf(axis) - 1) / unitOf(axis)));
        barOf(axis)->setPageStep(static_cast<int>(pageOf(axis)));
        barOf(axis)->setValue(static_cast<int>(first / unitOf(axis)));
        m_first[axis] = first;
    }
    viewport()->update();
}

int64_t TensorTable::pageOf(int axis) const
{
    return std::max(1,
                    axis == 0 ? (viewport()->height() - m_origin.y()) / m_cellSize.height()
                              : (viewport()->width() - m_origin.x()) / m_cellSize.width());
}

void TensorTable::resizeEvent(QResizeEvent*)
{
    measure();
}

void TensorTable::scrollContentsBy(int dx, int dy)
{
    for (const int axis : {0, 1}) {
        if ((axis == 0 ? dy : dx) != 0)
            m_first[axis] = barOf(axis)->value() * unitOf(axis);
    }
    viewport()->update();
}

QRect TensorTable::rectOf(Cell cell) const
{
    return {m_origin
                + QPoint(static_cast<int>(cell[1] - m_first[1]) * m_cellSize.width(),
                         static_cast<int>(cell[0] - m_first[0]) * m_cellSize.height()),
            m_cellSize};
}

TensorTable::Cell TensorTable::cellAt(QPoint position) const
{
    const QPointF inside = position - m_origin;
    return {m_first[0] + qFloor(inside.y() / m_cellSize.height()),
            m_first[1] + qFloor(inside.x() / m_cellSize.width())};
}

bool TensorTable::isSelected(Cell cell) const
{
    const auto isWithin = [&](int axis) {
        return cell[axis] >= std::min(m_anchor[axis], (*m_current)[axis])
            && cell[axis] <= std::max(m_anchor[axis], (*m_current)[axis]);
    };
    return m_current && isWithin(0) && isWithin(1);
}

void TensorTable::paintCell(QPainter& painter, Cell cell) const
{
    const Theme& theme = Theme::of(palette());
    const Tensor element = m_values.window(cell[0] * columnCount() + cell[1], {});
    const bool isSpecial = findSpecial(element, Special::NaN) || findSpecial(element, Special::Inf);
    const QRect box = rectOf(cell);
    const QColor base = palette().color(cell[0] % 2 == 0 ? QPalette::Base : QPalette::AlternateBase);
    painter.fillRect(box,
                     isSelected(cell) ? mix(base, theme.accent, 0.25)
                         : isSpecial  ? mix(base, theme.error, 0.14)
                                      : base);
    const QString text = textAt(cell[0], cell[1]);
    painter.setPen(isSpecial ? theme.error : text == "0" ? theme.mutedText : theme.text);
    // A number's exponent is at its end, so one that does not fit loses digits in the middle.
    const bool isNumber = isNumeric(element.dtype());
    const QRect inside = box.adjusted(padding / 2, 0, -padding, 0);
    painter.drawText(inside, Qt::AlignVCenter | (isNumber && columnCount() > 1 ? Qt::AlignRight : Qt::AlignLeft),
                     fontMetrics().elidedText(text, isNumber ? Qt::ElideMiddle : Qt::ElideRight, inside.width()));
}

void TensorTable::paintEvent(QPaintEvent*)
{
    QPainter painter(viewport());
    const Theme& theme = Theme::of(palette());
    if (rowCount() * columnCount() == 0) {
        painter.setPen(theme.mutedText);
        painter.drawText(viewport()->rect(), Qt::AlignCenter, "No elements");
        return;
    }
    const Cell end{std::min(rowCount(), m_first[0] + pageOf(0) + 1), std::min(columnCount(), m_first[1] + pageOf(1))};
    for (int64_t row = m_first[0]; row < end[0]; ++row) {
        for (int64_t column = m_first[1]; column < end[1]; ++column)
            paintCell(painter, {row, column});
    }
    painter.fillRect(0, 0, viewport()->width(), m_origin.y(), theme.window);
    painter.fillRect(0, 0, m_origin.x(), viewport()->height(), theme.window);
    painter.setPen(theme.mutedText);
    const int alignment = Qt::AlignVCenter | Qt::AlignRight;
    for (int64_t row = m_first[0]; row < end[0]; ++row)
        painter.drawText(0, rectOf({row, m_first[1]}).y(), m_origin.x() - padding, m_cellSize.height(), alignment,
                         QString::number(row));
    for (int64_t column = m_first[1]; m_origin.y() > 0 && column < end[1]; ++column)
        painter.drawText(rectOf({m_first[0], column}).x(), 0, m_cellSize.width() - padding, m_origin.y(), alignment,
                         QString::number(column));
}

void TensorTable::moveTo(Cell cell, bool extends)
{
    if (rowCount() * columnCount() == 0)
        return;
    for (const int axis : {0, 1}) {
        cell[axis] = std::clamp<int64_t>(cell[axis], 0, m_values.dim(axis) - 1);
        m_first[axis] = std::clamp(m_first[axis], cell[axis] - pageOf(axis) + 1, cell[axis]);
    }
    if (!extends || !m_current)
        m_anchor = cell;
    m_current = cell;
    measure();
    setAccessibleDescription(textAt(cell[0], cell[1]));
    emit currentChanged(*currentIndex());
}

void TensorTable::select(int64_t index)
{
    if (columnCount() > 0)
        moveTo({index / columnCount(), index % columnCount()}, false);
}

std::optional<int64_t> TensorTable::currentIndex() const
{
    return m_current ? std::optional((*m_current)[0] * columnCount() + (*m_current)[1]) : std::nullopt;
}

Tensor TensorTable::selectedValues() const
{
    if (!m_current)
        return m_values;
    const auto [row, column] = *m_current;
    const gs::Shape size{std::abs(row - m_anchor[0]) + 1, std::abs(column - m_anchor[1]) + 1};
    return View::box(m_values.shape(), {std::min(row, m_anchor[0]), std::min(column, m_anchor[1])}, size)
        .read(m_values, size);
}

void TensorTable::keyPressEvent(QKeyEvent* event)
{
    if (event->matches(QKeySequence::SelectAll)) {
        m_current = m_values.size() > 0 ? std::optional(Cell{}) : std::nullopt;
        m_anchor = {rowCount() - 1, columnCount() - 1};
        return viewport()->update();
    }
    const auto [row, column] = m_current.value_or(m_first);
    const std::map<int, Cell> moves{
        {Qt::Key_Up, {row - 1, column}},
        {Qt::Key_Down, {row + 1, column}},
        {Qt::Key_Left, {row, column - 1}},
        {Qt::Key_Right, {row, column + 1}},
        {Qt::Key_PageUp, {row - pageOf(0), column}},
        {Qt::Key_PageDown, {row + pageOf(0), column}},
        {Qt::Key_Home, {0, 0}},
        {Qt::Key_End, {rowCount(), columnCount()}},
    };
    if (const auto move = moves.find(event->key()); move != moves.end())
        moveTo(move->second, event->modifiers() & Qt::ShiftModifier);
    else
        QAbstractScrollArea::keyPressEvent(event);
}

void TensorTable::mousePressEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton)
        moveTo(cellAt(event->pos()), event->modifiers() & Qt::ShiftModifier);
}

void TensorTable::mouseMoveEvent(QMouseEvent* event)
{
    if (event->buttons() & Qt::LeftButton)
        moveTo(cellAt(event->pos()), true);
}

} // namespace gs
