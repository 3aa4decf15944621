#include "ui/editor/edit_bar.h"

#include "engine/ops/registry.h"
#include "ui/editor/edit_line.h"
#include "ui/session/text.h"

namespace gs {
namespace {

/// Ops that can run and whose name holds the word: those that begin with it first, and then the shortest.
QStringList opsLike(const QString& word)
{
    QStringList names;
    for (const Op* op : opRegistry().all()) {
        if (op->kernel && qt(op->name).contains(word, Qt::CaseInsensitive))
            names << qt(op->name);
    }
    std::ranges::stable_sort(names, {}, [&](const QString& name) {
        return std::pair(!name.startsWith(word, Qt::CaseInsensitive), name.size());
    });
    return names;
}

} // namespace

EditBar::EditBar(Editor& editor, const EditActions& actions)
    : m_editor(editor)
    , m_line(named("Add an op", new EditLine))
{
    named("Edit bar", this);
    setToolButtonStyle(Qt::ToolButtonTextOnly);
    m_line->setPlaceholderText("Add an op: Exp, or y = Mul x, 2");
    m_line->setCompleter(new QCompleter(new QStringListModel(m_line), m_line));
    m_line->completer()->setCompletionMode(QCompleter::UnfilteredPopupCompletion);
    addWidget(m_line);
    for (const char* name : {"addLoop", "addCond", "undo", "redo"})
        addAction(actions.action(name));
    m_problems = addAction("No problems", this, &EditBar::showNextProblem);
    addAction("Save", this, [this] { m_editor.save(); });
    addAction("Done", this, [this] { m_editor.setEditing(false); });

    connect(m_line, &QLineEdit::textEdited, this, &EditBar::offerOps);
    // Queued, so that a choice from the list is in the line by then.
    connect(m_line, &QLineEdit::returnPressed, this, &EditBar::addTypedOp, Qt::QueuedConnection);
    connect(&editor, &Editor::changed, this, &EditBar::refresh);
    connect(&editor, &Editor::edited, this, [this] { m_typed.clear(); });
    connect(&actions, &EditActions::opFieldRequested, m_line, qOverload<>(&QWidget::setFocus));
    connect(&editor, &Editor::noticed, this, [this](const Notice& notice) {
        if (notice.kind == Notice::Kind::Error && m_line->text().isEmpty())
            m_line->setText(std::exchange(m_typed, {}));
    });
    hide();
}

void EditBar::offerOps()
{
    static const QRegularExpression opBeingTyped(R"(^([^=]*=\s*)?(\w+)$)");
    const QRegularExpressionMatch match = opBeingTyped.match(m_line->text());
    QStringList lines = match.hasMatch() ? opsLike(match.captured(2)) : QStringList();
    for (QString& line : lines)
        line.prepend(match.captured(1));
    static_cast<QStringListModel*>(m_line->completer()->model())->setStringList(lines);
}

void EditBar::addTypedOp()
{
    if (m_line->text().trimmed().isEmpty())
        return;
    m_typed = m_line->text();
    m_line->setText({});
    m_line->completer()->popup()->hide();
    m_editor.apply("Add an Op", [line = m_typed.toStdString()](build::Draft& draft) {
        return EditOutcome{build::addOp(draft, line)};
    });
}

void EditBar::showNextProblem()
{
    const Editor::Problems& problems = m_editor.problems();
    const NodeRef selected = m_editor.focus().node();
    const auto next = problems.upper_bound(selected ? selected.index : -1);
    m_editor.focus().select(
        m_editor.session().model()->graph().root().node((next == problems.end() ? problems.begin() : next)->first));
}

void EditBar::refresh()
{
    const auto count = std::ssize(m_editor.problems());
    m_problems->setText(count == 0 ? "No problems" : counted(count, "problem"));
    m_problems->setEnabled(count > 0);
    const bool appears = m_editor.isEditing() && isHidden();
    setVisible(m_editor.isEditing());
    if (appears && m_editor.session().model()->graph().body().nodes.empty())
        m_line->setFocus();
}

} // namespace gs
