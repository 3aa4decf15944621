#pragma once

#include "ui/editor/edit_actions.h"

#include <QToolBar>

class QLineEdit;

namespace gs {

/// Above the picture in editing mode: the line that adds ops, the everyday actions, and the count of problems.
class EditBar : public QToolBar {
public:
    EditBar(Editor& editor, const EditActions& actions);

private:
    void offerOps();
    void addTypedOp();
    void showNextProblem();
    void refresh();

    Editor& m_editor;
    QLineEdit* m_line;
    QAction* m_problems;
    QString m_typed; ///< Put back if it is refused.
};

} // namespace gs
