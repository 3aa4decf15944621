#include "ui/panels/parts/table.h"

#include "ui/base/controls.h"
#include "ui/panels/parts/row_model.h"

namespace gs {
namespace {

constexpr int padding = 8;

void paintSparkline(QPainter& painter, const QRectF& area, const std::vector<double>& values)
{
    double low = INFINITY;
    double high = -INFINITY;
    for (const double value : values) {
        if (std::isfinite(value)) {
            low = std::min(low, value);
            high = std::max(high, value);
        }
    }
    painter.setRenderHint(QPainter::Antialiasing);
    QPointF last; // Null after a gap.
    for (size_t i = 0; i < values.size(); ++i) {
        const double x = area.left() + area.width() * (values.size() > 1 ? double(i) / (values.size() - 1) : 1);
        if (!std::isfinite(values[i])) {
            painter.fillRect(QRectF(x - 1, area.bottom() - 2, 2, 3), currentTheme().error);
            last = {};
            continue;
        }
        const QPointF point(x, area.bottom() - area.height() * (high > low ? (values[i] - low) / (high - low) : 0.5));
        painter.setPen(QPen(currentTheme().accent, 1.5, Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(last.isNull() ? point : last, point);
        last = point;
    }
    if (!last.isNull()) {
        painter.setBrush(currentTheme().accent);
        painter.drawEllipse(last, 1.5, 1.5);
    }
}

class CellDelegate : public QStyledItemDelegate {
public:
    explicit CellDelegate(RowModel& rows)
        : QStyledItemDelegate(&rows)
        , m_rows(rows)
    {
    }

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        constexpr int sparklineWidth = 80;
        constexpr int widest = 240;
        const Cell cell = m_rows.cell(index);
        const int text = std::max(option.fontMetrics.horizontalAdvance(cell.text.left(60)),
                                  option.fontMetrics.horizontalAdvance(cell.detail.left(60)));
        return {std::min(cell.sparkline.empty() ? text : sparklineWidth, widest) + 2 * padding + 1, 0};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const Cell cell = m_rows.cell(index);
        const Theme& theme = currentTheme();
        QRect area = option.rect.adjusted(padding, 3, -padding, -3);
        painter->save();
        const bool isSelected = option.state & QStyle::State_Selected;
        const QVariant marked = index.data(Qt::BackgroundRole);
        const QColor ground = marked.isValid() ? marked.value<QColor>() : option.palette.base().color();
        painter->fillRect(option.rect, mix(ground, theme.accent, isSelected && !marked.isValid() ? 0.16 : 0));
        if (isSelected && index.column() == 0)
            painter->fillRect(QRect(option.rect.topLeft(), QSize(2, option.rect.height())), theme.accent);
        if (cell.bar > 0) {
            painter->fillRect(QRectF(area.topLeft(), QSizeF(area.width() * cell.bar, area.height())),
                              mix(ground, theme.accent, 0.3));
        }
        if (cell.isChecked)
            area.setLeft(paintCheckBox(*painter, option, index).right() + padding);
        paintSparkline(*painter, area.adjusted(0, 3, 0, -3), cell.sparkline);
        const auto paintLine = [&](const QString& text, const QColor& colour, Qt::Alignment place) {
            painter->setPen(colour);
            painter->drawText(area, place | Qt::TextSingleLine,
                              option.fontMetrics.elidedText(text, elisionFor(text), area.width()));
        };
        paintLine(cell.text, theme.*cell.tint, cell.detail.isEmpty() ? Qt::AlignVCenter : Qt::AlignTop);
        paintLine(cell.detail, theme.mutedText, Qt::AlignBottom);
        painter->restore();
    }

private:
    QRect paintCheckBox(QPainter& painter, QStyleOptionViewItem box, const QModelIndex& index) const
    {
        initStyleOption(&box, index);
        const QStyle* style = box.widget->style();
        box.rect = style->subElementRect(QStyle::SE_ItemViewItemCheckIndicator, &box, box.widget);
        box.state = QStyle::State_Enabled | (box.checkState == Qt::Checked ? QStyle::State_On : QStyle::State_Off);
        style->drawPrimitive(QStyle::PE_IndicatorItemViewItemCheck, &box, &painter, box.widget);
        return box.rect;
    }

    RowModel& m_rows;
};

} // namespace

Table::Table(const QString& name, const QStringList& headings, int wide, int linesPerRow)
    : m_rows(new RowModel(headings, *this))
{
    named(name, this);
    setModel(m_rows);
    setItemDelegate(new CellDelegate(*m_rows));
    setFrameShape(NoFrame);
    setShowGrid(false);
    setTabKeyNavigation(false);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setEditTriggers(DoubleClicked | EditKeyPressed);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() * linesPerRow + 8);
    QHeaderView* header = horizontalHeader();
    header->setHidden(headings.join("").isEmpty());
    header->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    header->setHighlightSections(false);
    header->setSectionsClickable(false);
    header->setResizeContentsPrecision(20);
    header->setSectionResizeMode(QHeaderView::ResizeToContents);
    header->setSectionResizeMode(wide, QHeaderView::Stretch);
    connect(this, &Table::clicked, this, [this](const QModelIndex& index) { emit rowChosen(index.row()); });
    connect(this, &Table::activated, this, [this](const QModelIndex& index) { emit rowActivated(index.row()); });
}

void Table::setEmptyText(const QString& text)
{
    m_emptyText = text;
    setAccessibleDescription(text);
    viewport()->update();
}

void Table::setRows(std::vector<Row> rows)
{
    const int count = rows.size();
    setRows(count, [rows = std::move(rows)](int row) { return rows[row]; });
}

void Table::setRows(int count, std::function<Row(int)> rowAt)
{
    m_rows->setRows(count, std::move(rowAt));
    QMetaObject::invokeMethod(horizontalHeader(), "resizeSections");
}

int Table::rowCount() const
{
    return m_rows->rowCount();
}

int Table::currentRow() const
{
    return selectionModel()->hasSelection() ? currentIndex().row() : -1;
}

void Table::setCurrentRow(int row)
{
    selectionModel()->setCurrentIndex(m_rows->index(row, 0),
                                      QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    // Later, since a table that has only just been shown does not know its size yet.
    QTimer::singleShot(0, this, [this] { scrollTo(currentIndex()); });
}

void Table::fitRows(int most)
{
    const int heading = horizontalHeader()->isHidden() ? 0 : horizontalHeader()->sizeHint().height();
    // Half a row more shows that the list goes on.
    const double rows = std::min<double>(rowCount(), most + 0.5);
    setFixedHeight(heading + qRound(rows * verticalHeader()->defaultSectionSize()));
    setHidden(rowCount() == 0);
}

void Table::paintEvent(QPaintEvent* event)
{
    QTableView::paintEvent(event);
    if (rowCount() == 0)
        paintHint(*viewport(), m_emptyText);
}

void Table::keyPressEvent(QKeyEvent* event)
{
    const int before = currentRow();
    if (event->matches(QKeySequence::Delete) && before >= 0) {
        emit removalRequested(before);
        return;
    }
    QTableView::keyPressEvent(event);
    if (currentRow() != before && currentRow() >= 0)
        emit rowChosen(currentRow());
}

} // namespace gs
