#pragma once

#include "ui/panels/parts/table.h"

namespace gs {

/// A Table's model. Edits are passed on as the table's signals, and change nothing here.
class RowModel : public QAbstractTableModel {
public:
    RowModel(QStringList headings, Table& table);

    void setRows(int count, std::function<Row(int)> rowAt);
    Cell cell(const QModelIndex& index) const;

    int rowCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : m_count; }
    int columnCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : m_headings.size(); }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

private:
    QStringList m_headings;
    Table& m_table;
    int m_count = 0;
    std::function<Row(int)> m_rowAt;
    // A view asks about one row many times over.
    mutable int m_cachedIndex = -1;
    mutable Row m_cachedRow;
};

} // namespace gs
