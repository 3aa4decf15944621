#include "ui/editor/edit_panel.h"

#include "engine/build/editing/edits.h"
#include "engine/build/typing.h"
#include "ui/editor/edit_line.h"
#include "ui/session/text.h"

namespace gs {
namespace {

QString summaryOf(const Selection& selection, const Model* model)
{
    if (selection.isEmpty())
        return "Select a node to change its name, inputs and attributes.";
    if (!selection.node)
        return "A scope of " + counted(selection.nodeCount, "node");
    if (selection.node.site->caller)
        return "Nodes inside a function cannot be edited. Freezing brings a call's nodes to the top level.";
    QStringList outputs;
    for (int output = 0; output < selection.node->outputCount(); ++output)
        outputs << typeText(selection.node->outputTypes[output], model->shapes().shape({selection.node, output}));
    return qt(selection.node->op) + (outputs.empty() ? "" : " gives " + outputs.join(", "));
}

bool takesAList(const Node& node)
{
    return !node.signature || (!node.hasCallees() && std::ranges::any_of(node.signature->inputs, build::isList));
}

} // namespace

EditPanel::EditPanel(Editor& editor)
    : m_editor(editor)
{
    named("Edit", this);
    setFrameShape(NoFrame);
    setBackgroundRole(QPalette::Base);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    rebuild();
    connect(&editor, &Editor::changed, this, &EditPanel::refresh);
    connect(&editor.focus().view(), &GraphView::selectionChanged, this, &EditPanel::refresh, Qt::QueuedConnection);
    connect(&editor.focus().view(), &GraphView::settled, this, &EditPanel::refresh);
}

void EditPanel::showEvent(QShowEvent*)
{
    refresh();
}

void EditPanel::addInputs(std::vector<Field>& fields, NodeRef node)
{
    constexpr int mostInputs = 64;
    const std::string name = node.path();
    const int count = std::min(node->inputCount() + takesAList(*node), mostInputs);
    for (int input = 0; input < count; ++input) {
        const bool isNew = input == node->inputCount();
        const TensorRef source = isNew ? TensorRef{} : node.site->tensor(node->inputs[input]);
        const ArgSignature* arg = isNew ? nullptr : node->inputArg(input);
        fields.push_back({input == 0 ? "Inputs" : "",
                          isNew     ? "one more"
                              : arg ? qt(arg->name)
                                    : QString::number(input),
                          QString("Input %1").arg(input), source ? shortName(source) : "",
                          "A tensor's name, or a value", [name, input](build::Draft& draft, const std::string& text) {
                              build::connectInput(draft, name, input, text);
                              return EditOutcome{name};
                          }});
    }
    QStringList controls;
    for (const int control : node->controls)
        controls << qt(node.site->body.nodes[control].name);
    fields.push_back({count == 0 ? "Inputs" : "", "runs after", "Control inputs", controls.join(", "),
                      "Nodes to wait for", [name](build::Draft& draft, const std::string& text) {
                          build::setControlInputs(draft, name, text);
                          return EditOutcome{name};
                      }});
}

std::vector<EditPanel::Field> EditPanel::fieldsOf(const Selection& selection)
{
    const NodeRef node = selection.node;
    if (selection.name.isEmpty() || (node && node.site->caller))
        return {};
    const std::string name = selection.name.toStdString();
    std::vector<Field> fields{
        {"", "name", "Node name", selection.name, "", [name](build::Draft& draft, const std::string& text) {
             return EditOutcome{text, build::renameNodes(draft, name, text)};
         }}};
    if (!node)
        return fields;
    addInputs(fields, node);
    const size_t first = fields.size();
    for (const build::AttrField& attr : build::attrFields(*node)) {
        Field& field = fields.emplace_back(fields.size() == first ? "Attributes" : "", qt(attr.name),
                                           "Attribute " + qt(attr.name), qt(attr.text));
        if (attr.isEditable) {
            field.change = [name, attr = attr.name](build::Draft& draft, const std::string& text) {
                build::setAttribute(draft, name, attr, text);
                return EditOutcome{name};
            };
        }
    }
    return fields;
}

void EditPanel::refresh()
{
    const GraphView& view = m_editor.focus().view();
    const Selection selection = view.selection();
    // After an edit nothing is selected until the picture is laid out, and the fields keep what is being typed.
    if (!isVisible() || (selection.isEmpty() && !view.isSettled()))
        return;
    const std::vector<Field> before = std::exchange(m_fields, fieldsOf(selection));
    if (std::exchange(m_subject, selection.name) != selection.name
        || !std::ranges::equal(before, m_fields, {}, &Field::name, &Field::name))
        rebuild();
    for (size_t field = 0; field < m_fields.size(); ++field) {
        if (!m_edits[field]->isModified() && m_edits[field]->text() != m_fields[field].text) {
            m_edits[field]->setText(m_fields[field].text);
            m_edits[field]->setCursorPosition(0);
        }
    }
    m_summary->setText(summaryOf(selection, m_editor.session().model().get()));
    const auto problem = m_editor.problems().find(selection.node && !m_fields.empty() ? selection.node.index : -1);
    m_problem->showText(problem == m_editor.problems().end() ? "" : sentence(qt(problem->second)));
}

void EditPanel::rebuild()
{
    for (const QLineEdit* edit : std::exchange(m_edits, {}))
        edit->disconnect(this);
    auto* page = new QWidget;
    auto* form = new QFormLayout(page);
    form->addRow(m_summary = named("Node summary", new Label({}, &Theme::text, Label::Wrapped)));
    form->addRow(m_problem = named("Node problem", new Label({}, &Theme::error, Label::Wrapped)));
    for (const Field& field : m_fields) {
        if (!field.heading.isEmpty())
            form->addRow(new Label(field.heading, &Theme::mutedText, Label::Bold));
        auto* edit = named(field.name, new EditLine);
        edit->setPlaceholderText(field.hint);
        edit->setEnabled(bool(field.change));
        connect(edit, &QLineEdit::editingFinished, this, [this, index = m_edits.size()] { commit(index); });
        auto* label = new QLabel;
        label->setTextFormat(Qt::PlainText);
        label->setText(field.label);
        form->addRow(label, m_edits.emplace_back(edit));
    }
    setWidget(page);
}

void EditPanel::commit(size_t field)
{
    QLineEdit& edit = *m_edits[field];
    const bool isChanged = edit.isModified() && edit.text() != m_fields[field].text;
    edit.setModified(false);
    if (isChanged) {
        m_editor.apply("Change " + m_fields[field].label,
                       [change = m_fields[field].change, text = edit.text().trimmed().toStdString()](
                           build::Draft& draft) { return change(draft, text); });
    }
}

} // namespace gs
