#include "ui/panels/inspector_panel.h"

#include "ui/tensors/tensor_view.h"

namespace gs {

InspectorPanel::InspectorPanel(DebugSession& session, Focus& focus, const QList<QAction*>& tensorActions)
    : Panel(session, focus)
    , m_title(named("Inspected name", new Label({}, &Theme::text, Label::Bold)))
    , m_subtitle(named("Inspected op", new Label({}, &Theme::mutedText)))
    , m_problem(named("Inspected problem", new Label({}, &Theme::error, Label::Wrapped)))
    , m_tensors(new Table("Tensors", {"Tensor", "Static", "Dynamic"}, 0, 2))
    , m_buttons(new QWidget)
    , m_values(named("Values", new TensorView))
    , m_attributes(new Table("Attributes", {"Attribute", "Value"}, 1))
{
    auto* head = new QWidget;
    QVBoxLayout* lines = columnIn(head, 8, 2);
    for (Label* label : {m_title, m_subtitle, m_problem})
        lines->addWidget(label);
    QHBoxLayout* buttons = rowOf({}, 3);
    buttons->setSpacing(0);
    for (QAction* action : tensorActions) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setAutoRaise(true);
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        buttons->addWidget(button);
    }
    buttons->addStretch();
    m_buttons->setLayout(buttons);
    m_buttons->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);

    QVBoxLayout* column = columnIn(this);
    column->addWidget(head);
    column->addWidget(m_tensors);
    column->addWidget(m_buttons);
    m_values->setContentsMargins(8, 2, 8, 6);
    column->addWidget(m_values, 1);
    column->addWidget(m_attributes);

    connect(&focus, &Focus::selectionChanged, this, &InspectorPanel::invalidate);
    connect(&focus, &Focus::labelsChanged, this, [this, &focus] { m_values->setLabelsFile(focus.labelsFile()); });
    connect(m_values, &TensorView::labelsFileChosen, &focus, &Focus::setLabelsFile);
    if (!focus.labelsFile().isEmpty())
        m_values->setLabelsFile(focus.labelsFile());
    connect(m_tensors, &Table::rowChosen, this, [this, &focus](int row) {
        focus.choose(m_inspection.entries[row].tensor);
        showEntry(row);
    });
    connect(m_tensors, &Table::rowActivated, this, [this, &focus](int row) {
        if (const TensorRef tensor = m_inspection.entries[row].tensor)
            focus.select(tensor);
    });
    present({});
}

bool InspectorPanel::saveTensor()
{
    return m_values->askToSave();
}

void InspectorPanel::refresh()
{
    session().loadWeights();
    const NodeRef node = focus().node();
    const Selection scope = node ? Selection{} : focus().view().selection();
    const std::vector<NodeRef> nodes = scope.isEmpty() ? std::vector<NodeRef>{} : focus().view().selectedNodes();
    compute([=, this, moment = snapshot().moment] {
        Inspection inspection;
        if (node || !nodes.empty())
            inspection = node ? inspectNode(*moment, node) : inspectScope(*moment, scope, nodes);
        return [this, inspection] { present(inspection); };
    });
}

void InspectorPanel::forget()
{
    present({});
}

void InspectorPanel::present(Inspection inspection)
{
    m_inspection = std::move(inspection);
    m_title->showText(m_inspection.title);
    m_subtitle->showText(m_inspection.subtitle);
    m_problem->showText(m_inspection.problem);
    m_tensors->setRows(m_inspection.tensorRows);
    m_tensors->fitRows(height() > 700 ? 5 : 3);
    m_attributes->setRows(m_inspection.attributeRows);

    const auto& entries = m_inspection.entries;
    const auto inspected = std::ranges::find(entries, focus().inspected(), &Inspection::Entry::tensor);
    const int row = entries.empty() ? -1 : inspected == entries.end() ? 0 : inspected - entries.begin();
    if (row >= 0 && !focus().inspected() && !focus().node())
        focus().choose(entries[row].tensor);
    m_tensors->setCurrentRow(row);
    showEntry(row);
}

void InspectorPanel::showEntry(int row)
{
    const Inspection::Entry entry = row >= 0 ? m_inspection.entries[row] : Inspection::Entry{};
    m_buttons->setVisible(bool(entry.tensor));
    m_values->setHint(!m_inspection.title.isEmpty() ? entry.hint
                                                    : "Click a node to see its inputs, outputs and values.");
    m_values->setTensor(entry.value, entry.tensor ? qt(entry.tensor.path()) : QString());
    m_attributes->fitRows(entry.value.size() > 16 && entry.value.hasValue() && height() < 800 ? 2 : 6);
}

} // namespace gs
