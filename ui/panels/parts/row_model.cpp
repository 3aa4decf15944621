#include "ui/panels/parts/row_model.h"

#include "ui/session/text.h"

namespace gs {

RowModel::RowModel(QStringList headings, Table& table)
    : QAbstractTableModel(&table)
    , m_headings(std::move(headings))
    , m_table(table)
{
}

void RowModel::setRows(int count, std::function<Row(int)> rowAt)
{
    if (count < m_count) {
        beginRemoveRows({}, count, m_count - 1);
        m_count = count;
        endRemoveRows();
    }
    m_rowAt = std::move(rowAt);
    m_cachedIndex = -1;
    if (m_count > 0)
        emit dataChanged(index(0, 0), index(m_count - 1, columnCount() - 1));
    if (count > m_count) {
        beginInsertRows({}, m_count, count - 1);
        m_count = count;
        endInsertRows();
    }
}

Cell RowModel::cell(const QModelIndex& index) const
{
    if (!index.isValid())
        return {};
    if (m_cachedIndex != index.row()) {
        m_cachedIndex = index.row();
        m_cachedRow = m_rowAt(index.row());
        m_cachedRow.resize(m_headings.size());
    }
    return m_cachedRow[index.column()];
}

QVariant RowModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const Cell shown = cell(index);
    const QString whole = shown.detail.isEmpty() ? shown.text : shown.text + '\n' + shown.detail;
    switch (role) {
    case Qt::DisplayRole:
    case Qt::EditRole:
        return shown.text;
    case Qt::AccessibleTextRole:
        return whole;
    case Qt::ToolTipRole:
        return whole.isEmpty() ? QVariant() : literal(whole);
    case Qt::BackgroundRole:
        return shown.isMarked ? mix(QGuiApplication::palette().base().color(), currentTheme().current, 0.22)
                              : QVariant();
    case Qt::CheckStateRole:
        return shown.isChecked ? QVariant(*shown.isChecked ? Qt::Checked : Qt::Unchecked) : QVariant();
    default:
        return {};
    }
}

QVariant RowModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? m_headings.value(section) : QVariant();
}

Qt::ItemFlags RowModel::flags(const QModelIndex& index) const
{
    const Cell shown = cell(index);
    return QAbstractTableModel::flags(index)
        .setFlag(Qt::ItemIsEditable, shown.isEditable)
        .setFlag(Qt::ItemIsUserCheckable, shown.isChecked.has_value());
}

bool RowModel::setData(const QModelIndex& index, const QVariant& value, int role)
{
    if (!index.isValid() || value == data(index, role))
        return false;
    if (role == Qt::CheckStateRole)
        emit m_table.rowChecked(index.row(), value.toInt() == Qt::Checked);
    else
        emit m_table.rowEdited(index.row(), value.toString());
    return true;
}

} // namespace gs
