#pragma once

#include "ui/editor/wire_layer.h"
#include "ui/view/view_state.h"

class QMenu;

namespace gs {

/// The Edit menu, and the editor's part of the picture's context menu.
class EditActions : public QObject {
    Q_OBJECT

public:
    explicit EditActions(Editor& editor);

    void fillMenu(QMenu& menu) const;
    /// By object name: "edit", "undo", "redo", "addLoop", "addCond", "saveGraph"...
    QAction* action(const QString& name) const { return findChild<QAction*>(name); }

signals:
    void opFieldRequested();
    void nameFieldRequested();

private:
    using Condition = std::function<bool()>;

    QAction* add(const char* name, const QString& text, const QKeySequence& keys, Condition applies,
                 std::function<void()> act);
    /// Its keys work only in the picture, so that they stay free for text fields.
    void addForPicture(const char* name, const QString& text, const QKeySequence& keys, Condition applies,
                       std::function<void()> act);
    void addHistory();
    void addAdding();
    void addArranging();
    void addSurgery();
    void refresh();
    void copy();
    void paste();
    void askForScope();
    void askForBatchSize();
    void showWholeGraph(bool isEditing);

    Editor& m_editor;
    CutMarks* m_cut;
    WireLayer* m_layer;
    std::vector<std::pair<QAction*, Condition>> m_actions;
    std::vector<bool picture::Simplifications::*> m_switchedOff; ///< While editing.
};

} // namespace gs
