#pragma once

#include "engine/tensor/tensor.h"

#include <QAbstractScrollArea>

namespace gs {

/// A grid of a scalar's, vector's or matrix's elements. Qt's own table keeps a record for every row, which a hundred
/// million rows rule out; this one touches only the cells in sight.
class TensorTable : public QAbstractScrollArea {
    Q_OBJECT

public:
    TensorTable();

    /// The place and the selection are kept while the shape stays the same. A vector is a column.
    void setValues(const Tensor& values);
    int64_t rowCount() const { return m_values.hasValue() ? m_values.dim(0) : 0; }
    int64_t columnCount() const { return m_values.hasValue() ? m_values.dim(1) : 0; }
    QString textAt(int64_t row, int64_t column = 0) const;

    /// Makes an element current, by flat index, and scrolls to it.
    void select(int64_t index);
    std::optional<int64_t> currentIndex() const;
    /// The selected cells, or all of them if none is.
    Tensor selectedValues() const;

signals:
    void currentChanged(qint64 index);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;

private:
    /// A row, then a column.
    using Cell = std::array<int64_t, 2>;

    void measure();
    QScrollBar* barOf(int axis) const { return axis == 0 ? verticalScrollBar() : horizontalScrollBar(); }
    /// The cells that fit whole along an axis.
    int64_t pageOf(int axis) const;
    /// The cells that one step of a scroll bar stands for, since its range is an int.
    int64_t unitOf(int axis) const { return 1 + m_values.dim(axis) / std::numeric_limits<int>::max(); }
    Cell cellAt(QPoint position) const;
    QRect rectOf(Cell cell) const;
    bool isSelected(Cell cell) const;
    void moveTo(Cell cell, bool extends);
    void paintCell(QPainter& painter, Cell cell) const;

    Tensor m_values;
    Cell m_first{};
    std::optional<Cell> m_current;
    Cell m_anchor{};
    QSize m_cellSize{1, 1};
    QPoint m_origin; ///< Where the cells start, past the headers.
};

} // namespace gs
