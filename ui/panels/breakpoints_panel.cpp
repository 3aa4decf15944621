#include "ui/panels/breakpoints_panel.h"

#include "ui/panels/parts/name_field.h"

namespace gs {

BreakpointsPanel::BreakpointsPanel(DebugSession& session, Focus& focus)
    : Panel(session, focus)
    , m_table(new Table("Breakpoints", {"", ""}))
{
    m_table->setEmptyText("Select a node and press F9. Or type one below, such as “NAME iteration 3”, "
                          "“NAME if max > 5” or “op MatMul”.");
    auto* field = new NameField(session, "break", "New breakpoint", "Add a breakpoint");
    QVBoxLayout* column = columnIn(this);
    column->addWidget(m_table);
    column->addLayout(rowOf(
        {field, iconButton("close", "Delete the selected breakpoint", [this] { remove(m_table->currentRow()); })}, 6));

    connect(field, &NameField::entered, this, [&session](const QString& text) { session.command("break " + text); });
    connect(m_table, &Table::removalRequested, this, &BreakpointsPanel::remove);
    connect(m_table, &Table::rowChosen, this, [this, &focus](int row) {
        if (const Breakpoint* chosen = breakpointAt(row); chosen && chosen->nodes.size() == 1)
            focus.select(chosen->nodes.front());
    });
    connect(m_table, &Table::rowChecked, this, [this, &session](int row, bool isChecked) {
        session.command(QString(isChecked ? "enable %1" : "disable %1").arg(breakpointAt(row)->id));
    });
    connect(m_table, &Table::rowEdited, this, [this, &session](int row, const QString& text) {
        if (const Breakpoint* edited = breakpointAt(row))
            session.change(
                [id = edited->id, text](Debugger& debugger) { debugger.editBreakpoint(id, text.toStdString()); });
    });
}

const Breakpoint* BreakpointsPanel::breakpointAt(int row) const
{
    return row >= 0 && row < std::ssize(snapshot().breakpoints) ? &snapshot().breakpoints[row] : nullptr;
}

void BreakpointsPanel::remove(int row)
{
    if (const Breakpoint* chosen = breakpointAt(row))
        session().command(QString("delete %1").arg(chosen->id));
    else if (row >= 0)
        session().command(commandOn("unignore", snapshot().ignored[row - snapshot().breakpoints.size()]));
}

void BreakpointsPanel::refresh()
{
    std::vector<Row> rows;
    for (const Breakpoint& breakpoint : snapshot().breakpoints) {
        const Stop& stop = snapshot().moment->stop;
        const bool isHit = snapshot().isPaused() && stop.breakpoint == breakpoint.id;
        rows.push_back(
            {{.text = qt(breakpoint.text), .isMarked = isHit, .isEditable = true, .isChecked = breakpoint.isEnabled},
             {.text = counted(breakpoint.hits, "hit"), .tint = &Theme::mutedText, .isMarked = isHit}});
    }
    for (const std::string& name : snapshot().ignored)
        rows.push_back({{qt(name)}, {.text = "NaN ignored", .tint = &Theme::mutedText}});
    m_table->setRows(std::move(rows));
}

} // namespace gs
