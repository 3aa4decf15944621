#pragma once

#include "ui/base/icons.h"

#include <QTableView>

namespace gs {

struct Cell {
    QString text;
    QString detail; ///< A second, fainter line.
    Tint tint = &Theme::text;
    bool isMarked = false; ///< Where the run stands, or changed by the last step.
    bool isEditable = false;
    std::optional<bool> isChecked;
    std::vector<double> sparkline;
    double bar = 0; ///< A share from 0 to 1, drawn behind the text.
};
using Row = std::vector<Cell>;

class RowModel;

/// The table of every panel. Its texts are plain, and it says what to do while it is empty.
class Table : public QTableView {
    Q_OBJECT

public:
    /// The column `wide` takes the room that the others leave. Headings that are all empty are not shown.
    Table(const QString& name, const QStringList& headings, int wide = 0, int linesPerRow = 1);

    void setEmptyText(const QString& text);
    /// These keep the selection and the scroll position. `rowAt` is asked only for what is on screen.
    void setRows(std::vector<Row> rows);
    void setRows(int count, std::function<Row(int)> rowAt);
    int rowCount() const;
    /// The selected one, or -1.
    int currentRow() const;
    /// Selects it without a signal. -1 selects none.
    void setCurrentRow(int row);
    /// Takes just the height of its rows, up to so many.
    void fitRows(int most);

signals:
    /// By a click or an arrow key.
    void rowChosen(int row);
    void rowActivated(int row);
    void rowChecked(int row, bool isChecked);
    void rowEdited(int row, const QString& text);
    /// The Delete key.
    void removalRequested(int row);

protected:
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    RowModel* m_rows;
    QString m_emptyText;
};

} // namespace gs
