#include "ui/editor/edit_actions.h"
#include "ui/window/main_window.h"

namespace gs {

QString MainWindow::sidePanel(const QString& usual) const
{
    return m_documents.editor().isEditing() && !m_session.snapshot()->hasRun() ? "Edit" : usual;
}

void MainWindow::followEditor()
{
    Editor& editor = m_documents.editor();
    connect(m_editActions->action("edit"), &QAction::toggled, this,
            [this](bool isEditing) { isEditing ? void(m_docks.bringUp("Edit")) : m_docks.raise("Inspector"); });
    connect(m_editActions, &EditActions::nameFieldRequested, this, [this] {
        if (auto* name = m_docks.bringUp("Edit")->findChild<QLineEdit*>("Node name")) {
            name->setFocus();
            name->selectAll();
        }
    });
    connect(&editor, &Editor::changed, this, [this, &editor] {
        findChild<QAction*>("save")->setText(editor.isModified() ? "&Save Graph" : "&Save Project");
    });

    const QString abandoned = Recovery::findAbandoned(Recovery::Kind::Graph);
    if (abandoned.isEmpty())
        return;
    const auto restore = [this, abandoned] {
        m_documents.whenSaved([this, abandoned] { m_documents.editor().restore(abandoned); });
    };
    m_notice->post({Notice::Kind::Warning,
                    "GraphStep ended last time before an edited graph was saved.",
                    {{"Restore the Graph", restore}, {"Discard It", [abandoned] { Recovery::remove(abandoned); }}}});
}

} // namespace gs
