#include "ui/panels/variables_panel.h"

#include "ui/panels/forms.h"
#include "ui/panels/values.h"

namespace gs {
namespace {

std::vector<Row> rowsOf(const std::vector<VariableState>& variables, const MomentPtr& previous)
{
    std::map<std::string, Tensor> before;
    for (const VariableState& variable : previous ? previous->variables() : std::vector<VariableState>{})
        before[variable.name] = variable.value;
    std::vector<Row> rows;
    for (const auto& [name, value, isEdited] : variables) {
        if (!value.hasValue()) {
            rows.push_back({{qt(name)}, {}, {.text = "not initialised", .tint = &Theme::warning}});
            continue;
        }
        Cell cell = valueCell({.value = value, .isEdited = isEdited});
        cell.isMarked = previous && hasChanged(before[name], value);
        rows.push_back({{qt(name)}, {.text = typeText(value.dtype(), value.shape()), .tint = &Theme::mutedText}, cell});
    }
    return rows;
}

} // namespace

VariablesPanel::VariablesPanel(DebugSession& session, Focus& focus)
    : Panel(session, focus)
    , m_table(new Table("Variables", {"Variable", "Type", "Value"}, 2))
    , m_change(textButton("edit", "Change the variable…", [this] { change(m_table->currentRow()); }))
{
    m_table->setEmptyText("This model has no variables, or none has been given a value yet.");
    QVBoxLayout* column = columnIn(this);
    column->addLayout(rowOf({new Label(" Variables keep their values from run to run.", &Theme::mutedText), nullptr,
                             m_change, textButton("restart", "Reset", [&session] { session.command("reset"); })},
                            4));
    column->addWidget(m_table);
    connect(m_table, &Table::rowActivated, this, &VariablesPanel::change);
    connect(m_table, &Table::rowChosen, this, [this, &session, &focus](int row) {
        m_change->setEnabled(snapshot().hasRun());
        const Graph& graph = session.model()->graph();
        if (const int index = graph.body().find(m_variables[row].name); index >= 0)
            focus.select(graph.root().node(index));
    });
}

void VariablesPanel::change(int row)
{
    if (row >= 0 && snapshot().hasRun())
        askForNewValue(this, session(), m_variables[row].name, m_variables[row].value);
}

void VariablesPanel::refresh()
{
    session().loadWeights();
    m_change->setEnabled(snapshot().hasRun() && m_table->currentRow() >= 0);
    compute([this, now = session().snapshot()] {
        const std::vector<VariableState> variables = now->moment->variables();
        return [this, variables, rows = rowsOf(variables, now->previous)] {
            m_variables = variables;
            m_table->setRows(rows);
        };
    });
}

void VariablesPanel::forget()
{
    m_table->setRows({});
    m_variables.clear();
}

} // namespace gs
