#include "ui/editor/cut_marks.h"

#include "engine/analysis/purposes.h"
#include "ui/session/text.h"

namespace gs {

namespace {

/// The picture goes to the new end, since what it showed may be gone.
EditOutcome outcomeOf(const build::Cut& ends)
{
    return {ends.outputs.empty() ? "" : std::string(build::nodeNamedIn(ends.outputs.front()))};
}

} // namespace

CutMarks::CutMarks(Editor& editor)
    : QObject(&editor)
    , m_editor(editor)
{
    connect(&editor.session(), &DebugSession::opened, this, &CutMarks::clear);
}

build::Cut CutMarks::endsOf(const std::map<TensorRef, bool>& marks) const
{
    build::Cut ends{.signature = m_editor.session().project().run.signature};
    for (const auto& [tensor, isInput] : marks)
        (isInput ? ends.inputs : ends.outputs).push_back(tensor.path());
    return ends;
}

void CutMarks::toggle(TensorRef tensor, bool isInput)
{
    std::map<TensorRef, bool> marks = m_marks;
    if (const auto old = marks.extract(tensor); !old || old.mapped() != isInput)
        marks[tensor] = isInput;
    if (marks.empty()) {
        emit m_editor.noticed({});
        return clear();
    }
    m_editor.ask([this, marks, ends = endsOf(marks), model = m_editor.session().model()](build::Draft& draft) {
        const int total = draft.size();
        build::cut(draft, ends);
        std::set<std::string> kept;
        for (const Node& node : draft.model()->graph().body().nodes)
            kept.emplace(node.name);
        return [=, this] {
            if (model != m_editor.session().model())
                return;
            m_marks = marks;
            m_kept = kept;
            offer(total);
            emit changed();
        };
    });
}

void CutMarks::offer(int total)
{
    const auto& nodes = m_editor.session().model()->graph().body().nodes;
    const auto stays = [&](const Node& node) { return isVariableOp(node) && m_kept.contains(std::string(node.name)); };
    Notice notice{Notice::Kind::Tip,
                  QString("The cut leaves %1, where there are now %2. The faded ones go.")
                      .arg(counted(std::ssize(m_kept), "node"), grouped(total)),
                  {{"Cut", [this] { cut(); }}, {"Clear the Marks", [this] { clear(); }}}};
    if (std::ranges::any_of(nodes, stays)) {
        notice.text += " Unless they are frozen, its variables lose their values.";
        notice.buttons.insert(notice.buttons.begin(), {"Cut and Freeze", [this] { freeze(); }});
    }
    emit m_editor.noticed(notice);
}

void CutMarks::clear()
{
    m_marks.clear();
    m_kept.clear();
    emit changed();
}

void CutMarks::cut()
{
    m_editor.focus().view().viewport()->setFocus();
    m_editor.apply("Cut", [ends = endsOf(m_marks)](build::Draft& draft) {
        build::cut(draft, ends);
        return outcomeOf(ends);
    });
}

void CutMarks::freeze()
{
    m_editor.focus().view().viewport()->setFocus();
    m_editor.apply("Freeze",
                   [ends = endsOf(m_marks), moment = m_editor.session().snapshot()->moment](build::Draft& draft) {
                       build::freeze(draft, ends, moment->state.resources);
                       return outcomeOf(ends);
                   });
}

bool CutMarks::wouldGo(const std::string& name) const
{
    const auto inside = m_kept.lower_bound(name + '/');
    return !m_kept.empty() && !m_kept.contains(name) && (inside == m_kept.end() || !inside->starts_with(name + '/'));
}

} // namespace gs
